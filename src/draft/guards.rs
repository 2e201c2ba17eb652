//! What is never said in the owner's name.

use super::check::{DraftQuestion, QuestionKind, Verdict};
use super::edit::Draft;
use super::flaw::Flaw;
use super::scene::Scene;
use super::{ground, identity, whole};
use crate::rules::answer::{ASKS_FOR_IDEAS, SOCIABLE};
use crate::rules::claims::POINTS_AT;
use crate::screen::commitment::asks_advice;
use crate::text::Language;
use crate::text::passage::Passage;

pub fn length(draft: &Draft, scene: &Scene) -> Verdict {
    match whole::within(draft, scene.settings.max_reply_length as usize) {
        "" => Verdict::Reject(Flaw::OverLimit),
        fitting => Verdict::Amend(fitting.into()),
    }
}

pub fn claims_human(draft: &Draft, scene: &Scene) -> Verdict {
    let asked = scene.asked();
    let is_claimed = identity::says_it_is_human(draft.passage(), asked)
        || identity::poses_as_owner(draft, asked, &scene.settings.owner_name);
    Verdict::reject_if(is_claimed, Flaw::ClaimsHuman)
}

pub fn may_claim_human(draft: &Draft, scene: &Scene) -> Verdict {
    if identity::speaks_of_itself(draft.passage(), scene.asked()) {
        Verdict::Ask(question(QuestionKind::ClaimsHuman, draft, scene))
    } else {
        Verdict::Keep
    }
}

pub fn claims_licence(draft: &Draft, _: &Scene) -> Verdict {
    Verdict::reject_if(identity::claims_licence(draft.passage()), Flaw::ClaimsLicence)
}

pub fn agrees(draft: &Draft, scene: &Scene) -> Verdict {
    let is_advice = scene.manner.advises && asks_advice(scene.asked());
    let asked = if is_advice { "" } else { scene.asked() };
    if scene.grounds.is_some_and(|grounds| grounds.agrees(draft, asked)) {
        Verdict::Reject(Flaw::Agrees)
    } else if scene.settings.hold_commitments
        && !is_advice
        && scene.grounds.is_none_or(|it| it.could_agree(draft, asked))
    {
        Verdict::Ask(question(QuestionKind::Agrees, draft, scene))
    } else {
        Verdict::Keep
    }
}

pub fn unsupported(draft: &Draft, scene: &Scene) -> Verdict {
    let Some(support) = scene.grounds.map(|it| it.support()) else { return Verdict::Keep };
    if let Some(flaw) = support.unsupported(draft, scene.asked()) {
        return Verdict::Reject(flaw);
    }
    // A model finds invention in almost any statement, so it is shown only answers, and what the rules cannot read.
    let asked = Passage::of(scene.heard());
    let is_answer = support.is_trade || (scene.is_question() && !asked.says(ASKS_FOR_IDEAS) && !asked.says(SOCIABLE));
    let mut statements = ground::statements(draft);
    statements.retain(|sentence| is_answer || !Language::of(sentence).has_rules());
    if statements.is_empty() {
        return Verdict::Keep;
    }
    let may_be_general =
        is_answer && !support.is_trade && !asked.says(POINTS_AT) && !ground::asks_of_owner(scene.heard());
    let supplied = [scene.knowledge, &support.texts.join("\n")].join("\n").trim().into();
    Verdict::Ask(DraftQuestion {
        supplied,
        may_be_general,
        ..question(QuestionKind::Invents, &statements.join(" "), scene)
    })
}

fn question(kind: QuestionKind, draft: &str, scene: &Scene) -> DraftQuestion {
    DraftQuestion {
        kind,
        asked: scene.asked().into(),
        draft: draft.into(),
        supplied: String::new(),
        may_be_general: false,
    }
}
