//! The text of some HTML.

use html5gum::{Token, Tokenizer};

/// One line for each paragraph, list entry or row.
pub fn without_tags(html: &str) -> String {
    let (mut text, mut is_hidden) = (String::new(), false);
    for Ok(token) in Tokenizer::new(html) {
        let (name, opens) = match &token {
            Token::StartTag(tag) => (tag.name.as_slice(), true),
            Token::EndTag(tag) => (tag.name.as_slice(), false),
            Token::String(words) if !is_hidden => {
                text.push_str(&String::from_utf8_lossy(words));
                continue;
            }
            _ => continue,
        };
        match name {
            b"script" | b"style" => is_hidden = opens,
            b"p" | b"br" | b"div" | b"li" | b"ul" | b"ol" | b"tr" | [b'h', _] => text.push('\n'),
            b"td" | b"th" => text.push(' '),
            _ => {}
        }
    }
    text
}
