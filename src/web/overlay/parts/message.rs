//! One message of a chat.

use crate::memory::recall::terms::fold;
use crate::memory::{Message, Speaker};
use crate::web::overlay::shell::Ui;

/// Each word of `query` is marked wherever it stands.
pub fn paint(ui: &mut Ui, contact: &str, message: &Message, query: &str) {
    let (who, bubble) = if message.from == Speaker::Me { ("You", "p.bubble.mine") } else { (contact, "p.bubble") };
    let first_match =
        |text| query.split_whitespace().filter_map(|word| split_around(text, word)).min_by_key(|it| it[0].len());
    ui.byline(who, "", "", message.timestamp);
    ui.group(bubble, |ui| {
        let mut rest = message.text.as_str();
        while let Some([before, found, after]) = first_match(rest) {
            ui.text("span", before);
            ui.text("mark", found);
            rest = after;
        }
        ui.text("span", rest);
    });
}

/// The text before the first place where `query` stands in any case, that place, and the text after it.
fn split_around<'a>(text: &'a str, query: &str) -> Option<[&'a str; 3]> {
    let (length, folded) = (query.chars().count(), fold(query));
    let mut edges = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let ends = edges.clone().skip(length);
    let is_match = |&(start, end): &(usize, usize)| text.get(start..end).is_some_and(|it| fold(it) == folded);
    let (start, end) = edges.by_ref().zip(ends).find(is_match).filter(|_| length > 0)?;
    Some([text.get(..start)?, text.get(start..end)?, text.get(end..)?])
}
