//! One spelling for words that have several, or were mistyped.

use super::token::{is_cjk, normalize, tokens};
use crate::rules::spelling::{CONTRACTIONS, NOT_MISTYPED, OFTEN_MISTYPED, SPELLINGS, TRADITIONAL};

/// Normalised text in simplified characters.
pub fn simplified(text: &str) -> String {
    let pairs = TRADITIONAL.as_ref();
    let simplify = |c: char| {
        let after = is_cjk(c).then(|| pairs.get(pairs.find(c)? + c.len_utf8()..)).flatten();
        after.and_then(|after| after.chars().next()).filter(|&next| is_cjk(next)).unwrap_or(c)
    };
    normalize(text).chars().map(simplify).collect()
}

/// The tokens of a text, spelled as the patterns spell them.
pub(super) fn standard_tokens(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for token in tokens(text) {
        if token.starts_with(is_cjk) {
            words.push(token);
            continue;
        }
        let token = without_drawl(token);
        let word = SPELLINGS.get(&token).or_else(|| meant(&token)).unwrap_or(&token);
        let joined = words.last().and_then(|last| CONTRACTIONS.get(&[last, " ", word].concat()));
        if joined.is_some() {
            words.pop();
        }
        words.push(joined.unwrap_or(word).into());
    }
    words
}

/// "stoppp" is "stop". No English word has a letter three times in a row, and "www" is no word.
fn without_drawl(word: String) -> String {
    let is_drawn_out = |run: &[u8]| run.len() > 2 && run.len() < word.len() && run.is_ascii() && run >= b"a".as_slice();
    let runs = word.as_bytes().chunk_by(u8::eq);
    let kept = runs.flat_map(|run| run.iter().take(if is_drawn_out(run) { 1 } else { run.len() }));
    String::from_utf8(kept.copied().collect()).unwrap_or(word)
}

fn meant(word: &str) -> Option<&'static str> {
    let meant = OFTEN_MISTYPED.iter().find(|meant| is_mistyped(word.as_bytes(), meant.as_bytes()));
    meant.filter(|_| !NOT_MISTYPED.has(word))
}

/// One letter dropped, added or swapped with the next. A changed letter, or a new ending, too often makes a real word.
fn is_mistyped(typed: &[u8], meant: &[u8]) -> bool {
    let same = typed.iter().zip(meant).take_while(|(typed, meant)| typed == meant).count();
    match (typed.get(same..).unwrap_or_default(), meant.get(same..).unwrap_or_default()) {
        _ if same == 0 => false,
        ([a, b, typed @ ..], [c, d, meant @ ..]) if (a, b) == (d, c) && typed == meant => true,
        ([_, typed @ ..], meant @ [_, ..]) if typed == meant => true,
        (typed @ [_, ..], [_, meant @ ..]) => typed == meant,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slang_slips_and_drawl_get_one_spelling() {
        let words = standard_tokens("Pls dun goooo, I am taking 1000 overdsoe www 2day");
        assert_eq!(words.join(" "), "please dont go im taking 1000 overdose www today");
    }

    #[test]
    fn traditional_characters_are_simplified_and_others_stay() {
        assert_eq!(simplified("機器人嗎机你"), "机器人吗机你");
    }
}
