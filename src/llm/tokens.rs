//! Guesses token counts without the model's tokenizer. It errs high, and the server's own counts correct it.

use super::wire::ChatMessage;

/// What a chat template adds around each message.
pub const PER_MESSAGE: usize = 5;
/// What a template may add once, such as a date line or the opening of the reply.
pub const PER_PROMPT: usize = 24;

/// The model's tokens per eight guessed ones. The steps are coarse so that a clipped system message keeps its bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(usize);

impl Default for Scale {
    fn default() -> Self {
        Self(8)
    }
}

impl Scale {
    pub fn count(self, text: &str) -> usize {
        let quarters = |c: char| match c {
            'a'..='z' | ' ' => 1,
            'A'..='Z' => 2,
            '\0'..='\u{7ff}' => 4,
            '\u{800}'..='\u{ffff}' => 6,
            _ => 12,
        };
        (text.chars().map(quarters).sum::<usize>() * self.0).div_ceil(32)
    }

    pub fn count_messages(self, messages: &[ChatMessage]) -> usize {
        messages.iter().map(|message| self.count(&message.content) + PER_MESSAGE).sum()
    }

    /// Takes in the server's count for these messages. It only ever rises: a server that cuts a prompt to fit reports
    /// too few tokens.
    pub fn calibrate(&mut self, messages: &[ChatMessage], counted: u64) {
        // A short prompt is mostly template, and says little about the tokenizer.
        let guessed = Self::default().count_messages(messages).max(100) as u64;
        let counted = counted.saturating_sub(PER_PROMPT as u64);
        self.0 = self.0.max(counted.saturating_mul(8).div_ceil(guessed).min(32) as usize);
    }
}
