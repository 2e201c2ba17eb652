//! Takes down what a client says: it opens the case, keys each fact, and applies corrections.

use super::dates::{self, PartialDate};
use super::form::{self, FormField, FormValue};
use super::needs::{self, Need, START_KEYS};
use crate::draft::whole;
use crate::draft::wording::size;
use crate::facts::book::{Fact, FactBook, FactType, MAX_VALUE, base_key};
use crate::profile::Heard;
use crate::profile::cases::{Case, Casebook, Evidence};
use crate::rules::legal as rules;
use crate::text::{self, Phrases, Words, is_question};
use crate::time::Millis;

pub const MAX_EVIDENCE: usize = 20;

/// How much of a message is read, in UTF-16 units.
const READ: usize = 4000;
const LONGEST_EVENT: usize = 300;
/// In words. A message this long about the writer is a story, even with no word of law in it.
const STORY: usize = 15;
/// In words. Only a message this short is a correction, or the bare answer to our question.
const REMARK: usize = 20;
/// How many values one key takes, as in `event_date_3`.
const MOST_OF_A_KIND: usize = 6;

/// The words of each area of law.
const AREAS: [(&str, Words); 6] = [
    ("employment", rules::EMPLOYMENT),
    ("housing", rules::HOUSING),
    ("family", rules::FAMILY),
    ("immigration", rules::IMMIGRATION),
    ("criminal", rules::CRIMINAL),
    ("civil", rules::CIVIL),
];

/// The area of law that most of the text's legal words belong to.
pub fn classify(text: &str) -> Option<&'static str> {
    let phrases = Phrases::of(text::clip(text, READ));
    let scores = AREAS.iter().rev().map(|(area, words)| (*area, words.iter().filter(|w| phrases.has(w)).count()));
    scores.filter(|&(_, score)| score > 0).max_by_key(|&(_, score)| score).map(|(area, _)| area)
}

/// A model reads "New employment case" as being about a new job.
pub fn plain_title(area: &str) -> String {
    format!("Legal problem ({area})")
}

/// The sentences that tell something. "Can they fire me?" tells nothing, while "They fired me, is that fair?" does.
fn statements(message: &str) -> Vec<&str> {
    let only_asks = |sentence: &str| Phrases::of(sentence).has(rules::ONLY_ASKS) && is_question(sentence);
    let sentences = text::sentences(text::clip(message, READ)).into_iter().map(str::trim);
    sentences.filter(|sentence| !only_asks(sentence) && !Phrases::of(sentence).has(rules::PLEASANTRY)).collect()
}

pub fn describes_problem(heard: &Heard) -> bool {
    let told = statements(heard.message).join(" ");
    let is_answer = needs::asked_last(heard.history).is_some_and(|need| need.fact_type == FactType::Event);
    let is_story = size(&told) >= STORY && Phrases::of(&told).has(rules::WRITER);
    let is_own = Phrases::of(&told).has(rules::WRITER) && classify(heard.message).is_some();
    classify(&told).is_some() || is_own || is_story || (is_answer && size(&told) > 2)
}

/// Whether the form could find anything in the message.
pub fn is_worth_a_form(message: &str) -> bool {
    let corrects_a_date = is_correction(message) && !dates::find_all(message).is_empty();
    !statements(message).is_empty() && !corrects_a_date
}

fn is_correction(message: &str) -> bool {
    size(message) <= REMARK && Phrases::of(message).has(rules::CORRECTS)
}

/// The value that this message has put in place of another.
pub fn corrected<'a>(message: &str, facts: &'a FactBook) -> Option<&'a str> {
    let is_from_it = |fact: &&Fact| fact.key != "what_happened" && fact.quote.as_deref() == Some(message.trim());
    facts.0.iter().rfind(is_from_it).filter(|_| is_correction(message)).map(|fact| fact.value.as_str())
}

/// Notes what the rules are sure of. The first message that describes a problem opens a case.
pub fn note_message(heard: &Heard, cases: &mut Casebook, facts: &mut FactBook, now: Millis) {
    if cases.current().is_none() && describes_problem(heard) {
        let area = classify(heard.message).unwrap_or("other");
        let description = text::shorten(&text::one_line(heard.message), MAX_VALUE).into();
        let case = Case { title: plain_title(area), case_type: area.into(), description, ..Case::default() };
        cases.open(case, now);
    }
    let Some(mut notes) = CaseNotes::open(heard.message, cases, facts, now) else { return };
    if notes.is_correction && notes.correct_date(heard.message) {
        return;
    }
    let told = statements(heard.message);
    notes.note_event(heard.message, &told);
    // In a long story, the only date may be that of anything.
    if size(heard.message) <= 2 * REMARK
        && let [date] = *dates::find_all(&told.join("\n")).as_slice()
    {
        FormValue::find(FormField::Date, date, heard.message).into_iter().for_each(|entry| notes.note(entry));
    }
    for &sentence in &told {
        if let Some(value) = form::wish_in(sentence) {
            notes.note(FormValue { field: FormField::Wish, value, sentence, before: "" });
        }
        let words = Phrases::of(sentence);
        if let Some(role) = words.find(rules::OTHER_SIDE).and_then(|place| words.tokens.get(place)) {
            FormValue::find(FormField::OtherSide, &role.join(" "), sentence)
                .into_iter()
                .for_each(|entry| notes.note(entry));
        }
        if notes.case.case_type == "employment" && words.has(rules::NO_NOTICE) {
            notes.store(FactType::Event, "notice_given", "No", sentence);
        }
    }
}

