//! One sentence of a contact's message, and the facts that it states.

use super::Proposal;
use super::rules::*;
use crate::facts::book::{Fact, PETS, holds_several};
use crate::text::{self, Phrases, listed};
use std::ops::Range;

/// How far into a message, and into a sentence, facts are looked for.
const MAX_MESSAGE: usize = 4000;
const MAX_SENTENCE: usize = 400;
const MAX_STATEMENTS: usize = 20;
const MAX_VALUE: usize = 80;
const CONFIDENCE: f64 = 0.9;

/// Words of a statement, by position.
type Span = Range<usize>;

/// A fact that the wording states. It still needs the model's agreement.
struct Claim {
    key: String,
    value: Span,
    quote: Span,
    /// What the value must still hold once it is trimmed to what the model proposed.
    holds: &'static str,
    /// With a weak cue, the names of which the model's key must be one.
    named: Option<&'static str>,
}

pub struct Statement<'a> {
    pub text: &'a str,
    words: Vec<String>,
    /// Where each word is in `text`.
    bytes: Vec<Range<usize>>,
}

impl<'a> Statement<'a> {
    /// The sentences in which the contact speaks of themselves. A joke or an order has none.
    pub fn all(message: &'a str) -> Vec<Self> {
        let message = text::clip(message, MAX_MESSAGE);
        let whole = Phrases::of(message);
        if !whole.has(FIRST_PERSON) || whole.has(JOKES) || whole.has(ORDERS) {
            return Vec::new();
        }
        let sentences = text::sentences(message).into_iter().map(|it| Self::of(text::shorten(it.trim(), MAX_SENTENCE)));
        sentences.filter(|it| it.part(it.whole()).has(FIRST_PERSON)).take(MAX_STATEMENTS).collect()
    }

