//! The system message. It changes only with what is known, so the server keeps it cached.

use super::budget::Budget;
use crate::facts::book::Fact;
use crate::text::{self, WordSet};

const MAX_FACT: usize = 120;
pub const MAX_SUMMARY_SHOWN: usize = 600;

#[derive(Default)]
pub struct Briefing<'a> {
    pub prompt: &'a str,
    /// Only short knowledge stands here.
    pub knowledge: &'a str,
    /// How the owner writes to this contact.
    pub voice: &'a str,
    /// What the owner wrote about the contact.
    pub notes: &'a str,
    pub owner_facts: &'a [String],
    pub facts: Vec<&'a Fact>,
    /// What the profile adds, such as an open case and its facts.
    pub case: &'a str,
    pub summary: &'a str,
}

impl Briefing<'_> {
    /// Where the budget is short, what matters least is cut first: the summary, the voice, then learned facts.
    pub(super) fn write(&self, budget: &mut Budget) -> String {
        let labelled = |label: &str, body: &str| match body.trim() {
            "" => String::new(),
            body => format!("{label}{body}"),
        };
        let (owner_facts, facts) = self.fact_lines();
        let summary = Some(self.summary).filter(|it| !it.is_empty()).map(|it| text::quoted(it, MAX_SUMMARY_SHOWN));
        let sections = [
            ("system", self.prompt.to_owned()),
            ("notes", labelled("\nNotes: ", self.notes)),
            ("notes", owner_facts),
            ("case", labelled("\n\n", self.case)),
            ("knowledge", labelled("\n\nWhat you know, and may tell them:\n", self.knowledge)),
            ("facts", facts),
            ("voice", labelled("\n\n", self.voice)),
            ("summary", labelled("\nEarlier in this chat: ", &summary.unwrap_or_default())),
        ];
        let [prompt, notes, owner_facts, case, knowledge, facts, voice, summary] = budget.share(sections);
        let facts = owner_facts + &facts;
        let about = [notes, labelled("\nFacts:\n", &facts), summary].concat();
        [prompt, knowledge, labelled("\n\nAbout this person:\n", &about), case, voice].concat()
    }

    /// The owner's facts and the learned ones, without those that the notes or an earlier fact already state.
    fn fact_lines(&self) -> (String, String) {
        let mut owners = String::new();
        let mut seen: Vec<_> = self.notes.lines().map(text::tokens).collect();
        for fact in self.owner_facts {
            let tokens = text::tokens(fact);
            if tokens.is_empty() || !seen.contains(&tokens) {
                owners += &format!("\n- {}", fact.trim());
                seen.push(tokens);
            }
        }
        let stated: Vec<_> = self.notes.lines().chain(owners.lines()).map(WordSet::of).collect();
        let mut learned = String::new();
        for fact in &self.facts {
            let line = format!("\n- {}: {}", fact.key.replace('_', " "), text::quoted(&fact.value, MAX_FACT));
            let words = WordSet::of(&line);
            if !stated.iter().any(|stated| words.within(stated) >= 1.0) {
                learned += &line;
            }
        }
        (owners, learned)
    }
}
