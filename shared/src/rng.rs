//! Randomness for dealing. The generator is named and the sampling is ours, because `rand` does
//! not promise the same values across releases and a seed must always give the same deal.

use chacha20::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use serde::{Deserialize, Serialize};

/// What a deal is made from. Those that the server makes never leave it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Seed(pub [u8; 32]);

impl Seed {
    /// A guessable seed, for tests and for deals that are public anyway.
    pub fn numbered(number: u64) -> Self {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&number.to_le_bytes());
        Self(bytes)
    }
}

pub struct SeededRng(ChaCha8Rng);

impl SeededRng {
    pub fn new(seed: Seed) -> Self {
        Self::for_stream(seed, 0)
    }

    /// One of a seed's independent streams, so that an endless deal can be read at any point.
    pub fn for_stream(seed: Seed, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::from_seed(seed.0);
        generator.set_stream(stream);
        Self(generator)
    }

    /// A number in `0..bound`. The bias is below `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// An index into `weights`, chosen in proportion to them. Their sum must be positive.
    pub fn weighted(&mut self, weights: &[u16]) -> usize {
        let roll = self.below(weights.iter().copied().map(usize::from).sum());
        let mut reached = 0;
        let chosen = weights.iter().position(|&weight| {
            reached += usize::from(weight);
            roll < reached
        });
        chosen.unwrap_or(0)
    }
}
