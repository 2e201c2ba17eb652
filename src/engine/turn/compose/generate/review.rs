//! Runs the checks on a draft, against all that was gathered for it.

use crate::draft::ground::Support;
use crate::draft::private::Private;
use crate::draft::{self, Flaw, Grounds, Judge, Passed, ground};
use crate::engine::turn::compose::context::Context;
use crate::engine::turn::compose::support;
use crate::tools::CallRecord;

pub(super) struct DraftSources<'a> {
    context: &'a Context,
    calls: &'a [CallRecord],
    support: Support,
}

impl<'a> DraftSources<'a> {
    pub fn new(context: &'a Context, calls: &'a [CallRecord]) -> Self {
        Self { context, calls, support: support::support(context, calls) }
    }

    /// `hint` is the one that the model was given for this draft.
    pub async fn review(&self, text: &str, hint: Option<&str>, judge: Option<&mut dyn Judge>) -> Result<Passed, Flaw> {
        let mut scene = self.context.scene();
        scene.hint = hint;
        scene.grounds = Some(self);
        draft::review(text, &scene, &|stage| self.context.profile.checks(stage), judge).await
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
        shown.extend([context.settings.system_prompt.clone(), context.summary.clone(), context.case()]);
        shown.extend(context.extras().into_iter().map(|(_, text)| text));
        shown.extend(context.recalled.iter().map(|old| old.text.clone()));
        shown.extend(self.calls.iter().filter_map(|call| Some(call.result.as_ref()?.to_string())));
        shown.iter().any(|text| text.contains(piece))
    }
}
