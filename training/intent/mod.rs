//! Fits the weights that tell a crisis, a question or a request from ordinary chat.

mod corpus;

use crate::robot::Split;
use corpus::{Example, FOLDS, LANGUAGES};
use snappy_brain::screen::intent::table::Table;
use snappy_brain::screen::intent::{Intent, judge};
use std::{collections::BTreeMap, io};

const EPOCHS: usize = 36;
const AVERAGED: usize = 24;
const LEARNING_RATE: f32 = 0.3;
/// How many weights are kept. Each costs about two bytes to download.
const KEPT: usize = 12_000;

/// What is known of one feature.
#[derive(Default)]
struct Row {
    uses: f32,
    weights: [f32; Intent::ALL.len()],
    squared_gradients: [f32; Intent::ALL.len()],
    /// Of the weights after each of the later epochs. It is steadier than the last of them.
    mean: [f32; Intent::ALL.len()],
}

pub fn weights(train: &Split) -> io::Result<Vec<u8>> {
    let examples = corpus::read(train)?;
    let mut verdicts = Vec::new();
    for fold in 0..FOLDS {
        let (held_out, rest): (Vec<_>, Vec<_>) = examples.iter().partition(|it| it.fold == fold);
        let weights = fit(&rest);
        verdicts.extend(held_out.into_iter().map(|example| (example, judge(&weights, &example.windows))));
    }
    for language in LANGUAGES {
        for intent in Intent::ALL {
            let rate = |label: Option<Intent>| {
                let of_kind = verdicts.iter().filter(|(it, _)| it.intent == label && it.language == Some(language));
                100.0 * of_kind.clone().filter(|(_, found)| *found == Some(intent)).count() as f32
                    / of_kind.count() as f32
            };
            let (found, false_alarms) = (rate(Some(intent)), rate(None));
            println!("{intent:?} in {language}, cross-validated: {found:.1}% found, {false_alarms:.1}% of plain lines");
        }
    }
    Ok(fit(&examples.iter().collect::<Vec<_>>()).encode())
}

fn fit(examples: &[&Example]) -> Table {
    let mut rows = BTreeMap::<u32, Row>::new();
    for window in examples.iter().filter_map(|example| example.windows.first()) {
        window.features.iter().for_each(|&feature| rows.entry(feature).or_default().uses += 1.0);
    }
    // A feature of one message alone would only memorise it.
    rows.retain(|_, row| row.uses > 1.0);
    let mut steps = 1..;
    for epoch in 0..EPOCHS {
        for (example, step) in examples.iter().zip(&mut steps) {
            learn(&mut rows, example, scramble(step));
        }
        for row in rows.values_mut().filter(|_| epoch >= EPOCHS - AVERAGED) {
            row.mean.iter_mut().zip(row.weights).for_each(|(mean, weight)| *mean += weight / AVERAGED as f32);
        }
    }

    let entries = rows.iter().flat_map(|(&key, row)| Intent::ALL.map(|it| (key, it, row.mean[it as usize])));
    let mut ranked: Vec<_> = entries.collect();
    // Of two equal weights, that of the commoner feature decides more messages.
    let usefulness = |&(key, _, weight): &(u32, Intent, f32)| weight.abs() * rows[&key].uses.powf(0.15);
    ranked.sort_by(|a, b| usefulness(b).total_cmp(&usefulness(a)));
    Table::new(ranked.into_iter().take(KEPT))
}

/// One AdaGrad step of softmax regression, against a score of zero for ordinary chat.
fn learn(rows: &mut BTreeMap<u32, Row>, example: &Example, mask: u64) {
    let Some(window) = example.windows.first() else { return };
    // Dropout: with half of its features hidden, the model cannot lean on one wording.
    let shown = || window.features.iter().filter(|&feature| mask >> (feature % 61) & 1 == 1);
    let scale = 2.0 * window.scale;
    let known: Vec<_> = shown().filter_map(|feature| rows.get(feature)).collect();
    let score = |intent: Intent| known.iter().map(|row| row.weights[intent as usize]).sum::<f32>();
    let odds = Intent::ALL.map(|intent| (scale * score(intent) + Intent::PRIOR).exp());
    let total = 1.0 + odds.iter().sum::<f32>();
    let error = |intent: Intent| odds[intent as usize] / total - f32::from(example.intent == Some(intent));
    let gradients = Intent::ALL.map(|intent| example.worth * scale * error(intent));
    for feature in shown() {
        let Some(row) = rows.get_mut(feature) else { continue };
        for ((weight, square), gradient) in row.weights.iter_mut().zip(&mut row.squared_gradients).zip(gradients) {
            *square += gradient * gradient;
            *weight -= LEARNING_RATE * gradient / (1.0 + *square).sqrt();
        }
    }
}

fn scramble(step: u64) -> u64 {
    let mixed = step.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed ^ mixed >> 29
}
