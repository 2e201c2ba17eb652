//! Fits the weights that tell whether a message asks "am I talking to a bot?".

mod corpus;

use crate::robot::Split;
use corpus::Example;
use snappy_brain::screen::bot_question::features::BUCKETS;
use snappy_brain::text::hash;

const FOLDS: usize = 5;
const EPOCHS: usize = 20;
const LEARNING_RATE: f32 = 0.08;
/// Pulls each weight towards zero whenever it is used. Zeros cost almost nothing to download.
const SHRINKAGE: f32 = 0.002;
/// Stored steps for each unit of log-odds.
const RESOLUTION: f32 = 10.0;
/// A missed question is worse than a needless disclosure.
const COST_OF_A_MISS: f32 = 2.0;

pub fn weights(train: &Split) -> Vec<u8> {
    let mut examples = corpus::public(train);
    examples.extend(corpus::own());
    examples.sort_by_key(|example| example.order);

    let mut verdicts = Vec::new();
    for fold in 0..FOLDS {
        let (held_out, rest): (Vec<_>, Vec<_>) = examples.iter().partition(|example| example.group % FOLDS == fold);
        let weights = fit(&rest);
        verdicts.extend(held_out.into_iter().map(|example| (example, fires(&weights, example))));
    }
    for (name, own) in [("R-U-A-Robot train", false), ("own text", true)] {
        let rate = |asks: bool| {
            let of_kind = verdicts.iter().filter(|(example, _)| example.own == own && example.asks == asks);
            100.0 * of_kind.clone().filter(|(_, fired)| *fired).count() as f32 / of_kind.count() as f32
        };
        println!("{name}, cross-validated: {:.1}% of questions, {:.1}% of others", rate(true), rate(false));
    }

    fit(&examples.iter().collect::<Vec<_>>()).iter().map(|&weight| (weight as i8).cast_unsigned()).collect()
}

/// Logistic regression by AdaGrad, in whole stored steps. A message scores what its best mention scores.
fn fit(examples: &[&Example]) -> Vec<f32> {
    let mut weights = vec![0.0f32; BUCKETS];
    let mut squares = vec![0.1f32; BUCKETS];
    for (step, example) in examples.iter().cycle().take(EPOCHS * examples.len()).enumerate() {
        let Some((mention, _)) = best_mention(&weights, example) else { continue };
        // Dropout: with half of its features hidden, the model cannot lean on one wording.
        let mask = hash(&step.to_string()) ^ example.order;
        let mention: Vec<_> = mention.iter().copied().filter(|bucket| mask >> (bucket % 64) & 1 == 1).collect();
        let score = 2.0 * mention.iter().map(|&bucket| weights[bucket]).sum::<f32>();
        let chance = 1.0 / (1.0 + (-score).exp());
        let gradient = if example.asks { (chance - 1.0) * COST_OF_A_MISS } else { chance };
        for bucket in mention {
            squares[bucket] += gradient * gradient;
            let rate = LEARNING_RATE / squares[bucket].sqrt();
            let moved = weights[bucket] - rate * gradient;
            weights[bucket] = moved.signum() * (moved.abs() - rate * SHRINKAGE).max(0.0);
        }
    }
    weights.iter().map(|weight| (weight * RESOLUTION).round()).collect()
}

fn best_mention<'a>(weights: &[f32], example: &'a Example) -> Option<(&'a [usize], f32)> {
    let scored =
        example.mentions.iter().map(|mention| (&mention[..], mention.iter().map(|&at| weights[at]).sum::<f32>()));
    scored.max_by(|a, b| a.1.total_cmp(&b.1))
}

fn fires(weights: &[f32], example: &Example) -> bool {
    best_mention(weights, example).is_some_and(|(_, score)| score > 0.0)
}
