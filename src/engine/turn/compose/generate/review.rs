//! Runs the checks on a draft, against all that was gathered for it.

use crate::draft::ground::Support;
use crate::draft::private::Private;
use crate::draft::{self, Flaw, Grounds, Judge, Passed, ground};
use crate::engine::queue::Turn;
use crate::engine::turn::compose::context::Context;
use crate::engine::turn::compose::support;
use crate::engine::{Engine, Trace};
use crate::tools::CallRecord;

struct DraftSources<'a> {
    context: &'a Context,
    calls: &'a [CallRecord],
    support: Support,
}

impl Engine {
    /// `hint` is the one that the model was given for this draft.
    pub(in crate::engine::turn::compose) async fn review(
        &self,
        turn: &Turn,
        context: &Context,
        calls: &[CallRecord],
        draft: &str,
        hint: Option<&str>,
        trace: &mut Trace,
    ) -> Result<Passed, Flaw> {
        if draft.is_empty() {
            return Err(Flaw::OverLimit);
        }
        let sources = DraftSources { context, calls, support: support::support(context, calls) };
        let mut scene = context.scene();
        scene.hint = hint;
        scene.grounds = Some(&sources);
        let mut check = self.checker.check(turn, trace);
        let judge = self.checker.is_trusted().then_some(&mut check as &mut dyn Judge);
        let passed = draft::review(draft, &scene, &|stage| context.profile.checks(stage), judge).await?;
        trace.repairs = passed.repairs.iter().map(Flaw::description).collect();
        Ok(passed)
    }
}

impl Grounds for DraftSources<'_> {
    fn support(&self) -> &Support {
        &self.support
    }

    fn agrees(&self, draft: &str, asked: &str) -> bool {
        // The fact is held against the knowledge by a check of its own.
        let asked = if self.support.is_trade && ground::only_informs(draft, asked) { "" } else { asked };
        self.context.settings.hold_commitments && ground::agrees(draft, asked, self.context.offer_is_open)
    }

    fn could_agree(&self, draft: &str, asked: &str) -> bool {
        self.context.offer_is_open || ground::could_agree(draft, asked)
    }

    fn private(&self) -> Vec<Private> {
        support::private(self.context)
    }

    fn told(&self) -> String {
        support::told(self.context, &self.support)
    }

    fn was_shown(&self, piece: &str) -> bool {
        let context = self.context;
        let mut shown = context.known.lines();
        shown.extend([context.settings.system_prompt.clone(), context.summary.clone(), context.profile.background()]);
        shown.extend(context.extras().into_iter().map(|(_, text)| text));
        shown.extend(context.recalled.iter().map(|old| old.text.clone()));
        shown.extend(self.calls.iter().filter_map(|call| Some(call.result.as_ref()?.to_string())));
        shown.iter().any(|text| text.contains(piece))
    }
}
