//! The linear model: a sparse table of weights by feature and label. `training/` fits it.
//!
//! A feature that was never learned counts for nothing, so gibberish stays harmless.

/// A label has four bits.
pub const MOST_LABELS: usize = 16;

/// The sizes that a weight can have, in log-odds. With its sign, a weight has four bits too.
const SIZES: [f32; 8] = [0.25, 0.45, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0];

/// The bits of a feature's hash that are kept. About one unknown feature in 200 is taken for a known one.
const KEY_BITS: u32 = 21;

/// A piece of text as the model sees it.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Keys in order, each once.
    pub features: Vec<u64>,
    /// What each counts for, so that a long text does not score by its length.
    pub scale: f32,
}

impl Sample {
    /// A feature is three numbers, such as a kind and the hashes of two words.
    pub fn new(features: &[[u64; 3]], scale: f32) -> Self {
        let mix = |sum: u64, part: &u64| (sum.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut features: Vec<_> = features.iter().map(|parts| parts.iter().fold(0, mix) >> (64 - KEY_BITS)).collect();
        features.sort_unstable();
        features.dedup();
        Self { features, scale }
    }
}

/// Keys in order, each with a byte that holds a label, a sign and an index into [`SIZES`].
pub struct Model(Vec<(u64, u8)>);

impl Model {
    /// From a key, a label and a weight each.
    pub fn new(weights: &[(u64, usize, f32)]) -> Self {
        let pack = |&(key, label, weight): &(u64, usize, f32)| {
            let size = SIZES.iter().zip(SIZES.iter().skip(1)).filter(|(low, high)| *low + *high < 2.0 * weight.abs());
            (key, (label as u8) << 4 | u8::from(weight < 0.0) << 3 | size.count() as u8)
        };
        let mut entries: Vec<_> = weights.iter().map(pack).collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// Three columns, which compress better apart: the low and high bytes of the step from the last key, then the rest.
    pub fn encode(&self) -> Vec<u8> {
        let mut last = 0;
        let steps: Vec<_> = self.0.iter().map(|&(key, _)| key - std::mem::replace(&mut last, key)).collect();
        let column = |shift: u32| steps.iter().map(move |step| (step >> shift) as u8);
        column(0).chain(column(8)).chain(self.0.iter().map(|&(_, packed)| packed)).collect()
    }

    pub fn decode(bytes: &[u8]) -> Self {
        let column = |index: usize| bytes.iter().skip(index * bytes.len() / 3).copied();
        let mut key = 0;
        let entry = |((low, high), packed)| {
            key += u64::from(u16::from_le_bytes([low, high]));
            (key, packed)
        };
        Self(column(0).zip(column(1)).zip(column(2)).map(entry).collect())
    }

    /// The log-odds of each label against none.
    pub fn scores(&self, sample: &Sample) -> [f32; MOST_LABELS] {
        let mut scores = [0.0; MOST_LABELS];
        for &feature in &sample.features {
            let from = self.0.get(self.0.partition_point(|&(key, _)| key < feature)..).unwrap_or_default();
            for &(_, packed) in from.iter().take_while(|&&(key, _)| key == feature) {
                let (label, size) = (usize::from(packed >> 4), usize::from(packed & 7));
                if let (Some(score), Some(size)) = (scores.get_mut(label), SIZES.get(size)) {
                    *score += sample.scale * if packed & 8 == 0 { *size } else { -size };
                }
            }
        }
        scores
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_survive_their_encoding() {
        let model = Model::decode(&Model::new(&[(700, 2, -1.1), (5, 0, 9.0), (700, 15, 0.2)]).encode());
        let scores = model.scores(&Sample { features: vec![5, 6, 700], scale: 0.5 });
        assert_eq!([scores[0], scores[1], scores[2], scores[15]], [2.0, 0.0, -0.5, 0.125]);
    }
}
