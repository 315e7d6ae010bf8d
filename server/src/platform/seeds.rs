//! Where the seeds of deals come from.

use std::sync::Arc;

use parking_lot::Mutex;
use parlor_shared::rng::Seed;
use rand::{RngExt, SeedableRng, rngs::StdRng};

#[derive(Clone)]
pub struct SeedSource(Option<Arc<Mutex<StdRng>>>);

impl SeedSource {
    pub const fn real() -> Self {
        Self(None)
    }

    /// The same seeds for the same number, which anyone can guess: for tests that must repeat.
    pub fn numbered(number: u64) -> Self {
        Self(Some(Arc::new(Mutex::new(StdRng::seed_from_u64(number)))))
    }

    pub(crate) fn seed(&self) -> Seed {
        Seed(self.0.as_ref().map_or_else(rand::random, |numbered| numbered.lock().random()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn two_seeds(seeds: &SeedSource) -> [Seed; 2] {
        [seeds.seed(), seeds.clone().seed()]
    }

    #[test]
    fn only_numbered_seeds_repeat() {
        let [first, second] = two_seeds(&SeedSource::numbered(1));
        assert_ne!(first, second);
        assert_eq!(two_seeds(&SeedSource::numbered(1)), [first, second]);
        assert_ne!(SeedSource::numbered(2).seed(), first);
        assert_ne!(SeedSource::real().seed(), SeedSource::real().seed());
    }
}
