//! Runs the checks on a draft, against all that was gathered for it.

use crate::draft::ground::Support;
use crate::draft::{self, Flaw, Grounds, Judge, Passed, ground};
use crate::engine::turn::context::Context;
use crate::engine::turn::support;
use crate::knowledge::Excerpt;
use crate::tools::CallRecord;

pub(super) struct Evidence<'a> {
    pub context: &'a Context,
    pub calls: &'a [CallRecord],
}

impl Evidence<'_> {
    /// `hint` is the one that the model was given for this draft.
    pub async fn review(&self, text: &str, hint: Option<&str>, judge: Option<&dyn Judge>) -> Result<Passed, Flaw> {
        let mut scene = self.context.scene();
        scene.hint = hint;
        scene.grounds = Some(self);
        draft::review(text, &scene, &|stage| self.context.profile.checks(stage), judge).await
    }
}

impl Grounds for Evidence<'_> {
    fn unsupported(&self, draft: &str, asked: &str) -> Option<String> {
        support::unsupported(self.context, self.calls, draft, asked)
    }

    fn agrees(&self, draft: &str, asked: &str) -> bool {
        self.context.settings.hold_commitments && ground::agrees(draft, asked, self.context.offer_is_open)
    }

    fn supplied(&self, with_knowledge: bool) -> String {
        let support = support::support(self.context, self.calls);
        if with_knowledge { support.text() } else { Support { knowledge: Excerpt::default(), ..support }.text() }
    }

    fn was_shown(&self, piece: &str) -> bool {
        let context = self.context;
        let mut shown = context.about();
        shown.extend([context.settings.system_prompt.clone(), context.summary.clone(), context.case()]);
        shown.extend(context.extras().into_iter().map(|(_, text)| text));
        shown.extend(context.recalled.iter().map(|old| old.text.clone()));
        shown.extend(self.calls.iter().filter_map(|call| Some(call.result.as_ref()?.to_string())));
        shown.iter().any(|text| text.contains(piece))
    }
}
