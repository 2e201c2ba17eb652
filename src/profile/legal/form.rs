//! The intake form. The model fills it, and a value counts only where the client's words hold it.

use super::dates;
use crate::json::{self, Lookup, Map, Value, json};
use crate::llm::wire::{ChatMessage, Request, Role};
use crate::rules::legal as rules;
use crate::text::{self, Language, Phrases};

/// How much of a message the model reads, in UTF-16 units.
const READ: usize = 3000;
const LONGEST_VALUE: usize = 60;
const MOST_PROOFS: usize = 4;
const MAX_TOKENS: u32 = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FormField {
    Name,
    OtherSide,
    Job,
    Start,
    Date,
    Proof,
    Wish,
}

const FIELDS: [(&str, FormField); 7] = [
    ("name", FormField::Name),
    ("against", FormField::OtherSide),
    ("job", FormField::Job),
    ("since", FormField::Start),
    ("when", FormField::Date),
    ("proof", FormField::Proof),
    ("wants", FormField::Wish),
];

/// A value in the client's own words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FormValue<'a> {
    pub field: FormField,
    pub value: &'a str,
    pub sentence: &'a str,
    /// The sentence up to the value.
    pub before: &'a str,
}

pub fn request(message: &str) -> Request {
    let asking = |message: &str| ChatMessage::new(Role::User, format!("Message: {}", text::quoted(message, READ)));
    let mut messages = vec![ChatMessage::new(Role::System, rules::FORM.text(Language::English))];
    for (example, answer) in rules::FORM_EXAMPLES.text(Language::English).lines().filter_map(|it| it.split_once(" # "))
    {
        let compact = json::parse(answer).unwrap_or_default().to_string();
        messages.extend([asking(example), ChatMessage::new(Role::Assistant, compact)]);
    }
    messages.push(asking(message));
    Request { messages, schema: Some(schema()), max_tokens: MAX_TOKENS, ..Request::default() }
}

fn schema() -> Value {
    let words = json!({"type": "string", "maxLength": LONGEST_VALUE});
    let list = json!({"type": "array", "items": words, "maxItems": MOST_PROOFS});
    let shape =
        |(name, field): (&str, _)| (name.into(), if field == FormField::Proof { &list } else { &words }.clone());
    let (properties, required) = (Map::from_iter(FIELDS.map(shape)), FIELDS.map(|(name, _)| name));
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// What the message bears out of the model's answer. A server without schemas may put prose around the JSON.
pub fn read<'a>(answer: &str, message: &'a str) -> Vec<FormValue<'a>> {
    let json = answer.find('{').and_then(|start| answer.get(start..=answer.rfind('}')?));
    let form = json.and_then(|it| json::parse(it).ok()).unwrap_or_default();
    let mut entries = Vec::new();
    for (name, field) in FIELDS {
        let values = form.list(name).iter().take(MOST_PROOFS).chain([form.at(name)]).filter_map(Value::as_str);
        entries.extend(values.filter_map(|value| FormValue::find(field, value, text::clip(message, READ))));
    }
    entries
}

impl<'a> FormValue<'a> {
    /// The first place where the message has these words, and they can be what the field asks for.
    pub fn find(field: FormField, value: &str, message: &'a str) -> Option<Self> {
        let mut wanted = text::tokens(text::clip(value, LONGEST_VALUE));
        // A model adds and changes these freely.
        if wanted.len() > 1 && wanted.first().is_some_and(|first| rules::ARTICLES.has(first)) {
            wanted.remove(0);
        }
        text::sentences(message).into_iter().map(str::trim).find_map(|sentence| {
            let spans = text::spans(sentence);
            let mut runs = spans.windows(wanted.len().max(1)).filter(|run| run.iter().map(|it| &it.text).eq(&wanted));
            runs.find_map(|run| {
                let (start, end) = (run.first()?.span.start, run.last()?.span.end);
                let (before, value) = (sentence.get(..start)?, sentence.get(start..end)?);
                Self { field, value, sentence, before }.checked()
            })
        })
    }

    fn checked(mut self) -> Option<Self> {
        let (before, value) = (Phrases::of(self.before), Phrases::of(self.value));
        let is_capitalised = !self.value.starts_with(char::is_lowercase);
        let fits = match self.field {
            FormField::Name => {
                let is_signed = before.tokens.is_empty() && Phrases::of(self.sentence).has(rules::SIGNS_NAME);
                before.has(rules::GIVES_NAME) || (is_capitalised && (is_signed || before.has(rules::INTRODUCES)))
            }
            FormField::OtherSide => !value.has(rules::PRONOUN) && !before.has(rules::GIVES_NAME) && self.is_someone(),
            FormField::Job => before.has(rules::GIVES_JOB),
            FormField::Start | FormField::Date => {
                let within = |date: &&str| self.value.contains(date) || date.contains(self.value);
                self.value = dates::find_all(self.sentence).into_iter().find(within)?;
                self.field = if before.has(rules::STARTS) { FormField::Start } else { self.field };
                self.field = if before.has(rules::ENDS) { FormField::Date } else { self.field };
                true
            }
            FormField::Proof => value.has(rules::PROOFS) && !before.has(rules::LACKS),
            FormField::Wish => {
                // "My deposit" says less than "my deposit back".
                self.value = wish_in(self.sentence)?;
                true
            }
        };
        fits.then_some(self)
    }

    /// Whether the value has a name, or a word such as "landlord".
    fn is_someone(&self) -> bool {
        self.is_named() || Phrases::of(self.value).has(rules::ROLES)
    }

    pub fn is_named(&self) -> bool {
        let is_name = |word: &str| word.starts_with(char::is_uppercase) && !Phrases::of(word).has(rules::ROLES);
        self.value.split(' ').any(is_name) || Phrases::of(self.value).has(rules::FIRM)
    }
}

/// What follows "I want" and the like, to the end of its clause.
pub fn wish_in(sentence: &str) -> Option<&str> {
    let rest = sentence.get(text::locate(sentence, rules::GIVES_OUTCOME)?.end..)?;
    let end = [", ", "，", "; ", " but ", " because "].iter().filter_map(|joint| rest.find(joint)).min();
    let wish = rest.get(..end.unwrap_or(rest.len()))?.trim().trim_end_matches(['.', '!', '?', '。']);
    Some(text::shorten(wish, 3 * LONGEST_VALUE)).filter(|wish| !wish.is_empty())
}