    fn of(text: &'a str) -> Self {
        let mut statement = Self { text, words: Vec::new(), bytes: Vec::new() };
        let mut start = 0;
        for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
            if (c.is_alphanumeric() && !text::is_cjk(c)) || matches!(c, '\'' | '’') {
                continue;
            }
            let end = at + c.len_utf8();
            statement.push(start..at);
            let spaced = || text.get(end..).is_some_and(|rest| rest.starts_with(' '));
            if text::is_cjk(c) {
                statement.push(at..end);
            } else if matches!(c, '，' | '、' | '；' | '(' | '—') || (matches!(c, ',' | ';' | '-') && spaced()) {
                statement.words.push(",".into());
                statement.bytes.push(at..end);
            }
            start = end;
        }
        statement
    }

    fn push(&mut self, bytes: Range<usize>) {
        let word = text::tokens(self.text.get(bytes.clone()).unwrap_or_default()).concat();
        // "My cat's name" is read as "my cat name", so that the noun matches.
        if word == "name"
            && let (Some(last), Some(place)) = (self.words.last_mut(), self.bytes.last_mut())
            && let Some(owner) =
                self.text.get(place.clone()).and_then(|it| it.strip_suffix('s')?.strip_suffix(['\'', '’']))
        {
            last.pop();
            place.end = place.start + owner.len();
        }
        match (self.words.last_mut(), self.bytes.last_mut()) {
            _ if word.is_empty() || listed(ASIDES, &word) => {}
            (Some(last), Some(place)) if last == "i" && word == "am" => (*last, place.end) = ("im".into(), bytes.end),
            _ => {
                self.words.push(word);
                self.bytes.push(bytes);
            }
        }
    }

    /// Whether it is worth a model call.
    pub fn is_promising(&self) -> bool {
        let all = self.part(self.whole());
        !self.claims().is_empty() || (self.is_own() && RULES.iter().any(|it| !it.key.is_empty() && all.has(it.names)))
    }

    pub fn facts(&self, proposals: &[Proposal]) -> Vec<Fact> {
        let mut claims = self.claims();
        claims.extend(proposals.iter().filter_map(|proposal| self.proposed_claim(proposal)));
        let (mut facts, mut taken) = (Vec::new(), Vec::<Span>::new());
        for claim in claims {
            let Some(value) = proposals.iter().find_map(|proposal| self.agreed(&claim, proposal)) else { continue };
            if taken.iter().any(|other| other.start < value.end && value.start < other.end) {
                continue;
            }
            let quote = self.source(claim.quote.start..claim.quote.end.max(value.end));
            let about = Phrases::of(&format!("{} {quote}", claim.key));
            facts.push(Fact {
                sensitive: about.has(SENSITIVE) || holds(&about, CONDITIONS),
                key: claim.key,
                value: self.source(value.clone()).into(),
                quote: Some(quote.into()),
                confidence: CONFIDENCE,
                ..Fact::default()
            });
            taken.push(value);
        }
        facts
    }

    /// The words of the claim's value that the model points to.
    fn agreed(&self, claim: &Claim, proposal: &Proposal) -> Option<Span> {
        if claim.named.is_some_and(|names| !Phrases::of(&proposal.key).has(names)) {
            return None;
        }
        // Small models swap the key and the value, as in `vegetarian: no steak`.
        let pointed = self.pointed(claim.value.clone(), &proposal.value);
        let pointed =
            pointed.or_else(|| self.pointed(claim.value.clone(), &proposal.key).filter(|_| claim.holds != ANY))?;
        // They also drop the end of a name or number, and garble Chinese.
        let goes_on = |at: usize| self.is_proper(at) || self.word(at).starts_with(|c: char| c.is_ascii_digit());
        let end = (pointed.end..claim.value.end).find(|&at| !goes_on(at)).unwrap_or(claim.value.end);
        [claim.value.start..end, claim.value.clone()]
            .into_iter()
            .find(|value| holds(&self.part(value.clone()), claim.holds))
    }

    /// From the first to the last of these words that the model wrote too, give or take an ending.
    fn pointed(&self, within: Span, written: &str) -> Option<Span> {
        let written = text::tokens(text::clip(written, MAX_SENTENCE));
        let extends = |long: &str, short: &str| long == short || (short.len() > 2 && long.starts_with(short));
        let mut hits =
            within.filter(|&at| written.iter().any(|it| extends(it, self.word(at)) || extends(self.word(at), it)));
        let first = hits.next()?;
        Some(first..hits.next_back().unwrap_or(first) + 1)
    }

    fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for rule in RULES {
            // Where any value would do, "my job is stressful" must not give one.
            let english = if rule.value == ANY { "my|our new? NAME is|are %" } else { "my|our new? NAME is|are @" };
            let chinese = if rule.key.is_empty() { "" } else { "我 的? NAME 是|叫 @" };
            for cue in rule.cues.split(';').chain([english, chinese]) {
                self.read_cue(rule, cue.trim(), &mut claims);
            }
        }
        claims.extend(self.own_key_claim());
        claims.retain(|claim| self.is_asserted(claim));
        claims
    }

    fn read_cue(&self, rule: &Rule, cue: &str, claims: &mut Vec<Claim>) {
        let pattern = cue.trim_start_matches('+').replace("NAME", rule.names);
        let Some((lead, tail)) = pattern.split_once(['@', '%']) else { return };
        let mut from = 0;
        while let Some(lead) = self.find(from..self.words.len(), lead).filter(|_| from == 0 || !lead.starts_with('^')) {
            from = lead.end;
            let noun = || self.find(lead.clone(), rule.names).map(|noun| self.key_from(noun));
            let Some(key) = Some(rule.key.to_owned()).filter(|key| !key.is_empty()).or_else(noun) else { continue };
            let mut next = self.value_at(lead.end, tail, cue.contains('%'));
            while let Some((value, end)) = next.take() {
                // A list goes on, as in "cats, dust and pollen".
                if holds_several(&key) && tail.is_empty() && matches!(self.word(value.end), "," | "and" | "和") {
                    next = self.value_at(value.end + 1, "", false).filter(|(item, _)| self.is_list_item(item));
                }
                if holds(&self.part(value.clone()), rule.value) && self.is_plausible(&key, &value) {
                    let named = cue.starts_with('+').then_some(rule.names);
                    claims.push(Claim { key: key.clone(), value, quote: lead.start..end, holds: rule.value, named });
                }
            }
        }
    }

    /// The value that starts at a word, and where the `tail` that must follow it ends.
    fn value_at(&self, at: usize, tail: &str, proper: bool) -> Option<(Span, usize)> {
        let count = self.words.len();
        let start = self.find(at..count, ARTICLES).map_or(at, |article| article.end);
        let mut end = self.find(start..count, VALUE_ENDS).map_or(count, |stop| stop.start);
        if proper {
            end = (start..end).find(|&at| !self.is_proper(at)).unwrap_or(end);
        }
        if tail.is_empty() {
            return (start < end).then_some((start..end, start));
        }
        if tail.trim() == "$" {
            return (start < end && end == count).then_some((start..end, end));
        }
        let tail = self.find(start..count, tail).filter(|tail| start < tail.start && tail.start <= end)?;
        Some((start..tail.start, if JOINTS.contains(&self.word(tail.start)) { tail.start } else { tail.end }))
    }

    fn is_list_item(&self, item: &Span) -> bool {
        text::length(self.source(item.clone())) <= 20 && matches!(self.word(item.end), "" | "," | "and" | "so" | "和")
    }

    fn own_key_claim(&self) -> Option<Claim> {
        let lead = self.find(self.whole(), "my|我的")?;
        let verb = self.find(lead.end..self.words.len().min(lead.end + 7), "is|are|是")?;
        let (key, name) = (self.key_from(lead.end..verb.start), self.part(lead.end..verb.start));
        let is_attribute = name.has(ATTRIBUTES);
        let (value, _) = self.value_at(verb.end, "", !is_attribute)?;
        let is_someones = name.has(PETS)
            || self.source(lead.end..verb.start).contains(['\'', '’', '的'])
            || name.has(PEOPLE)
            || name.has(OTHERS);
        let is_known = RULES.iter().any(|rule| name.has(&format!("^ new|full? {} $", rule.names)));
        let is_sound = !key.is_empty()
            && !is_known
            && !name.has(VALUE_ENDS)
            && (is_attribute || (name.tokens.len() == 1 && key.is_ascii()));
        (is_sound && !is_someones).then_some(Claim { key, value, quote: lead.start..verb.end, holds: ANY, named: None })
    }

    /// For wording that no cue knows: the sentence holds the model's value, and a word for its key.
    /// A key that no rule knows needs a quote as well, which only a model that does not just fill in the schema gives.
    fn proposed_claim(&self, proposal: &Proposal) -> Option<Claim> {
        let key = Phrases::of(&proposal.key);
        let value = self.find(self.whole(), &text::tokens(&proposal.value).join("_"))?;
        let (key, topic, holds) =
            match RULES.iter().find(|it| !it.key.is_empty() && key.has(&format!("^ {} $", it.names))) {
                Some(rule) => (rule.key.into(), self.find(self.whole(), rule.names)?, rule.value),
                None if proposal.quote.is_empty() => return None,
                None => (key.tokens.join("_"), self.pointed(self.whole(), &proposal.key)?, ANY),
            };
        let is_apart = topic.end <= value.start || value.end <= topic.start;
        let is_whole = !self.part(value.clone()).has(VALUE_ENDS) && self.is_plausible(&key, &value);
        // "I love my job, it pays well" names a topic, but only a name or number can be trusted as its value.
        let stands_out = holds != ANY || key == "allergy" || !proposal.quote.is_empty() || self.is_proper(value.start);
        let claim = Claim { key, value, quote: self.whole(), holds, named: None };
        (is_apart && is_whole && stands_out && self.is_own() && self.is_asserted(&claim)).then_some(claim)
    }

    /// Whether the whole sentence is a plain statement about the contact and nobody else.
    fn is_own(&self) -> bool {
        let all = self.part(self.whole());
        let is_possessive = |at: usize| self.word(at) == "my" && self.source(at + 1..at + 3).contains(['\'', '’']);
        !self.text.contains(['?', '？'])
            && !self.whole().any(is_possessive)
            && ![PEOPLE, PETS, OTHERS, DENIED, IMAGINED, PASSING].iter().any(|doubt| all.has(doubt))
    }

    fn is_asserted(&self, claim: &Claim) -> bool {
        let count = self.words.len();
        let is_joint = |at: &usize| JOINTS.contains(&self.word(*at));
        let start = (0..claim.quote.start).rfind(is_joint).map_or(0, |joint| joint + 1);
        let end = (claim.value.end..count).find(is_joint).unwrap_or(count);
        let before = self.bytes.get(claim.quote.start).and_then(|word| self.text.get(..word.start)).unwrap_or_default();
        let is_quoted = before.matches(['"', '“', '”', '「', '」']).count() % 2 == 1;
        let is_asked = end == count && self.text.contains(['?', '？']);
        !(is_quoted
            || is_asked
            || self.part(0..claim.quote.start).has(IMAGINED)
            || self.part(start..claim.value.start).has(DENIED)
            || self.part(start..end).has(PASSING)
            || self.part(claim.value.clone()).has(NOT_A_VALUE)
            || text::length(self.source(claim.value.clone())) > MAX_VALUE)
    }

    fn is_plausible(&self, key: &str, value: &Span) -> bool {
        let source = self.source(value.clone());
        match key {
            "age" => source
                .parse::<u32>()
                .map_or(!source.contains(|c: char| c.is_ascii_digit()), |age| (13..110).contains(&age)),
            "phone" => source.matches(|c: char| c.is_ascii_digit()).count() >= 7,
            "email" => source.contains('@'),
            // "The sofa" is no city, though "the Hague" is.
            "name" | "city" | "employer" => {
                let has_article = matches!(self.word(value.start.saturating_sub(1)), "a" | "an" | "the");
                self.is_proper(value.start)
                    || (!has_article && value.len() <= 3 && source.starts_with(char::is_alphabetic))
            }
            "pet" => self.part(value.clone()).has(&format!("{PETS} $")),
            "job" => !self.part(value.clone()).has("of"),
            _ => true,
        }
    }

    /// Whether the word is written as a name: with a capital, or in a script that has none.
    fn is_proper(&self, at: usize) -> bool {
        let word = self.source(at..at + 1);
        word.starts_with(text::is_cjk)
            || (word.starts_with(char::is_uppercase) && self.text.contains(char::is_lowercase))
    }

    fn key_from(&self, words: Span) -> String {
        text::normalize(self.source(words)).replace(' ', "_").replace("favorite", "favourite")
    }

    fn whole(&self) -> Span {
        0..self.words.len()
    }

    fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", String::as_str)
    }

    fn part(&self, span: Span) -> Phrases {
        Phrases { tokens: self.words.get(span).unwrap_or_default().to_vec() }
    }

    fn find(&self, within: Span, patterns: &str) -> Option<Span> {
        self.part(within.clone()).find(patterns).map(|found| within.start + found.start..within.start + found.end)
    }

    /// The words as the contact wrote them, with a currency or plus sign that leads them.
    fn source(&self, span: Span) -> &'a str {
        let Some(bytes) = self.bytes.get(span) else { return "" };
        let (Some(first), Some(last)) = (bytes.first(), bytes.last()) else { return "" };
        let before = self.text.get(..first.start).unwrap_or_default().trim_end_matches(['£', '$', '€', '¥', '+']);
        self.text.get(before.len()..last.end).unwrap_or_default()
    }
}

/// [`Phrases::has`], with `-itis` for any word that ends so.
fn holds(words: &Phrases, patterns: &str) -> bool {
    patterns.split(';').any(|pattern| match pattern.trim().strip_prefix('-') {
        Some(ending) => words.tokens.iter().any(|word| word.ends_with(ending)),
        None => words.has(pattern),
    })
}