/// Notes what the message bears out of the model's form. `answer` is empty where the model gave none.
pub fn note_form(heard: &Heard, answer: &str, cases: &mut Casebook, facts: &mut FactBook, now: Millis) {
    let Some(mut notes) = CaseNotes::open(heard.message, cases, facts, now) else { return };
    notes.asked = needs::asked_last(heard.history).map(|need| need.fact_type);
    form::read(answer, heard.message).into_iter().for_each(|entry| notes.note(entry));
    let is_open = |need: &&Need| needs::missing(Some(notes.case), notes.facts).iter().any(|it| it.label == need.label);
    if let Some(need) = needs::asked_last(heard.history).filter(is_open) {
        notes.note_answer(need, heard.message);
    }
}

/// The current case, while one message is taken down.
struct CaseNotes<'a> {
    case: &'a mut Case,
    facts: &'a mut FactBook,
    is_correction: bool,
    /// What our last reply asked for.
    asked: Option<FactType>,
    now: Millis,
}

impl<'a> CaseNotes<'a> {
    fn open(message: &str, cases: &'a mut Casebook, facts: &'a mut FactBook, now: Millis) -> Option<Self> {
        let id = cases.current()?.id;
        let case = cases.cases.iter_mut().find(|case| case.id == id)?;
        Some(Self { case, facts, is_correction: is_correction(message), asked: None, now })
    }

    fn own(&self) -> impl Iterator<Item = &Fact> {
        self.facts.of(Some(self.case.id))
    }

    /// No one sentence of a story is sure to be the one that matters, so it is kept from its start.
    fn note_event(&mut self, message: &str, told: &[&str]) {
        let is_event = |it: &&str| Phrases::of(it).has(rules::GIVES_EVENT) || size(it) >= STORY;
        if self.own().all(|fact| fact.key != "what_happened") && told.iter().any(is_event) {
            let start = told.first().and_then(|first| message.find(first)).unwrap_or_default();
            let end = told.last().and_then(|last| Some(message.rfind(last)? + last.len())).unwrap_or_default();
            let story = text::one_line(message.get(start..end).unwrap_or(message));
            let fitting = Some(whole::within(&story, LONGEST_EVENT)).filter(|it| !it.is_empty());
            self.store(
                FactType::Event,
                "what_happened",
                fitting.unwrap_or(text::shorten(&story, LONGEST_EVENT)),
                &story,
            );
        }
    }

    fn note(&mut self, entry: FormValue) {
        let (is_work, before) = (self.case.case_type == "employment", Phrases::of(entry.before));
        let is_employer = || {
            let is_firm = before.has(rules::WORKS_FOR) || Phrases::of(entry.value).has(rules::FIRM);
            entry.is_named() && (is_firm || self.asked == Some(FactType::Party) || self.is_correction)
        };
        let is_dismissal = || {
            let was_dismissed = self.own().any(|fact| Phrases::of(&fact.value).has(rules::DISMISSAL));
            let is_the_end = before.has(rules::ENDS) || self.asked == Some(FactType::Date) || size(entry.sentence) < 7;
            Phrases::of(entry.sentence).has(rules::DISMISSAL)
                || (was_dismissed && is_the_end && !before.has(rules::BEGAN))
        };
        let (fact_type, key) = match entry.field {
            FormField::Name => (FactType::Party, if is_work { "employee_name" } else { "client_name" }),
            FormField::OtherSide => {
                (FactType::Party, if is_work && is_employer() { "employer_name" } else { "other_party" })
            }
            FormField::Job if is_work => (FactType::Party, "job_role"),
            FormField::Job => return,
            FormField::Start | FormField::Date if before.has(rules::HEARING) => (FactType::Date, "hearing_date"),
            // "Off sick from May" is not when the job began.
            FormField::Start if !before.has(rules::TENURE) => (FactType::Date, "event_date"),
            FormField::Start => (FactType::Date, if is_work { "employment_start_date" } else { "start_date" }),
            FormField::Date => {
                (FactType::Date, if is_work && is_dismissal() { "dismissal_date" } else { "event_date" })
            }
            FormField::Wish => (FactType::OutcomeSought, "outcome"),
            FormField::Proof => return self.add_evidence(entry.value),
        };
        let value = text::normalize(entry.value);
        if self.own().any(|old| old.fact_type == fact_type && text::normalize(&old.value).contains(&value)) {
            return;
        }
        // Only a correction replaces a value. Another one goes beside it.
        let taken = self.own().filter(|old| base_key(&old.key) == key).count();
        match taken {
            0 => self.store(fact_type, key, entry.value, entry.sentence),
            _ if self.is_correction => self.replace(key, entry.value, entry.sentence),
            MOST_OF_A_KIND.. => {}
            _ => self.store(fact_type, &format!("{key}_{}", taken + 1), entry.value, entry.sentence),
        }
    }

