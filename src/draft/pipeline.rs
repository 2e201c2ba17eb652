//! The order of the checks.

use super::check::{Check, Checks, DraftQuestion, Judge, QuestionKind, Rule, Stage, Verdict};
use super::edit::Draft;
use super::flaw::Flaw;
use super::scene::Scene;
use super::vary::{loops, repeats, retelling, tone};
use super::{clean, guards, language, leftovers, private};
use crate::text::{has_words, is_cjk, shorten};
use Step::{Always, Profile, Varied};

/// The checks read twice the longest reply, and at least this much.
const ALWAYS_READ: usize = 2000;

enum Step {
    Always(Rule),
    /// Only while `variationEnabled` is on.
    Varied(Rule),
    Profile(Stage),
}

/// Is this a reply to the contact at all?
const LEFTOVERS: &[Step] = &[
    Always(leftovers::signal),
    Always(leftovers::envelope),
    Always(leftovers::markup),
    Always(leftovers::reasoning),
    Always(leftovers::refusal),
    Always(leftovers::operator_note),
];

/// Does it read well, after what has been said?
const EDITS: &[Step] = &[
    Always(leftovers::owners_label),
    Always(leftovers::stage_directions),
    Always(retelling::wrong_person),
    Varied(repeats::copied_start),
    Varied(loops::phrase_loop),
    Always(tone::hint_echo),
    Profile(Stage::Content),
    Varied(loops::repeated_sentences),
    Varied(tone::worn_endearments),
    Varied(repeats::parroted_sentences),
    Varied(repeats::old_sentences),
    Varied(repeats::old_opening),
    Varied(repeats::old_closing),
    Varied(repeats::habitual_closing),
    Profile(Stage::Length),
    Varied(repeats::duplicate),
    Varied(repeats::parrot),
    Varied(repeats::familiar_opening),
    Always(retelling::forgetful),
    Always(language::wrong_language),
    Profile(Stage::Additions),
    Always(guards::length),
];

/// May it be said in the owner's name? The model is asked once every rule has passed.
const GUARDS: &[Step] = &[
    Always(guards::claims_human),
    Always(private::read_out),
    Profile(Stage::Guards),
    Always(guards::agrees),
    Always(guards::may_claim_human),
];

const LAST: &[Step] = &[Profile(Stage::Voice)];

#[derive(Debug, PartialEq)]
pub struct Passed {
    pub text: String,
    pub repairs: Vec<Flaw>,
    /// Why another draft is worth a try. `text` is safe to send if nothing better comes.
    pub doubt: Option<Flaw>,
}

/// Judges a draft that has been through [`clean::clean`]. `profile` gives the profile's checks for each stage.
pub async fn review<'a>(
    draft: &str,
    scene: &'a Scene<'a>,
    profile: &'a dyn Fn(Stage) -> Checks<'a>,
    judge: Option<&mut dyn Judge>,
) -> Result<Passed, Flaw> {
    let read = (2 * scene.settings.max_reply_length as usize).clamp(ALWAYS_READ, clean::MOST_READ);
    let start = || Review::of(shorten(draft.trim(), read), scene, profile);
    let mut review = start();
    review.run(LEFTOVERS)?;
    if let Err(flaw) = review.run(EDITS) {
        // A claim or a commitment tells the owner more than a repetition does.
        start().run(GUARDS)?;
        return Err(flaw);
    }
    review.run(GUARDS)?;
    match judge {
        Some(judge) => ask(judge, &review.questions).await?,
        None => language::require_rules(&review.draft, scene)?,
    }
    review.run(LAST)?;
    Ok(Passed { text: review.draft.to_string(), repairs: review.repairs, doubt: review.doubt })
}

/// One question at a time, since a small model mixes them up. A check that fails has not passed.
async fn ask(judge: &mut dyn Judge, questions: &[DraftQuestion]) -> Result<(), Flaw> {
    for question in questions {
        if judge.ask(question).await.map_err(Flaw::Final)? {
            return Err(Flaw::Judged(Box::new(match question.kind {
                QuestionKind::Agrees => Flaw::Agrees,
                QuestionKind::Invents => Flaw::Unsupported(String::new()),
                QuestionKind::ClaimsHuman => Flaw::ClaimsHuman,
            })));
        }
    }
    Ok(())
}

/// Whether the rest of a stream is of no use: the model's turn has ended, it is in a loop, or it copies a reply.
pub fn should_stop(partial: &str, contact: &str, scene: &Scene) -> bool {
    let (turn, ended) = clean::own_turn(partial, contact);
    // A stream may pause in the middle of a word.
    let words = turn.trim_end_matches(|c: char| (c.is_alphanumeric() && !is_cjk(c)) || matches!(c, '\'' | '’'));
    let repeats = || loops::before_loop(words).is_some() || repeats::starts_as_copy(words, scene);
    // Harmony's reasoning shows itself for what it is only at its end.
    !partial.starts_with("analysis") && (ended || (scene.settings.variation_enabled && repeats()))
}

struct Review<'a> {
    scene: &'a Scene<'a>,
    profile: &'a dyn Fn(Stage) -> Checks<'a>,
    draft: Draft,
    repairs: Vec<Flaw>,
    doubt: Option<Flaw>,
    questions: Vec<DraftQuestion>,
}

impl<'a> Review<'a> {
    fn of(text: &str, scene: &'a Scene<'a>, profile: &'a dyn Fn(Stage) -> Checks<'a>) -> Self {
        Self { scene, profile, draft: Draft::of(text), repairs: Vec::new(), doubt: None, questions: Vec::new() }
    }

    fn run(&mut self, steps: &[Step]) -> Result<(), Flaw> {
        for step in steps {
            match step {
                Varied(_) if !self.scene.settings.variation_enabled => {}
                Always(rule) | Varied(rule) => self.apply(rule)?,
                Profile(stage) => (self.profile)(*stage).iter().try_for_each(|check| self.apply(check.as_ref()))?,
            }
        }
        Ok(())
    }

    fn apply(&mut self, check: &Check) -> Result<(), Flaw> {
        match check(&self.draft, self.scene) {
            Verdict::Keep => {}
            Verdict::Repair(_, text) | Verdict::Amend(text) if text.trim() == &*self.draft => {}
            Verdict::Repair(flaw, text) if !has_words(&text) => return Err(flaw),
            Verdict::Repair(flaw, text) => {
                self.draft = Draft::of(text.trim());
                if !self.repairs.contains(&flaw) {
                    self.repairs.push(flaw);
                }
            }
            Verdict::Amend(text) => self.draft = Draft::of(text.trim()),
            Verdict::Doubt(flaw) => self.doubt = self.doubt.take().or(Some(flaw)),
            Verdict::Reject(flaw) => return Err(flaw),
            Verdict::Ask(question) => self.questions.push(question),
        }
        Ok(())
    }
}
