//! The lines that are added to the owner's text: a remembered answer, and the mark that an item is sold.

use super::clause::sentences;
use super::entry::language_of;
use super::read::{self, KnowledgeReader};
use super::{Extract, Item, Knowledge, private};
use crate::rules::knowledge::REMEMBERED;
use crate::rules::stock::{MARKED_AVAILABLE, MARKED_SOLD};
use crate::text::{self, WordSet};

/// How much of a contact's question is kept.
const LONGEST_QUESTION: usize = 200;
/// A statement may have words that its line lacks, such as the heading of a column.
const SAME_LINE: f32 = 0.7;
/// How many of the items that a line names it is tried against.
const MOST_TRIED: usize = 20;

/// The text with one more line at its end.
pub fn with_line(text: &str, line: &str) -> String {
    let text = text.trim_end();
    // A question right under a listing is about that item, and a line under a private heading is private.
    let is_under_listing =
        read::is_labelled_question(line) && !text.lines().last().is_some_and(read::is_labelled_question);
    let is_set_apart =
        is_under_listing || text.lines().rev().take_while(|it| !it.trim().is_empty()).any(private::is_heading);
    if text.is_empty() { line.into() } else { [text, if is_set_apart { "\n\n" } else { "\n" }, line].concat() }
}

/// The line that has the most of a statement's words, if it has nearly all.
pub fn line_with<'a>(text: &'a str, statement: &str) -> Option<&'a str> {
    let wanted = WordSet::of(statement);
    let shares = text.lines().map(|line| (wanted.within(&WordSet::of(line)), line.trim()));
    shares.filter(|(share, _)| *share >= SAME_LINE).max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, line)| line)
}

/// The text with `new` for the line `old`, if it still has that. An empty `new` takes the line out.
pub fn with_line_replaced(text: &str, old: &str, new: &str) -> Option<String> {
    let mut lines: Vec<_> = text.lines().collect();
    let place = lines.iter().rposition(|line| line.trim() == old)?;
    lines.splice(place..=place, Some(new.trim()).filter(|new| !new.is_empty()));
    Some(lines.join("\n"))
}

/// The text with the item marked as sold, or as available. Switching back takes the mark out again.
pub fn with_stock(text: &str, name: &str, is_sold: bool) -> String {
    let [sold, available] = [MARKED_SOLD, MARKED_AVAILABLE].map(|it| it.fill(language_of(name), &[("item", name)]));
    let (mark, opposite) = if is_sold { (sold, available) } else { (available, sold) };
    let kept: String = text.split_inclusive('\n').filter(|line| line.trim() != opposite).collect();
    if kept.len() < text.len() { kept.trim_end().into() } else { with_line(text, &mark) }
}

impl Knowledge {
    /// The name by which a line refers to an item. The second of two that have the same name is `Lamp #2`.
    pub fn reference(&self, item: usize) -> String {
        let name = self.items.get(item).map_or("", |item| &item.name);
        let is_namesake = |other: &&Item| other.name.eq_ignore_ascii_case(name);
        let earlier = self.items.iter().take(item).filter(is_namesake).count();
        let is_alone = earlier == 0 && !self.items.iter().skip(item + 1).any(|it| is_namesake(&it));
        if is_alone { name.into() } else { format!("{name} #{}", earlier + 1) }
    }
}

impl Extract {
    /// The owner's answer to the message that this was looked up for, as a line of knowledge.
    pub fn line_for(&self, message: &str, answer: &str) -> String {
        let answer = text::one_line(answer);
        let updates: Vec<_> = sentences(&answer).into_iter().filter(|it| self.tried(it).1).collect();
        if !updates.is_empty() {
            return updates.join(" ");
        }
        if private::public(&answer, &mut Vec::new()).is_empty() {
            return answer;
        }
        let item = self.item_asked_about(message).map(|item| format!(" ({})", self.knowledge().reference(item)));
        let item = item.unwrap_or_default();
        let values = [("item", item.as_str()), ("question", &question_in(message)), ("answer", &answer)];
        REMEMBERED.fill(language_of(&answer), &values)
    }

    /// The one item that a question is about, unless it is about the business.
    pub fn item_asked_about(&self, question: &str) -> Option<usize> {
        match self.subject() {
            [item] if !read::is_of_business(question) => Some(*item),
            _ => None,
        }
    }

    /// Why contacts would not be told all of this line, if it were added.
    pub fn objection_to(&self, line: &str) -> Option<String> {
        let Knowledge { unread, private, .. } = self.tried(line).0;
        unread.into_iter().chain(private).next().map(|aside| aside.cause)
    }

    /// What a line gives when it follows the items that it may be about, and whether it changes one of them.
    fn tried(&self, line: &str) -> (Knowledge, bool) {
        let (knowledge, mut places) = (self.knowledge(), self.items_in(line));
        if knowledge.items.len() <= MOST_TRIED {
            places = (0..knowledge.items.len()).collect();
        }
        let referred = |&at: &usize| Some(Item { name: knowledge.reference(at), ..knowledge.items.get(at)?.clone() });
        let items: Vec<_> = places.iter().take(MOST_TRIED).filter_map(referred).collect();
        let read = KnowledgeReader::following(items.clone(), line).finish("").0;
        let is_update = items.iter().zip(&read.items).any(|(before, after)| before.headline() != after.headline());
        (read, is_update)
    }
}

/// What a message asks, without the contact's numbers and addresses, and without a colon that could start an answer.
fn question_in(message: &str) -> String {
    let message = text::one_line(text::tail(message, 4 * LONGEST_QUESTION)).replace([':', '：'], " ");
    let asking: Vec<_> = sentences(&message).into_iter().filter(|it| it.ends_with(['?', '？'])).collect();
    let asked = if asking.is_empty() { message.clone() } else { asking.join(" ") };
    let is_personal = |word: &&str| word.contains('@') || word.matches(|c: char| c.is_ascii_digit()).count() > 4;
    let words: Vec<_> = asked.split_whitespace().filter(|word| !is_personal(word)).collect();
    text::shorten(&words.join(" "), LONGEST_QUESTION).into()
}

/// Two edits of `base` as one text, unless both changed the same lines.
pub fn merged(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let [base, ours, theirs] =
        [base, ours, theirs].map(|text| text.lines().flat_map(|it| [it, "\n"]).collect::<String>());
    let both_added = ours.strip_prefix(&base).filter(|_| theirs.starts_with(&base) && ours != theirs);
    let joined = both_added.map(|added| [&theirs, added].concat()).or_else(|| diffy::merge(&base, &ours, &theirs).ok());
    joined.map(|text| text.trim_end().into())
}
