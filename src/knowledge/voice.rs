//! How the owner writes to one contact, learned from the lines that they wrote themselves.

use crate::memory::Message;
use crate::text::{self, is_emoji};

/// How many of the owner's lines are kept, and how much of each.
const MOST_LINES: usize = 24;
const LONGEST_LINE: usize = 400;
/// Fewer lines than this show no habit.
const FEWEST_LINES: usize = 5;
const EXAMPLES: usize = 3;
const LONGEST_EXAMPLE: usize = 120;

/// Adds a line that the owner wrote. The latest ones are kept, oldest first and each once.
pub fn remember(lines: &mut Vec<Message>, line: &Message) {
    let text = text::clip(line.text.trim(), LONGEST_LINE);
    if text.is_empty() || lines.iter().any(|known| known.text == text && known.timestamp >= line.timestamp) {
        return;
    }
    lines.retain(|known| known.text != text);
    let place = lines.partition_point(|known| known.timestamp <= line.timestamp);
    lines.insert(place, Message::new(line.from, text, line.timestamp));
    lines.drain(..lines.len().saturating_sub(MOST_LINES));
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Habit {
    Seldom,
    Sometimes,
    Mostly,
}

#[derive(Debug)]
pub struct Voice<'a> {
    /// The mean length of a line.
    words: usize,
    capitals: Habit,
    full_stops: Habit,
    exclamations: Habit,
    emoji: Habit,
    examples: Vec<&'a str>,
}

impl<'a> Voice<'a> {
    /// `lines` are those that [`remember`] keeps.
    pub fn of(lines: &'a [Message]) -> Option<Self> {
        if lines.len() < FEWEST_LINES {
            return None;
        }
        let texts = || lines.iter().rev().map(|line| line.text.as_str());
        let habit = |shows: fn(&str) -> bool| match texts().filter(|line| shows(line)).count() * 100 / lines.len() {
            0..=15 => Habit::Seldom,
            16..=59 => Habit::Sometimes,
            _ => Habit::Mostly,
        };
        let length = |line: &str| text::tokens(line).len();
        let words = texts().map(length).sum::<usize>().div_ceil(lines.len());
        // A small model copies what it reads, so an example holds no number, link or address.
        let is_typical = |line: &&str| {
            (words / 2..=words * 2).contains(&length(line))
                && text::length(line) <= LONGEST_EXAMPLE
                && !line.contains(|c: char| c.is_ascii_digit() || matches!(c, '@' | '/'))
        };
        Some(Self {
            words,
            capitals: habit(|line| {
                !line.trim_start_matches(|c: char| !c.is_alphabetic()).starts_with(char::is_lowercase)
            }),
            full_stops: habit(|line| line.ends_with(is_full_stop) && !line.ends_with("..")),
            exclamations: habit(|line| line.contains(['!', '！'])),
            emoji: habit(|line| line.contains(is_emoji)),
            examples: texts().filter(is_typical).take(EXAMPLES).collect(),
        })
    }

    pub fn words(&self) -> usize {
        self.words
    }

    /// For the system message. What [`Self::restyle`] sees to is not asked of the model.
    pub fn instruction(&self) -> String {
        let emoji = match self.emoji {
            Habit::Seldom => "",
            Habit::Sometimes => ", now and then with an emoji",
            Habit::Mostly => ", with an emoji",
        };
        let mut instruction = format!("Write about {} words{emoji}.", self.words.max(3));
        if !self.examples.is_empty() {
            instruction += " Copy the style and language of these old lines, not what they say:";
        }
        for example in &self.examples {
            instruction.extend(["\n", &text::quoted(example, LONGEST_EXAMPLE)]);
        }
        instruction
    }

    /// The draft without the capitals, marks and emoji that the owner does without. Its words stay as they are.
    pub fn restyle(&self, draft: &str) -> String {
        let mut styled = draft.to_owned();
        if self.emoji == Habit::Seldom && styled.contains(char::is_alphanumeric) {
            styled = styled.split(is_emoji).map(|piece| piece.trim_end_matches(' ')).collect();
        }
        if self.exclamations == Habit::Seldom {
            styled = text::sentences(&styled).into_iter().map(calmed).collect();
        }
        if self.capitals == Habit::Seldom {
            styled = text::sentences(&styled).into_iter().map(uncapitalised).collect();
        }
        let styled = styled.trim();
        let bare =
            styled.strip_suffix(is_full_stop).filter(|bare| !bare.ends_with('.') && self.full_stops == Habit::Seldom);
        bare.unwrap_or(styled).into()
    }
}

fn is_full_stop(c: char) -> bool {
    matches!(c, '.' | '。')
}

/// The sentence with a full stop in place of its exclamation marks.
fn calmed(sentence: &str) -> String {
    let (words, space) = sentence.split_at_checked(sentence.trim_end().len()).unwrap_or_default();
    let calm = words.trim_end_matches(['!', '！']);
    let stop = match words.chars().last() {
        _ if calm.is_empty() || calm.ends_with(['?', '？']) => return sentence.into(),
        Some('!') => ".",
        Some('！') => "。",
        _ => "",
    };
    [calm, stop, space].concat()
}

/// The sentence with its first word and each "I" in lower case. A code such as `XL` or `B12` keeps its capitals.
fn uncapitalised(sentence: &str) -> String {
    let lowered = sentence.split_inclusive(' ').enumerate().map(|(at, word)| {
        let is_plain = !word.chars().skip(1).any(|c| c.is_uppercase() || c.is_ascii_digit());
        let is_pronoun = word.split([' ', '\'', '’', ',']).next() == Some("I");
        if (at == 0 && is_plain) || is_pronoun { word.to_lowercase() } else { word.into() }
    });
    lowered.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::Speaker;

    fn written(texts: &str) -> Vec<Message> {
        let mut lines = Vec::new();
        for (at, text) in texts.split('|').enumerate() {
            remember(&mut lines, &Message::new(Speaker::Me, text, at as i64));
        }
        lines
    }

    #[test]
    fn a_draft_takes_on_the_habits_of_the_owner() {
        let draft = "Oh nice! XL fits, I think 😊. See shop.com/Hats.";
        let casual = written("ha no way|yeah go on|cant wait|thats mad|what did she say");
        assert_eq!(Voice::of(&casual).unwrap().restyle(draft), "oh nice. XL fits, i think. see shop.com/Hats");
        let warm = written("Lovely! 😊|Thank you.|Well done! 🎉|I agree.|Speak soon.");
        assert_eq!(Voice::of(&warm).unwrap().restyle(draft), draft);
    }

    #[test]
    fn examples_are_few_and_hold_no_number() {
        let lines = written("ha no way|yeah go on|cant wait|thats mad|its 45 quid");
        let instruction = Voice::of(&lines).unwrap().instruction();
        assert_eq!(
            instruction.lines().skip(1).collect::<Vec<_>>(),
            ["\"thats mad\"", "\"cant wait\"", "\"yeah go on\""]
        );
        assert!(Voice::of(&lines[1..]).is_none());
    }

    #[test]
    fn the_latest_lines_are_kept_once_each() {
        let mut lines = written(&(0..40).map(|n| format!("line {}|", n % 30)).collect::<String>());
        remember(&mut lines, &Message::new(Speaker::Me, "imported", -5));
        assert_eq!((lines.len(), lines[0].text.as_str(), lines[23].text.as_str()), (MOST_LINES, "line 16", "line 9"));
    }
}
