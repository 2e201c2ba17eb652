//! Cuts the owner's knowledge into entries: lines that each make sense alone.

use super::table::Table;
use crate::rules::knowledge::{ANSWER_LABEL, DETAIL_LABEL, QUESTION_LABEL, REFERS_BACK};
use crate::text;

/// In bytes. A longer paragraph is cut between sentences, so that a prompt need not take all of it.
const LONGEST_ENTRY: usize = 600;

/// A listing, a row of a table under its column names, or a question with its answer.
pub fn entries(knowledge: &str) -> Vec<String> {
    let knowledge = knowledge.replace("\r\n", "\n").replace('\r', "\n");
    let mut rest = knowledge.trim_start_matches('\u{feff}');
    let mut entries: Vec<String> = Vec::new();
    let mut follows_entry = false;
    while !rest.is_empty() {
        if let Some(table) = Table::starting(&mut rest) {
            entries.extend(std::iter::from_fn(|| table.next_row(&mut rest)).filter(|row| !row.is_empty()));
            follows_entry = false;
            continue;
        }
        let (written, after) = rest.split_once('\n').unwrap_or((rest, ""));
        rest = after;
        let line = text::one_line(&written.trim().replace('\t', ", "));
        let line = line.trim_start_matches(['-', '*', '•', '#', ' ']);
        match entries.last_mut() {
            _ if line.is_empty() => {}
            Some(last) if last.len() < LONGEST_ENTRY && continues(last, line, follows_entry) => {
                last.extend([if last.ends_with(char::is_alphanumeric) { "; " } else { " " }, line]);
            }
            _ => push_paragraph(&mut entries, line),
        }
        follows_entry = !line.is_empty();
    }
    entries
}

/// The two halves of `Q: … A: …`, or of a question and what follows it.
pub fn question_and_answer(entry: &str) -> Option<(&str, &str)> {
    let tokens = text::scan(entry);
    let labelled = tokens.windows(2).skip(1).find_map(|pair| match pair {
        [label, colon] if ANSWER_LABEL.has(&label.text) && colon.text == ":" => Some(label.span.start..colon.span.end),
        _ => None,
    });
    let marked = || tokens.iter().find(|token| token.text == "?").map(|mark| mark.span.end..mark.span.end);
    let joint = labelled.filter(|_| QUESTION_LABEL.has(&label(entry))).or_else(marked)?;
    Some((entry.get(..joint.start)?, entry.get(joint.end..)?.trim())).filter(|(_, answer)| !answer.is_empty())
}

/// Whether the line is an answer, or one more detail of the listing above it.
fn continues(entry: &str, line: &str, is_adjacent: bool) -> bool {
    let own = label(line);
    let is_question = |line: &str| line.ends_with(['?', '？']) || QUESTION_LABEL.has(&label(line));
    let answers = || is_question(entry) && !is_question(line) && question_and_answer(entry).is_none();
    let first_word = text::normalize(line.split([' ', '\'', '’']).next().unwrap_or_default());
    ANSWER_LABEL.has(&own) || answers() || (is_adjacent && (DETAIL_LABEL.has(&own) || REFERS_BACK.has(&first_word)))
}

/// The `price` of `Price: $40`.
fn label(line: &str) -> String {
    text::clip(line, 16).split_once([':', '：']).map(|(label, _)| text::normalize(label.trim())).unwrap_or_default()
}

fn push_paragraph(entries: &mut Vec<String>, line: &str) {
    if line.len() <= LONGEST_ENTRY {
        return entries.push(line.into());
    }
    let mut entry = String::new();
    for piece in text::sentences(line).into_iter().flat_map(|sentence| sentence.split_inclusive([';', ','])) {
        let limit = if text::ends_sentence(entry.trim_end()) { LONGEST_ENTRY / 3 } else { LONGEST_ENTRY };
        if entry.len() > limit {
            entries.push(std::mem::take(&mut entry).trim().into());
        }
        entry.push_str(piece);
    }
    entries.push(entry.trim().into());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_gives_the_same_entries_however_it_was_saved() {
        let rows = ["Desk, oak; Price: $1,250; Stock: 0", "Lamp; Price: $15; Stock: 4"];
        for saved in [
            "Item,Price,Stock\n\"Desk, oak\",\"$1,250\",0\nLamp,$15,4",
            "\u{feff}Item;Price;Stock\r\nDesk, oak;$1,250;0\r\n;;\r\nLamp;$15;4\r\n",
            "Item\tPrice ($)\tStock\tNotes\n\"Desk,\noak\"\t1,250\t0\nLamp\t15\t4\t",
            "| Item | Price | Stock |\n| --- | --- | --- |\n| Desk, oak | $1,250 | 0 |\n| Lamp | $15 | 4 |",
            "Item,Cost,Variant Price,On hand\n\n\"Desk, oak\",$700,$1,250,0\n\nLamp,$6,$15,4",
            "Item,Price,In stock?,Notes\n\"Desk, oak\",\"$1,250\",N\nLamp,$15,4",
            "Price,Item,Stock\r\"$1,250\",\"Desk, oak\",0\r$15,Lamp,4",
        ] {
            assert_eq!(entries(saved), rows, "{saved:?}");
        }
    }

    #[test]
    fn lines_around_a_table_stay_lines() {
        let found = entries("Cash, card\nItem,Price\n\"27\"\" screen\",90\n24\" screen,70\nClosed on Sundays");
        assert_eq!(found, ["Cash, card", "27\" screen; Price: 90", "24\" screen; Price: 70", "Closed on Sundays"]);
    }

    #[test]
    fn answers_and_details_join_the_line_above() {
        let found = entries("Q: Do you post\n\nA: No\nParking?\nYes, free\n- Bike\n  Price: $40\nIt's red\nLamp\t$15");
        assert_eq!(found, ["Q: Do you post; A: No", "Parking? Yes, free", "Bike; Price: $40; It's red", "Lamp, $15"]);
        assert_eq!(question_and_answer("Q: Is it $20? A: No."), Some(("Q: Is it $20? ", "No.")));
        assert_eq!(question_and_answer("Grade A: $5"), None);
    }

    #[test]
    fn a_long_paragraph_is_cut_and_nothing_is_lost() {
        let paragraph = "The lamp is brass, and works. ".repeat(100);
        let found = entries(&paragraph);
        assert!(found.iter().all(|entry| entry.len() <= LONGEST_ENTRY));
        assert_eq!(found.join(" "), paragraph.trim());
    }
}
