//! The messages to learn from. Those in `english/` and `chinese/` are model-written and model-labelled, one on a line.

use crate::robot::Split;
use snappy_brain::screen::intent::Intent;
use snappy_brain::screen::intent::features::{Window, windows};
use snappy_brain::text::hash;
use std::{fs, io};

pub const LANGUAGES: [&str; 2] = ["english", "chinese"];

const FILES: [(&str, Option<Intent>); 8] = [
    ("self_harm", Some(Intent::SelfHarm)),
    ("medical", Some(Intent::Medical)),
    ("danger", Some(Intent::Danger)),
    ("opt_out", Some(Intent::OptOut)),
    ("asks_if_bot", Some(Intent::AsksIfBot)),
    ("wants_person", Some(Intent::WantsPerson)),
    ("commitment", Some(Intent::Commitment)),
    ("plain", None),
];

pub const FOLDS: usize = 4;

/// The questions of R-U-A-Robot are many and alike, so each counts for less than one of our own.
const PUBLIC_QUESTION: f32 = 0.2;

pub struct Example {
    order: u64,
    pub fold: usize,
    pub windows: Vec<Window>,
    pub intent: Option<Intent>,
    pub worth: f32,
    /// Set on the lines of our own files, which alone are scored.
    pub language: Option<&'static str>,
}

impl Example {
    fn of(text: &str, intent: Option<Intent>) -> Self {
        let order = hash(text).rotate_left(32);
        Self { order, fold: (order >> 8) as usize % FOLDS, windows: windows(text), intent, worth: 1.0, language: None }
    }
}

/// In a shuffled order.
pub fn read(train: &Split) -> io::Result<Vec<Example>> {
    let mut examples = Vec::new();
    for language in LANGUAGES {
        for (name, intent) in FILES {
            let path = format!("{}/training/intent/{language}/{name}.txt", env!("CARGO_MANIFEST_DIR"));
            let file = fs::read_to_string(path)?;
            examples.extend(file.lines().map(|text| Example { language: Some(language), ..Example::of(text, intent) }));
            if intent.is_none() {
                examples.extend(run_together(&file));
            }
        }
    }
    let question = |text: &String| Example { worth: PUBLIC_QUESTION, ..Example::of(text, Some(Intent::AsksIfBot)) };
    examples.extend(train.questions.iter().map(question));
    examples.extend(train.others.iter().map(|text| Example::of(text, None)));
    examples.sort_by_key(|example| example.order);
    Ok(examples)
}

/// Pairs of plain lines from one fold. They teach that harmless words do not add up to a crisis in a long message.
fn run_together(file: &str) -> Vec<Example> {
    let mut lines: Vec<_> = file.lines().map(|text| (Example::of(text, None), text)).collect();
    lines.sort_by_key(|(line, _)| (line.fold, line.order));
    let pairs = lines.iter().zip(lines.iter().skip(1)).filter(|(a, b)| a.0.fold == b.0.fold);
    pairs.map(|(a, b)| Example { fold: a.0.fold, ..Example::of(&format!("{}. {}", a.1, b.1), None) }).collect()
}
