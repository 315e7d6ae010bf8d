//! Leagues keep the load tester's bots apart from people.

use serde::{Deserialize, Serialize};

/// Part of every seed and every key: bots use the same code and tables as people, but never
/// their deals, heats or leaderboards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum League {
    People,
    Bots,
}

impl League {
    pub fn name(self) -> &'static str {
        match self {
            Self::People => "people",
            Self::Bots => "bots",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::People, Self::Bots].into_iter().find(|league| league.name() == name)
    }
}

/// One ranking: a day's daily, or a mode of all time.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoardKey {
    pub league: League,
    pub game: String,
    /// A day or a mode's name.
    pub board: String,
}

impl std::fmt::Display for BoardKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}/{}", self.league.name(), self.game, self.board)
    }
}
