//! The labelled messages to learn from.

use crate::robot::Split;
use snappy_brain::screen::bot_question::features::mentions;
use snappy_brain::text::{hash, normalize};

/// Chatter to put around our own lines, since people seldom send the question alone.
const SURROUNDINGS: [(&str, &str); 8] = [
    ("that was quick ", ""),
    ("", " be honest"),
    ("sorry but i have to ask, ", ""),
    ("thanks for the info. ", " just curious"),
    ("no offense but ", " or what"),
    ("hold on ", "\nalso is the desk still available"),
    ("this feels weird ", " right now"),
    ("before i come over tell me ", " because i need to know"),
];

pub struct Example {
    pub mentions: Vec<Vec<usize>>,
    pub asks: bool,
    pub own: bool,
    /// The same for all variants of a line, so that they are held out together.
    pub group: usize,
    /// A fixed shuffle.
    pub order: u64,
}

impl Example {
    fn new(text: &str, line: &str, asks: bool, own: bool) -> Self {
        let group = (hash(line) >> 40) as usize;
        Self { mentions: mentions(&normalize(text)), asks, own, group, order: hash(text).rotate_left(32) }
    }
}

/// The `p` and `n` rows of R-U-A-Robot's `train` split.
pub fn public(train: &Split) -> Vec<Example> {
    let labelled = [(&train.questions, true), (&train.others, false)];
    labelled
        .iter()
        .flat_map(|&(texts, asks)| texts.iter().map(move |text| Example::new(text, text, asks, false)))
        .collect()
}

/// Our own model-written, model-labelled lines: each alone, with its question mark toggled, and amid chatter.
pub fn own() -> Vec<Example> {
    let mut examples = Vec::new();
    for (file, asks) in [(include_str!("questions.txt"), true), (include_str!("others.txt"), false)] {
        for (index, line) in file.lines().enumerate() {
            let toggled = line.strip_suffix('?').map_or(format!("{line}?"), String::from);
            let (before, after) = SURROUNDINGS[index % SURROUNDINGS.len()];
            // "bot?" asks only by its mark.
            let variants = [line.to_string(), format!("{before}{line}{after}"), toggled];
            let count = if line.split(' ').count() > 2 { 3 } else { 2 };
            examples.extend(variants.iter().take(count).map(|text| Example::new(text, line, asks, true)));
        }
    }
    examples
}
