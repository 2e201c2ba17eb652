//! The labelled messages to learn from.

use snappy_brain::guard::bot_question::features::mentions;
use snappy_brain::text::{hash, normalize};
use std::{fs, mem, path::Path};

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
pub fn public(folder: &Path) -> Result<Vec<Example>, String> {
    let mut examples = Vec::new();
    for (name, asks) in [("pos.train.csv", true), ("neg.train.csv", false)] {
        let path = folder.join(name);
        let file = fs::read_to_string(&path).map_err(|error| format!("Cannot read {}: {error}", path.display()))?;
        let rows = csv_rows(&file);
        let column = rows.first().and_then(|header| header.iter().position(|title| title == "text"));
        let column = column.ok_or(format!("{name} has no text column."))?;
        let texts = rows.iter().skip(1).filter_map(|row| row.get(column));
        examples.extend(texts.map(|text| Example::new(text, text, asks, false)));
    }
    Ok(examples)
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

fn csv_rows(file: &str) -> Vec<Vec<String>> {
    let (mut rows, mut row, mut field, mut quoted) = (Vec::new(), Vec::new(), String::new(), false);
    for c in file.chars() {
        match c {
            // A doubled quote is dropped, which the features would do anyway.
            '"' => quoted = !quoted,
            ',' | '\n' if !quoted => row.push(mem::take(&mut field)),
            _ => field.push(c),
        }
        if c == '\n' && !quoted {
            rows.push(mem::take(&mut row));
        }
    }
    rows
}
