//! The model's weights, by feature. A feature that was never learned counts for nothing, so gibberish stays harmless.

use super::Intent;

/// Stored steps for each unit of log-odds.
const RESOLUTION: f32 = 4.0;

/// The part of a feature's hash that is kept. About one unknown feature in 300 is taken for a known one.
pub fn key(feature: u64) -> u32 {
    (feature >> 43) as u32
}

/// Keys in order, each with an intent in its three high bits and a signed weight in the other five.
pub struct Table(Vec<(u32, u8)>);

impl Table {
    pub fn new(weights: impl Iterator<Item = (u32, Intent, f32)>) -> Self {
        let steps = |weight: f32| (weight * RESOLUTION).round().clamp(-16.0, 15.0) as i8;
        let weights = weights.map(|(key, intent, weight)| (key, intent, steps(weight))).filter(|it| it.2 != 0);
        let mut entries: Vec<_> =
            weights.map(|(key, intent, steps)| (key, (intent as u8) << 5 | steps.cast_unsigned() & 31)).collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// Three bytes an entry: the step from the last key, little-endian, then the intent and weight.
    pub fn encode(&self) -> Vec<u8> {
        let mut last = 0;
        let entry = |&(key, packed): &(u32, u8)| {
            let [low, high, ..] = (key - std::mem::replace(&mut last, key)).to_le_bytes();
            [low, high, packed]
        };
        self.0.iter().flat_map(entry).collect()
    }

    pub fn decode(bytes: &[u8]) -> Self {
        let mut key = 0;
        let entry = |&[low, high, packed]: &[u8; 3]| {
            key += u32::from(u16::from_le_bytes([low, high]));
            (key, packed)
        };
        Self(bytes.as_chunks().0.iter().map(entry).collect())
    }

    /// The features' total weight for each of [`Intent::ALL`].
    pub(super) fn sums(&self, features: &[u32]) -> [f32; Intent::ALL.len()] {
        let mut sums = [0.0; Intent::ALL.len()];
        for &feature in features {
            let from = self.0.iter().skip(self.0.partition_point(|&(key, _)| key < feature));
            for &(_, packed) in from.take_while(|&&(key, _)| key == feature) {
                if let Some(sum) = sums.get_mut(usize::from(packed >> 5)) {
                    *sum += f32::from((packed << 3).cast_signed() >> 3) / RESOLUTION;
                }
            }
        }
        sums
    }
}
