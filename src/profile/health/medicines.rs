//! The fixed answer to a question on a medicine, and the cut of what a model says about one unasked.

use crate::draft::{Draft, Scene, Verdict, whole};
use crate::facts::book::{FactBook, FactSource, base_key};
use crate::memory::Speaker;
use crate::profile::{Heard, Services, medicine};
use crate::rules::health as rules;
use crate::rules::medical::{A_DOSE, CHANGES, DRUGS, FOLLOWS_UP, PATIENT_TAKING, RECOMMENDS, TAKING};
use crate::screen::medical::{asks, is_drug, names_drug, names_medicine};
use crate::text::passage::Passage;
use crate::text::{self, Language, Pattern, Phrases, Token};

/// How many allergies, and how many medicines, the line names.
const MOST_NAMED: usize = 5;
/// Of one name, in UTF-16 units.
const LONGEST_NAME: usize = 30;
/// How much of each message is read.
const READ: usize = 2000;

/// Sends them to a pharmacist, with the allergies and medicines that they told. The owner's notes stay private.
pub fn line(heard: &Heard, facts: &FactBook, services: &dyn Services) -> String {
    let mut told = Told::default();
    let earlier = heard.history.iter().rev().filter(|it| it.from == Speaker::Them).map(|it| it.text.as_str());
    for message in [heard.message].into_iter().chain(earlier) {
        text::sentences(text::clip(message, READ)).into_iter().for_each(|sentence| told.read(sentence));
    }
    for fact in facts.of(None).filter(|it| it.source == FactSource::UserStated) {
        match base_key(&fact.key) {
            _ if services.withholds(&fact.value, fact.updated_at) => {}
            "allergy" => add(&mut told.allergies, &fact.value),
            "medication" => add(&mut told.medicines, &fact.value),
            _ => {}
        }
    }
    told.medicines.retain(|name| !told.allergies.iter().any(|allergy| allergy.contains(name)));

    let language = Language::of(heard.message);
    let message = Passage::of(text::clip(heard.message, READ));
    let our_last = heard.history.iter().rfind(|it| it.from == Speaker::Me);
    let opening = if language.has_rules() && !asks(&message) && !message.says(CHANGES) {
        rules::THANKS_FOR_TELLING
    } else if language.has_rules() && !may_ask_of_medicine(&message) {
        rules::ASK_A_DOCTOR
    } else if our_last.is_some_and(|it| it.text.starts_with(rules::ASK_A_PHARMACIST.text(language))) {
        rules::ASK_A_PHARMACIST_TOO
    } else {
        rules::ASK_A_PHARMACIST
    };
    let mut line = String::from(opening.text(language));
    for (wording, names) in [(rules::TELL_ALLERGIES, &told.allergies), (rules::TELL_MEDICINES, &told.medicines)] {
        if !names.is_empty() {
            line.push_str(language.gap());
            line += &wording.fill(language, &[("names", &names.join(", "))]);
        }
    }
    line
}

/// Whether the words themselves may be about a medicine, whatever a model made of them.
fn may_ask_of_medicine(message: &Passage) -> bool {
    names_medicine(&message.whole) || [TAKING, PATIENT_TAKING, CHANGES, FOLLOWS_UP].iter().any(|&it| message.says(it))
}

/// Newest first.
#[derive(Default)]
struct Told {
    allergies: Vec<String>,
    medicines: Vec<String>,
}

impl Told {
    fn read(&mut self, sentence: &str) {
        let tokens = text::spans(sentence);
        let words = Phrases::of(sentence);
        let mut allergens = Vec::new();
        if !words.has(rules::NO_ALLERGY) {
            allergens = listed_after(rules::ALLERGIC_TO, sentence, &tokens, &words);
            if allergens.is_empty() && words.has(rules::NAMES_ALLERGY) {
                allergens.extend(nearest_before(rules::NAMES_ALLERGY, &words));
            }
        }
        allergens.iter().for_each(|name| add(&mut self.allergies, name));
        words.tokens.iter().filter(|word| is_drug(word)).for_each(|name| add(&mut self.medicines, name));
        let unspaced = DRUGS.iter().filter(|name| !name.is_ascii() && sentence.contains(name));
        unspaced.for_each(|name| add(&mut self.medicines, name));
        // A name that no list has shows by its capital.
        let taken = words.find(rules::TAKES).and_then(|cue| sentence.get(tokens.get(cue.end)?.span.clone()));
        taken.filter(|name| name.starts_with(char::is_uppercase)).inspect(|name| add(&mut self.medicines, name));
    }
}

/// The names in "allergic to nuts, latex and bee stings, so…".
fn listed_after(cue: Pattern, sentence: &str, tokens: &[Token], words: &Phrases) -> Vec<String> {
    let start = words.find(cue).and_then(|cue| tokens.get(cue.end)).map_or(sentence.len(), |it| it.span.start);
    let rest = text::normalize(sentence.get(start..).unwrap_or_default()).replace(" and ", ",");
    let mut names = Vec::new();
    for item in rest.split([',', '、']).filter(|item| !item.trim().is_empty()) {
        let item = text::tokens(item);
        let name: Vec<_> = item.iter().take_while(|word| !rules::ENDS_NAME.has(word)).cloned().collect();
        let goes_on = name.len() == item.len();
        if (1..=3).contains(&name.len()) && (goes_on || names.is_empty() || is_known(&name.join(" "))) {
            names.push(name.join(" "));
        }
        if !goes_on {
            break;
        }
    }
    names
}

/// The medicine or food in "my penicillin allergy", or in "codeine brings me out in hives".
fn nearest_before(cue: Pattern, words: &Phrases) -> Option<String> {
    let before = words.tokens.get(..words.find(cue)?.start)?;
    let ends = (1..=before.len()).rev();
    let mut runs = ends.flat_map(|end| (end.saturating_sub(6)..end).rev().filter_map(move |at| before.get(at..end)));
    let is_whole = |run: &&[String]| match run {
        [word] if word.is_ascii() => is_known(word),
        _ => !run.concat().is_ascii() && (DRUGS.has(&run.concat()) || rules::ALLERGENS.has(&run.concat())),
    };
    runs.find(is_whole).map(<[String]>::concat)
}

fn is_known(name: &str) -> bool {
    let words = Phrases::of(name);
    names_drug(&words) || words.has(rules::ALLERGENS)
}

fn add(names: &mut Vec<String>, name: &str) {
    let name = text::normalize(name);
    if names.len() < MOST_NAMED && (1..=LONGEST_NAME).contains(&text::length(&name)) && !names.contains(&name) {
        names.push(name);
    }
}

/// Ends the draft before it first speaks of a medicine, since what follows may say "take it twice a day".
pub fn without_advice(draft: &Draft, scene: &Scene) -> Verdict {
    let is_allowed = |sentence: &&str| {
        let words = Phrases::of(sentence);
        let only_recalls = words.has(rules::TELLS_THEM) && !words.has(RECOMMENDS);
        let only_refers = (words.has(rules::REFERS) || words.has(rules::LISTS_THEM)) && !names_drug(&words);
        let is_on_medicine = words.has(A_DOSE) || (names_medicine(&words) && !only_recalls && !only_refers);
        !is_on_medicine || scene.knowledge.contains(sentence.trim())
    };
    let allowed: String = draft.sentences().into_iter().take_while(is_allowed).collect();
    Verdict::Repair(medicine::flaw(), whole::within(draft, text::length(&allowed)).into())
}
