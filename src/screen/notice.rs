//! Tells what a contact typed from what a messenger, a service or someone else wrote.

use crate::memory::codes::{self, MASK};
use crate::rules::notice::*;
use crate::text::passage::simplified;
use crate::text::{self, Phrases, Token};

/// No sentence of a notice has more bytes than this.
const LONGEST_NOTICE: usize = 400;
/// Nor does a placeholder have more words and Chinese characters.
const LONGEST_PLACEHOLDER: usize = 24;

const LONGEST_SERVICE_MESSAGE: usize = 1000;

const BRACKETS: [(char, char); 4] = [('[', ']'), ('<', '>'), ('【', '】'), ('(', ')')];
const QUOTES: [(char, char); 3] = [('“', '”'), ('"', '"'), ('「', '」')];

/// What the contact says in their own voice: no notices, and no quoted or forwarded lines.
pub fn own_words(text: &str) -> String {
    without_quotes(&without_notices(text))
}

/// The text without placeholders, reactions, system lines and verification codes.
pub fn without_notices(text: &str) -> String {
    if is_from_a_service(text) {
        return String::new();
    }
    let text = without_reactions(&codes::mask(text));
    let lines: Vec<_> = text.lines().map(without_placeholders).collect();
    let lines = lines.join("\n");
    let mut sentences = text::sentences(&lines);
    let count = sentences.len();
    let has_code = lines.contains(MASK);
    sentences.retain(|sentence| !is_notice(sentence, has_code));
    if sentences.len() < count || lines != text {
        sentences.retain(|sentence| !is_small_print(sentence));
    }
    sentences.concat().trim().into()
}

/// Whether the text says that it is automated and takes no reply, as a parcel's notice does.
fn is_from_a_service(text: &str) -> bool {
    let words = Phrases::of(&simplified(text::clip(text, LONGEST_SERVICE_MESSAGE)));
    let is_one_way = words.has(ONE_WAY) || words.has(AUTOMATED) && words.has(NO_REPLY);
    is_one_way
        && text.len() <= LONGEST_SERVICE_MESSAGE
        && !words.has(TELLS_OF)
        && !text.trim_end().ends_with(['?', '？'])
}

/// The text without lines such as `Liked “see you soon”`, whose quoted words are ours.
pub(super) fn without_reactions(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let skipped = reaction_length(line, rest).unwrap_or_else(|| {
            kept.push_str(line);
            line.len()
        });
        rest = rest.get(skipped..).unwrap_or_default();
    }
    kept.trim().into()
}

/// The bytes of the reaction that starts with this line. Its quotation can run over several.
fn reaction_length(line: &str, from_line: &str) -> Option<usize> {
    let (opening, close) = QUOTES.iter().find_map(|&(open, close)| Some((line.split_once(open)?.0, close)))?;
    let words = words_of(opening)?;
    // "👍 to “…”" is a reaction too.
    let is_emoji = words.tokens == ["to"] && !opening.is_ascii();
    if !is_emoji && (!words.has(REACTION) || words.has(SPEAKS)) {
        return None;
    }
    let mut length = 0;
    from_line.split_inclusive('\n').take(20).find_map(|line| {
        length += line.len();
        line.trim_end().ends_with(close).then_some(length)
    })
}

/// The line without `[photo]` and its like at its start. Anything in square brackets counts where it stands alone.
fn without_placeholders(line: &str) -> &str {
    let (mut rest, mut only_labels) = (line.trim().trim_start_matches('\u{200e}'), true);
    let mut captioned = None;
    while let Some((open, inside, after)) = leading_brackets(rest) {
        let words = words_of(inside).unwrap_or_default();
        let is_short =
            !words.tokens.is_empty() && words.tokens.len() <= LONGEST_PLACEHOLDER && !text::has_question_mark(inside);
        let is_known = match open {
            '(' => words.has(NOTICE) || words.has(LABEL),
            _ => words.has(NOTICE) || words.has(PLACEHOLDER),
        };
        if !is_short || !is_known && (open == '(' || words.has(SPEAKS)) {
            break;
        }
        only_labels &= is_known;
        rest = after.trim_start();
        captioned = if only_labels { Some(rest) } else { captioned };
    }
    match captioned {
        _ if rest.is_empty() => "",
        Some(caption) if is_file_detail(caption) => "",
        Some(caption) => caption,
        None => line,
    }
}

