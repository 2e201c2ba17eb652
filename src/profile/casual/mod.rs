//! The casual profile: it texts as the owner would, and states only what they supplied.

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use super::contract::Profile;
use crate::draft::edit::drop_clauses;
use crate::draft::{Checks, Draft, Flaw, Manner, Scene, Stage, Verdict, ground, guards, markdown, unbound, vary};
use crate::knowledge::Voice;
use crate::rules::{casual as rules, hints, identity};
use crate::text::{Line, Phrases, sentences};

#[derive(Default)]
pub struct Casual;

impl Profile for Casual {
    fn manner(&self) -> Manner {
        Manner { copied_words: 12, ..Manner::default() }
    }

    fn hint(&self, scene: &Scene, rejected: &[Flaw]) -> Option<String> {
        vary::is_hint_due(scene, rejected, false).then(|| {
            let formats: &[Line] = match scene.is_question() {
                true => &[hints::CONCISE, hints::DIRECT],
                false => &[hints::ASK_BACK, hints::OPINION, hints::FEELING],
            };
            vary::hint(scene, rejected, vary::next_in_turn(formats, scene, rejected), None)
        })
    }

    fn checks(&self, stage: Stage) -> Checks<'_> {
        match stage {
            Stage::Content => unbound(&[markdown::all_marks, boilerplate, sales_talk]),
            Stage::Guards => unbound(&[guards::unsupported]),
            Stage::Voice => unbound(&[owners_voice]),
            Stage::Length | Stage::Additions => Vec::new(),
        }
    }
}

fn owners_voice(draft: &Draft, scene: &Scene) -> Verdict {
    Voice::of(scene.owner_lines).map_or(Verdict::Keep, |voice| Verdict::Amend(voice.restyle(draft)))
}

/// A small model works the listings into any chat, and goes on with it once one such reply is in the history.
fn sales_talk(draft: &Draft, scene: &Scene) -> Verdict {
    if scene.knowledge.is_empty() || !scene.settings.variation_enabled || !scene.is_idle_talk() {
        return Verdict::Keep;
    }
    // A buyer who only says hello may be told what is on offer.
    let mut added = sentences(draft);
    ground::drop_restated(&mut added, scene.knowledge);
    if ground::names_any(scene.knowledge, &added) { Verdict::Doubt(Flaw::OffSubject) } else { Verdict::Keep }
}

fn boilerplate(draft: &Draft, scene: &Scene) -> Verdict {
    if !scene.settings.variation_enabled {
        return Verdict::Keep;
    }
    // Someone who brings up bots gets whatever the model admits.
    let may_admit = || {
        let message = Phrases::of(scene.heard());
        message.has(identity::MACHINE_WORDS) || message.has(identity::HUMAN_WORDS)
    };
    let rest = drop_clauses(draft, &mut |clause| {
        let clause = Phrases::of(clause);
        clause.has(rules::BOILERPLATE) || (clause.has(rules::PREAMBLE) && !may_admit())
    });
    Verdict::Repair(Flaw::Boilerplate, rest)
}
