//! Keeps the load tester's bots apart from people. SQL calls a population a `league`.

use serde::{Deserialize, Serialize};

use crate::platform::error::{Error, Result};

/// Part of every seed and every key: bots use the same code and tables as people, but never
/// their deals, heats or leaderboards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Population {
    People,
    Bots,
}

impl Population {
    pub fn name(self) -> &'static str {
        match self {
            Self::People => "people",
            Self::Bots => "bots",
        }
    }

    pub fn read(name: &str) -> Result<Self> {
        let found =
            [Self::People, Self::Bots].into_iter().find(|population| population.name() == name);
        found.ok_or_else(|| Error::unreadable("league", name))
    }
}