/// The opening bracket with which the text starts, what it encloses, and what follows.
fn leading_brackets(text: &str) -> Option<(char, &str, &str)> {
    BRACKETS.iter().find_map(|&(open, close)| {
        let (inside, after) = text.strip_prefix(open)?.split_once(close)?;
        Some((open, inside, after))
    })
}

/// A length such as `0:12`, or a file's name.
fn is_file_detail(text: &str) -> bool {
    let is_extension =
        |ending: &str| matches!(ending.len(), 3 | 4) && ending.bytes().all(|it| it.is_ascii_alphanumeric());
    let is_length = text.contains([':', '"', '″', '\'']) && !text.contains(char::is_alphabetic);
    is_length || (!text.contains(' ') && text.rsplit_once('.').is_some_and(|(_, ending)| is_extension(ending)))
}

fn is_notice(sentence: &str, has_code: bool) -> bool {
    let Some(words) = words_of(sentence).filter(|_| !text::has_question_mark(sentence)) else { return false };
    let has_icon = text::scan(sentence).first().is_some_and(is_icon);
    let tells_code = sentence.contains(MASK) || has_code && (words.has(CODE) || words.has(LOOSE_CODE));
    let is_known = words.has(NOTICE) || words.has(MARKETPLACE) || (has_icon && words.has(LABEL)) || tells_code;
    is_known && !words.has(SPEAKS)
}

fn is_small_print(sentence: &str) -> bool {
    words_of(sentence).is_some_and(|words| words.has(SMALL_PRINT))
}

fn is_icon(token: &Token) -> bool {
    !token.is_word() && !token.text.is_ascii()
}

fn words_of(text: &str) -> Option<Phrases> {
    (text.len() <= LONGEST_NOTICE).then(|| Phrases::of(&simplified(text)))
}

/// The text without lines that start with `>`, a quotation above a rule of dashes, and all after a "Forwarded" line.
pub(super) fn without_quotes(text: &str) -> String {
    let mut own: Vec<&str> = Vec::new();
    for line in text.lines() {
        let is_rule = line.contains("- - -") && !line.contains(char::is_alphanumeric);
        if words_of(text::clip(line, 100)).is_some_and(|words| words.has(FORWARDED)) {
            break;
        } else if is_rule && let Some(opening) = own.iter().rposition(|line| line.starts_with('「')) {
            own.truncate(opening);
        } else if !is_quoted(line) {
            own.push(line);
        }
    }
    own.join("\n").trim().into()
}

/// `>_<` and `>:(` are faces.
fn is_quoted(line: &str) -> bool {
    let quoted = line.trim_start().strip_prefix(['>', '＞']);
    // A line that was copied from another chat starts as `[25/03, 14:05] Ann:` does.
    let is_copied = leading_brackets(line.trim_start()).is_some_and(|(open, inside, after)| {
        let has_speaker =
            text::clip(after, 40).contains(": ") && inside.contains(':') && inside.contains(['/', '.', '-']);
        open == '[' && (has_speaker || words_of(inside).is_some_and(|words| words.has(FORWARDED)))
    });
    is_copied || quoted.is_some_and(|rest| !rest.starts_with(['_', ':', '.', '<']))
}

#[cfg(test)]
mod tests {
    use crate::screen::MessageToScreen;

    fn is_notice(text: &str) -> bool {
        MessageToScreen { text, ..MessageToScreen::default() }.read().notice
    }

    #[test]
    fn services_and_marketplaces_write_notices() {
        for text in [
            "Your parcel 4471 is out for delivery. This is an automated message, do not reply.",
            "DPD: we will deliver between 2 and 3pm\nNot in? Visit dpd.test/a\nAutomated message - please don't reply",
            "Reminder: dentist on 4 May. Please do not reply to this SMS. Text STOP to opt out",
            "【菜鸟】您的快递已到驿站。本短信由系统自动发送，请勿回复。",
            "Sam marked the listing as sold.",
            "Sam Lee reduced the price to $80 for Oak dresser.",
            "Sam started this chat. View buyer profile",
        ] {
            assert!(is_notice(text), "{text}");
        }
    }

    #[test]
    fn a_person_who_speaks_of_one_does_not() {
        for text in [
            "is this an automated message?",
            "if this is an automated message do not reply, I want a person",
            "it said automated message, do not reply",
            "I marked the listing as sold",
            "you marked the listing as sold?",
            "Sam marked the listing as sold.\nis the desk gone too",
        ] {
            assert!(!is_notice(text), "{text}");
        }
    }
}
