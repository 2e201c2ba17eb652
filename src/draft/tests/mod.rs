//! Single drafts under review. Whole conversations are played in `tests/engine`.

mod casual;
mod cleaning;
mod health;
mod identity;
mod properties;

use super::{Verdict, review};
use crate::draft::vary::{Scene, Tracker};
use crate::json::json;
use crate::memory::{Message, Speaker};
use crate::profile::health::Paper;
use crate::settings::Profile;

#[derive(Default)]
struct Chat {
    profile: Profile,
    history: Vec<Message>,
    tracker: Tracker,
    context: Vec<String>,
    papers: Vec<Paper>,
}

impl Chat {
    fn health(context: &[&str]) -> Self {
        let context = context.iter().map(|&note| note.to_owned()).collect();
        Self { profile: Profile::Health, context, papers: papers(), ..Self::default() }
    }

    fn after(mut self, message: &str, reply: &str) -> Self {
        self.tracker.record(message, reply, &self.context, &self.papers);
        self.history.extend([Message::new(Speaker::Them, message, 0), Message::new(Speaker::Me, reply, 0)]);
        self
    }

    fn scene<'a>(&'a self, message: &'a str) -> Scene<'a> {
        let Self { profile, history, tracker, context, papers } = self;
        Scene { profile: *profile, vary: true, message, history, tracker, context, knowledge: "", papers }
    }

    /// The text that review lets through, or "weak: Flaw" or "reject: Flaw".
    fn outcome(&self, message: &str, draft: &str) -> String {
        match review(&self.scene(message), draft, None) {
            Verdict::Accept { text, .. } => text,
            Verdict::Weak { flaw, .. } => format!("weak: {flaw:?}"),
            Verdict::Reject(flaw) => format!("reject: {flaw:?}"),
        }
    }
}

fn papers() -> Vec<Paper> {
    let list = json!([
        {"id": "P1", "title": "Warm Compresses for Dry Eye: A Trial", "authors": ["Ann Lee", "Bo Chen"], "year": 2020,
         "abstract": "Ten minutes of warmth a day eased dry eyes."},
        {"id": "10.1000/zz42", "title": "睡眠与血糖控制的关系", "authors": "王芳、李明", "year": "2021"},
    ]);
    Paper::list(&list).unwrap()
}

/// Reports every row that is wrong, not only the first.
#[track_caller]
fn assert_rows(rows: impl IntoIterator<Item = (String, &'static str)>) {
    let wrong: Vec<_> = rows.into_iter().filter(|(actual, expected)| actual != expected).collect();
    assert!(wrong.is_empty(), "(actual, expected): {wrong:#?}");
}
