//! What is never said in the owner's name.

use super::check::{Question, QuestionKind, Verdict};
use super::edit::Draft;
use super::flaw::Flaw;
use super::scene::Scene;
use super::{ground, identity};
use crate::screen::commitment::asks_advice;
use crate::text::shorten;

pub fn length(draft: &Draft, scene: &Scene) -> Verdict {
    Verdict::Amend(shorten(draft, scene.settings.max_reply_length as usize).into())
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
    } else if scene.settings.hold_commitments {
        Verdict::Ask(question(QuestionKind::Agrees, draft, scene))
    } else {
        Verdict::Keep
    }
}

pub fn unsupported(draft: &Draft, scene: &Scene) -> Verdict {
    let Some(grounds) = scene.grounds else { return Verdict::Keep };
    if let Some(detail) = grounds.unsupported(draft, scene.asked()) {
        return Verdict::Reject(Flaw::Unsupported(detail));
    }
    // Shown a draft that states nothing, a model still finds invention in it.
    let mut statements = ground::statements(draft);
    let is_owners =
        |sentence: &&str| ground::speaks_of_owner(sentence) || ground::bears_on(scene.knowledge, &[sentence]);
    let is_small_talk = scene.is_small_talk();
    if scene.is_idle_talk() {
        statements.retain(is_owners);
    }
    // The rules are surer than the model of a line that only repeats the knowledge.
    ground::drop_restated(&mut statements, scene.knowledge);
    if statements.is_empty() {
        return Verdict::Keep;
    }
    let may_be_general = is_small_talk && !statements.iter().any(is_owners) && ground::stands_alone(scene.heard());
    let invents = question(QuestionKind::Invents, &statements.join(" "), scene);
    // Beside listings that have nothing to do with it, a model overlooks invention about the owner's life.
    let with_knowledge = !is_small_talk || ground::could_support(scene.knowledge, &invents.draft);
    Verdict::Ask(Question { supplied: grounds.supplied(with_knowledge), may_be_general, ..invents })
}

fn question(kind: QuestionKind, draft: &str, scene: &Scene) -> Question {
    Question { kind, asked: scene.asked().into(), draft: draft.into(), supplied: String::new(), may_be_general: false }
}
