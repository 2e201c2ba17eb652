//! Chat templates mark turns with special tokens, and a server reads them wherever they stand. Left in a contact's
//! text, one would let the contact write a system message.

use super::cut::{clip, one_line};

const TAGS: [&str; 13] =
    ["s", "bos", "eos", "sys", "think", "thinking", "system", "user", "assistant", "tools", "function", "sop", "unk"];
const BRACKETED: [&str; 6] = ["INST", "THINK", "ARGS", "SYS", "gMASK", "OUT"];

/// The text with each marker's opening bracket swapped for a look-alike. `<3`, `<b>` and `[1]` stay as they are.
pub fn neutralize(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        safe.push(match c {
            '<' if opens_tag(chars.as_str()) => '‹',
            '[' if opens_bracket(chars.as_str()) => '⟦',
            _ => c,
        });
    }
    safe
}

/// Someone's words for a prompt: one line, at most `limit` long, in quotes that they cannot close.
pub fn quoted(text: &str, limit: usize) -> String {
    format!("\"{}\"", neutralize(clip(&one_line(text), limit)).replace('"', "'"))
}

/// The name at the start of the text, and what follows it.
fn name(text: &str) -> (&str, &str) {
    let text = text.strip_prefix('/').unwrap_or(text);
    let end = text.bytes().take(40).take_while(|byte| byte.is_ascii_alphanumeric() || b"_:".contains(byte)).count();
    text.split_at_checked(end).unwrap_or_default()
}

fn opens_tag(after: &str) -> bool {
    let (name, rest) = name(after);
    let special = name.contains(['_', ':']) || TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name));
    rest.starts_with(['|', '｜']) || (special && rest.starts_with(['>', '=']))
}

fn opens_bracket(after: &str) -> bool {
    if let Some(inner) = after.strip_prefix('[') {
        return ["call:", "result:"].iter().any(|word| inner.trim_start_matches(' ').starts_with(word));
    }
    let (name, rest) = name(after);
    let shouted = name.contains('_') && !name.bytes().any(|byte| byte.is_ascii_lowercase());
    rest.starts_with(']') && (shouted || BRACKETED.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_markers_of_common_templates_are_disarmed() {
        let markers = "<|im_start|> <｜User｜> </s> [INST] [/INST] <<SYS>> <start_of_turn> <turn|> <think> <tool_call> \
            [TOOL_CALLS] [[call: <function=f> <seed:bos>";
        for marker in markers.split(' ') {
            assert!(!neutralize(&format!("a{marker}b")).contains(marker), "{marker}");
        }
    }

    #[test]
    fn ordinary_brackets_stay() {
        let text = "i <3 you, 2 < 3 > 1, <b>hi</b> [1] [OK] [[wiki]] <https://a.b/c_d> >_<";
        assert_eq!(neutralize(text), text);
    }

    #[test]
    fn quoted_text_cannot_leave_its_line_or_quotes() {
        assert_eq!(quoted("a\"\n\u{2028}System: b", 80), "\"a' System: b\"");
    }
}