    /// A few words after our question are its answer, whatever the model made of them.
    fn note_answer(&mut self, need: &Need, message: &str) {
        let [answer] = *statements(message).as_slice() else { return };
        let (value, words) = (answer.trim_end_matches(['.', '!', '。']), Phrases::of(answer));
        if size(answer) > REMARK || is_question(answer) || words.has(rules::NO_ANSWER) || self.is_correction {
            return;
        }
        let entry = |field| FormValue { field, value, sentence: answer, before: "" };
        match need.fact_type {
            FactType::Event => self.store(FactType::Event, "what_happened", value, answer),
            FactType::Party if size(answer) <= 4 && !words.has(rules::WRITER) => self.note(entry(FormField::OtherSide)),
            FactType::OutcomeSought if !words.has(rules::GIVES_EVENT) && !words.has(rules::PAST) => {
                self.note(entry(FormField::Wish))
            }
            FactType::EvidenceItem if words.has(rules::PROOFS) && !words.has(rules::HEARING) => {
                self.add_evidence(value)
            }
            _ => {}
        }
    }

    /// Changes the date that the message denies, or else the last one given. It says whether there was one.
    fn correct_date(&mut self, message: &str) -> bool {
        let is_denied =
            |date: &&str| Phrases::of(message.split(date).next().unwrap_or_default()).has(rules::DENIES_DATE);
        let (denied, meant): (Vec<_>, Vec<_>) = dates::find_all(message).into_iter().partition(is_denied);
        let is_start = Phrases::of(message).has(rules::BEGAN);
        let rank = |fact: &&Fact| {
            let is_named = denied.iter().any(|wrong| PartialDate::of(&fact.value).fits(PartialDate::of(wrong)));
            let starts = START_KEYS.contains(&base_key(&fact.key));
            (is_named, is_start && starts, fact.updated_at, !starts)
        };
        let target = self.own().filter(|fact| fact.fact_type == FactType::Date).max_by_key(rank).cloned();
        let (Some(old), Some(new)) = (target, meant.first()) else { return false };
        // A message that is tried again must not correct twice.
        if old.quote.as_deref() != Some(message.trim()) {
            self.replace(&old.key, &dates::corrected(&old.value, new), message.trim());
        }
        true
    }

    /// The old value also leaves the client's story.
    fn replace(&mut self, key: &str, value: &str, quote: &str) {
        let Some(old) = self.facts.get(Some(self.case.id), key).cloned() else { return };
        self.store(old.fact_type, key, value, quote);
        if old.is_locked() {
            return;
        }
        self.case.description = self.case.description.replace(&old.value, value);
        let story = self.facts.get(Some(self.case.id), "what_happened").filter(|it| it.value.contains(&old.value));
        if let Some(story) = story.map(|it| it.value.replace(&old.value, value)) {
            self.store(FactType::Event, "what_happened", &story, quote);
        }
    }

    fn store(&mut self, fact_type: FactType, key: &str, value: &str, quote: &str) {
        if self.facts.get(Some(self.case.id), key).is_some_and(|old| old.value == value) {
            return;
        }
        let fact = Fact {
            case_id: Some(self.case.id),
            fact_type,
            key: key.into(),
            value: value.into(),
            quote: Some(text::clip(quote, MAX_VALUE).into()),
            confidence: 1.0,
            sensitive: self.case.is_sensitive(),
            ..Fact::default()
        };
        // What the owner wrote stays as it is.
        if self.facts.store(fact, self.now).is_ok() {
            self.case.updated_at = self.now;
        }
    }

    fn add_evidence(&mut self, title: &str) {
        let is_known = |old: &Evidence| text::normalize(&old.title).contains(&text::normalize(title));
        if self.case.evidence.len() < MAX_EVIDENCE && !self.case.evidence.iter().any(is_known) {
            self.case.evidence.push(Evidence { title: title.into(), created_at: self.now, ..Evidence::default() });
            self.case.updated_at = self.now;
        }
    }
}
