//! Which language a text is in.

use super::cut::clip;
use super::model::{Model, Sample};
use super::token::{Token, hash, is_cjk, is_han, spans, tokens};
use crate::rules::Language;
use std::sync::OnceLock;

static WEIGHTS: &[u8] = include_bytes!("language.bin");

/// The linear model tells so many languages apart by their spelling in Latin letters: the first of [`Language::ALL`].
pub const LEARNED: usize = 10;

/// The start of a text is enough to tell.
const MOST_READ: usize = 1000;

impl Language {
    /// The language of most of the text. Slang, names and texts too short to tell count as English.
    pub fn of(text: &str) -> Self {
        static MODEL: OnceLock<Model> = OnceLock::new();
        let text = clip(text, MOST_READ);
        by_script(text).unwrap_or_else(|| by_spelling(MODEL.get_or_init(|| Model::decode(WEIGHTS)), &latin_words(text)))
    }
}

/// The language, where at least half of the words are in a script other than Latin.
fn by_script(text: &str) -> Option<Language> {
    let tokens = tokens(text);
    let count = |test: &dyn Fn(&str) -> bool| tokens.iter().filter(|token| test(token)).count();
    let han = count(&|token| token.starts_with(is_han));
    let kana = count(&|token| token.starts_with(is_cjk)) - han;
    let latin = count(&|token| token.starts_with(is_latin));
    // A letter alone, as in ¯\_(ツ)_/¯ or (´・ω・`), is part of a face.
    let is_other = |token: &str| token.chars().filter(|&c| c.is_alphabetic() && !is_latin(c)).count() > 1;
    let other = count(&is_other);
    if kana > 1 && kana * 6 > han && kana + han >= latin {
        Some(Language::Japanese)
    } else if han > 0 && han >= latin.max(other) {
        Some(Language::Chinese)
    } else if other > 0 && other >= latin {
        tokens.iter().find(|token| is_other(token))?.chars().next().map(|first| of_script(first, text))
    } else {
        let is_vietnamese = |c| matches!(c, 'ơ' | 'ư' | '\u{1ea0}'..='\u{1ef9}');
        (count(&|token| token.contains(is_vietnamese)) * 4 > latin && latin > 1).then_some(Language::Vietnamese)
    }
}

fn is_latin(c: char) -> bool {
    c.is_alphabetic() && matches!(c, '\0'..='\u{24f}' | '\u{1e00}'..='\u{1eff}')
}

fn of_script(letter: char, text: &str) -> Language {
    match letter {
        '\u{400}'..='\u{4ff}' if text.contains(['і', 'ї', 'є', 'ґ']) => Language::Ukrainian,
        '\u{400}'..='\u{4ff}' => Language::Russian,
        // Persian and Urdu add these letters to the Arabic ones.
        '\u{600}'..='\u{6ff}' if !text.contains(['پ', 'چ', 'گ', 'ک', 'ی']) => Language::Arabic,
        '\u{900}'..='\u{97f}' => Language::Hindi,
        '\u{e00}'..='\u{e7f}' => Language::Thai,
        '\u{3130}'..='\u{318f}' | '\u{ac00}'..='\u{d7af}' => Language::Korean,
        _ => Language::Other,
    }
}

/// The distinct words whose spelling shows a language: no link, address, number or name.
pub fn latin_words(text: &str) -> Vec<String> {
    let is_link = |piece: &&str| piece.contains(['@', '#', '_']) || piece.contains("://") || piece.starts_with("www.");
    let text = text.split_whitespace().filter(|piece| !is_link(piece)).collect::<Vec<_>>().join(" ");
    let mut words = spans(&text);
    words.retain(|word| word.text.chars().all(is_latin));
    let is_name = |word: &Token| {
        let written = text.get(word.span.clone()).unwrap_or_default();
        written.starts_with(char::is_uppercase) && written.ends_with(char::is_lowercase)
    };
    let is_title = words.len() > 3 && words.iter().all(is_name);
    let mut distinct = Vec::new();
    for (at, word) in words.into_iter().enumerate() {
        if (at == 0 || is_title || !is_name(&word)) && !distinct.contains(&word.text) {
            distinct.push(word.text);
        }
    }
    distinct
}

/// Each word, and each run of two and three letters in it.
pub fn sample(words: &[String]) -> Sample {
    let mut features = Vec::new();
    for word in words {
        features.push([0, 0, hash(word)]);
        let letters: Vec<u64> = " ".chars().chain(word.chars()).chain([' ']).map(u64::from).collect();
        for (at, &first) in letters.iter().enumerate() {
            if let Some(&second) = letters.get(at + 1) {
                features.push([1, first, second]);
                features.extend(letters.get(at + 2).map(|&third| [first, second, third]));
            }
        }
    }
    Sample::new(&features, 1.0 / (words.len().max(2) as f32).sqrt())
}

/// A language that the model has not learned scores zero, and is `Other` where no known one clearly leads.
pub fn by_spelling(model: &Model, words: &[String]) -> Language {
    let [english, foreign @ ..] = model.scores(&sample(words));
    let (mut best, mut odds) = ((Language::Other, 0.0), 1.0);
    for (language, score) in Language::ALL.into_iter().take(LEARNED).skip(1).zip(foreign) {
        odds += score.exp();
        if score > best.1 {
            best = (language, score);
        }
    }
    // The fewer the words, the further English must be behind.
    let lead = match words {
        _ if words.concat().len() < 7 => f32::INFINITY,
        [_] => 4.0,
        [_, _] => 2.0,
        _ => 1.0,
    };
    if odds.ln() - english > lead { best.0 } else { Language::English }
}

#[cfg(test)]
mod tests {
    use super::Language::*;
    use super::*;

    #[test]
    fn a_text_has_the_language_of_most_of_it() {
        let rows = [
            (Chinese, "你是 chat bot 吗|好|我の天，这也太贵了吧"),
            (Japanese, "今日は会議があります|もう死にたい|ありがとう"),
            (Korean, "지금 뭐 해?"),
            (Russian, "ты бот?"),
            (Ukrainian, "це справді ти?"),
            (Vietnamese, "bạn là người thật à?"),
            (Spanish, "¿Todavía tienes la bicicleta?|no puedo seguir así"),
            (German, "Bist du ein echter Mensch?|ich kann heute leider nicht"),
            (French, "est-ce que tu es un robot ?"),
            (Portuguese, "você ainda tem a bicicleta?"),
            (Other, "Πού είσαι τώρα;"),
        ];
        for (language, texts) in rows {
            texts.split('|').for_each(|text| assert_eq!(Language::of(text), language, "{text}"));
        }
    }

    #[test]
    fn slang_names_and_short_texts_are_english() {
        let texts = "is 小明 coming to the party|wyd rn|k|ok ok ok ok ok ok|ok lor, c u ltr|hola|Giuseppe Rossi|ikr lmaooo|¯\\_(ツ)_/¯|👍|\
            https://ejemplo.es/una-casa-bonita|yamaha pacifica still avail?|had tacos al pastor today|12345|";
        texts.split('|').for_each(|text| assert_eq!(Language::of(text), English, "{text}"));
    }
}
