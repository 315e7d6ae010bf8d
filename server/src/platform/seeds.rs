//! Where the seeds of deals come from.

use std::sync::Arc;

use parking_lot::Mutex;
use parlor_shared::dice::Seed;
use rand::{RngExt, SeedableRng, rngs::StdRng};

#[derive(Clone)]
pub struct Chance(Option<Arc<Mutex<StdRng>>>);

impl Chance {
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

    fn two_seeds(chance: &Chance) -> [Seed; 2] {
        [chance.seed(), chance.clone().seed()]
    }

    #[test]
    fn only_a_numbered_chance_repeats() {
        let [first, second] = two_seeds(&Chance::numbered(1));
        assert_ne!(first, second);
        assert_eq!(two_seeds(&Chance::numbered(1)), [first, second]);
        assert_ne!(Chance::numbered(2).seed(), first);
        assert_ne!(Chance::real().seed(), Chance::real().seed());
    }
}
