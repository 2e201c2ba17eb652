//! The weights that tell the languages of the Latin alphabet apart by their spelling.

use crate::fit::{Example, Task, fold_of, percent, scramble};
use crate::own_lines;
use crate::public::Public;
use snappy_brain::text::language::{LEARNED, by_spelling, latin_words, sample};
use snappy_brain::text::model::Model;
use snappy_brain::text::{Language, hash};
use std::error::Error;

const TASK: Task = Task { labels: LEARNED, epochs: 9, kept: 4_500 };

/// There is far more English to learn from, so each of its lines counts for less.
const ENGLISH_WORTH: f32 = 0.06;
/// The public lines in other languages are much alike.
const PUBLIC_WORTH: f32 = 0.4;

/// Words that every language has borrowed, and that show nothing.
const LOANWORDS: [&str; 12] =
    ["bot", "robot", "chat", "ok", "lol", "bot", "robot", "video", "online", "chatbot", "sorry", "team"];

/// Each accented letter, and what people type where their keyboard lacks it.
const ACCENTED: &str = "áaàaâaãaäaąaçcćcéeèeêeëeęeğgíiìiîiıiłlñnńnóoòoôoõoöośsşsúuùuûuüuźzżz";

struct Line {
    text: String,
    language: Language,
    worth: f32,
}

pub fn train(public: &Public, folds: usize) -> Result<Model, Box<dyn Error>> {
    let mut lines = Vec::new();
    let mut add = |texts: &[String], language, worth| {
        lines.extend(texts.iter().map(|text| Line { text: text.clone(), language, worth }));
    };
    for language in languages() {
        add(&own_lines(&format!("language/{}", language.code()))?, language, 1.0);
    }
    for file in ["plain", "commitment", "self_harm", "opt_out", "asks_if_bot", "medical"] {
        add(&own_lines(&format!("intent/en/{file}"))?, Language::English, ENGLISH_WORTH);
    }
    public.foreign.iter().for_each(|(language, texts)| add(texts, *language, PUBLIC_WORTH));
    add(&public.others, Language::English, ENGLISH_WORTH);
    add(&public.chat, Language::English, ENGLISH_WORTH);

    let mut verdicts = Vec::new();
    for fold in 0..folds {
        let (held_out, rest): (Vec<_>, Vec<_>) = lines.iter().partition(|line| fold_of(&line.text, folds) == fold);
        let model = TASK.fit(rest.into_iter().flat_map(examples).collect());
        verdicts
            .extend(held_out.into_iter().map(|line| (line.language, by_spelling(&model, &latin_words(&line.text)))));
    }
    for language in languages().filter(|_| folds > 0) {
        let found = || verdicts.iter().filter(|(truth, _)| *truth == language).map(|(_, found)| *found);
        let (named, english) = (percent(found().map(|it| it == language)), percent(found().map(Language::has_rules)));
        println!("{language:?}: {named:.1}% named, and {english:.1}% taken for English");
    }
    Ok(TASK.fit(lines.iter().flat_map(examples).collect()))
}

fn languages() -> impl Iterator<Item = Language> {
    Language::ALL.into_iter().take(LEARNED).chain([Language::Other])
}

/// The line, pieces of it, and the line as it is typed in a hurry: without accents, or in English without some vowels.
fn examples(line: &Line) -> Vec<Example> {
    let words = latin_words(&line.text);
    let is_english = line.language == Language::English;
    let hurried: Vec<_> = words.iter().map(|word| if is_english { clipped(word) } else { unaccented(word) }).collect();
    let loan = LOANWORDS[scramble(hash(&line.text)) as usize % LOANWORDS.len()];
    let borrowing = [words.as_slice(), &[loan.into()]].concat();
    let mut variants = vec![words.as_slice(), &hurried];
    variants.extend(Some(borrowing.as_slice()).filter(|_| !is_english));
    variants.extend(words.chunks(3).take(if is_english { 1 } else { usize::MAX }));
    let label = Language::ALL[..LEARNED].iter().position(|language| *language == line.language);
    let example = |words: &[String]| Example { samples: vec![sample(words)], label, prior: 0.0, worth: line.worth };
    variants.into_iter().filter(|words| !words.is_empty()).map(example).collect()
}

fn clipped(word: &str) -> String {
    match scramble(hash(word)) % 4 {
        0 => word.char_indices().filter(|&(at, c)| at == 0 || !"aeiou".contains(c)).map(|(_, c)| c).collect(),
        1 => word.replace("ing", "in").replace("th", "d"),
        _ => word.into(),
    }
}

fn unaccented(word: &str) -> String {
    let plain = |c: char| ACCENTED.chars().skip_while(|&it| it != c).nth(1).filter(|_| !c.is_ascii()).unwrap_or(c);
    word.chars().map(plain).collect()
}
