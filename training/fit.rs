//! Softmax regression by AdaGrad, against a score of zero for no label.

use snappy_brain::text::hash;
use snappy_brain::text::model::{MOST_LABELS, Model, Sample};
use std::collections::BTreeMap;

const LEARNING_RATE: f32 = 0.3;

type Scores = [f32; MOST_LABELS];

pub struct Task {
    pub labels: usize,
    pub epochs: usize,
    /// How many weights are kept. Each costs about two bytes to download.
    pub kept: usize,
}

pub struct Example {
    /// The label holds for at least one of these. No label holds for all of them.
    pub samples: Vec<Sample>,
    pub label: Option<usize>,
    /// The log-odds of each label before any feature is seen.
    pub prior: f32,
    /// How much it counts, where most count 1.
    pub worth: f32,
}

/// What is known of one feature.
#[derive(Clone, Default)]
struct Row {
    weights: Scores,
    squared_gradients: Scores,
    /// Of the weights after each of the later epochs. It is steadier than the last of them.
    mean: Scores,
    is_dropped: [bool; MOST_LABELS],
}

/// Lines are held out by their text, so that all that is made from one is held out with it.
pub fn fold_of(text: &str, folds: usize) -> usize {
    (hash(text) >> 40) as usize % folds
}

pub fn percent(verdicts: impl Iterator<Item = bool>) -> f32 {
    let (count, all) = verdicts.fold((0, 0), |(count, all), verdict| (count + usize::from(verdict), all + 1));
    100.0 * count as f32 / all as f32
}

/// A fixed stand-in for a random number.
pub fn scramble(seed: u64) -> u64 {
    let mixed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed ^ mixed >> 29
}

impl Task {
    pub fn fit(&self, mut examples: Vec<Example>) -> Model {
        let features = number_features(&mut examples);
        let mut rows = vec![Row::default(); features.len()];
        self.run(&mut rows, &examples);
        let kept = self.most_useful(&rows, &features);
        // The weights that stay learn again, to make up for those that went.
        rows.fill(Row { is_dropped: [true; MOST_LABELS], ..Row::default() });
        kept.iter().for_each(|&(row, label)| rows[row].is_dropped[label] = false);
        self.run(&mut rows, &examples);
        Model::new(
            &kept.iter().map(|&(row, label)| (features[row].0, label, rows[row].mean[label])).collect::<Vec<_>>(),
        )
    }

    fn run(&self, rows: &mut [Row], examples: &[Example]) {
        let mut order: Vec<_> = (0..examples.len()).collect();
        order.sort_by_key(|&at| scramble(at as u64));
        let (mut steps, averaged) = (1.., self.epochs * 2 / 3);
        for epoch in 0..self.epochs {
            for (&at, step) in order.iter().zip(&mut steps) {
                self.learn(rows, &examples[at], scramble(step));
            }
            for row in rows.iter_mut().filter(|_| epoch >= self.epochs - averaged) {
                row.mean.iter_mut().zip(row.weights).for_each(|(mean, weight)| *mean += weight / averaged as f32);
            }
        }
    }

    /// The row and label of each weight to keep. Of two equal ones, that of the commoner feature decides more messages.
    fn most_useful(&self, rows: &[Row], features: &[(u64, f32)]) -> Vec<(usize, usize)> {
        let mut ranked = Vec::new();
        for (at, (row, (_, uses))) in rows.iter().zip(features).enumerate() {
            ranked.extend((0..self.labels).map(|label| (row.mean[label].abs() * uses.powf(0.15), (at, label))));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(self.kept).map(|(_, place)| place).collect()
    }

    /// One step, on the sample that speaks most for the example's label, or for any label where it has none.
    fn learn(&self, rows: &mut [Row], example: &Example, mask: u64) {
        let strength = |sample: &&Sample| {
            let scores = sum(rows, sample.features.iter(), sample.scale);
            example
                .label
                .map_or_else(|| scores[..self.labels].iter().copied().fold(f32::MIN, f32::max), |at| scores[at])
        };
        let sample = match example.samples.as_slice() {
            [only] => Some(only),
            several => several.iter().max_by(|a, b| strength(a).total_cmp(&strength(b))),
        };
        let Some(sample) = sample else { return };
        // Dropout: with half of its features hidden, the model cannot lean on one wording.
        let shown = || sample.features.iter().filter(|&feature| mask >> (feature % 61) & 1 == 1);
        let scale = 2.0 * sample.scale;
        let odds = sum(rows, shown(), scale).map(|score| (score + example.prior).min(60.0).exp());
        let total = 1.0 + odds[..self.labels].iter().sum::<f32>();
        for (label, odds) in odds.iter().enumerate().take(self.labels) {
            let gradient = example.worth * scale * (odds / total - f32::from(example.label == Some(label)));
            for &feature in shown().filter(|_| gradient.abs() > 1e-3) {
                let row = &mut rows[feature as usize];
                if row.is_dropped[label] {
                    continue;
                }
                row.squared_gradients[label] += gradient * gradient;
                row.weights[label] -= LEARNING_RATE * gradient / (1.0 + row.squared_gradients[label]).sqrt();
            }
        }
    }
}

fn sum<'a>(rows: &[Row], features: impl Iterator<Item = &'a u64>, scale: f32) -> Scores {
    let mut scores = Scores::default();
    for &feature in features {
        scores.iter_mut().zip(rows[feature as usize].weights).for_each(|(score, weight)| *score += scale * weight);
    }
    scores
}

/// Replaces each key by its index in the result, which has the key and its number of uses.
fn number_features(examples: &mut [Example]) -> Vec<(u64, f32)> {
    let mut uses = BTreeMap::<u64, f32>::new();
    for key in examples.iter().flat_map(|example| &example.samples).flat_map(|sample| &sample.features) {
        *uses.entry(*key).or_default() += 1.0;
    }
    // A feature of one sample alone would only memorise it.
    let features: Vec<_> = uses.into_iter().filter(|&(_, uses)| uses > 1.0).collect();
    let index = |key: &u64| features.binary_search_by_key(key, |&(key, _)| key).ok().map(|at| at as u64);
    for sample in examples.iter_mut().flat_map(|example| &mut example.samples) {
        sample.features = sample.features.iter().filter_map(index).collect();
    }
    features
}
