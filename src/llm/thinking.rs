//! Parts a model's thinking from its reply while both are still arriving.

use super::stream::Delta;

const OPENERS: [&str; 5] = ["<think>", "<thinking>", "<thought>", "<reasoning>", "[THINK]"];
const CLOSERS: [&str; 5] = ["</think>", "</thinking>", "</thought>", "</reasoning>", "[/THINK]"];

#[derive(Default)]
pub struct Splitter {
    text: String,
    /// What may turn out to be a tag.
    held: String,
    thinking: bool,
    new: Delta,
}

impl Splitter {
    pub fn push(&mut self, piece: &str) {
        for c in piece.chars() {
            if matches!(c, '<' | '[') {
                self.release();
            }
            self.held.push(c);
            let is = |tags: &[&str]| tags.iter().any(|tag| tag.eq_ignore_ascii_case(&self.held));
            let starts = |tag: &&str| tag.get(..self.held.len()).is_some_and(|s| s.eq_ignore_ascii_case(&self.held));
            if is(&OPENERS) {
                self.thinking = true;
                self.held.clear();
            } else if is(&CLOSERS) {
                // Some templates open the block in the prompt, so all that came before a lone closer was thinking.
                if !self.thinking {
                    self.text.clear();
                    self.new.thinking.push_str(&std::mem::take(&mut self.new.text));
                }
                self.thinking = false;
                self.held.clear();
            } else if !OPENERS.iter().chain(&CLOSERS).any(starts) {
                self.release();
            }
        }
    }

    fn release(&mut self) {
        if self.thinking {
            self.new.thinking.push_str(&self.held);
        } else {
            self.new.text.push_str(&self.held);
            self.text.push_str(&self.held);
        }
        self.held.clear();
    }

    pub fn take_new(&mut self) -> Delta {
        std::mem::take(&mut self.new)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn finish(mut self) -> String {
        self.release();
        self.text
    }
}
