//! Leagues keep the load tester's bots apart from people.

use parlor_shared::protocol::BoardName;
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

/// One ranking.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoardKey {
    pub league: League,
    pub game: String,
    /// A [`BoardName`], written out.
    pub board: String,
}

impl BoardKey {
    pub fn name(&self) -> BoardName {
        BoardName::parse(&self.board)
    }

    /// Another board of the same game.
    pub fn renamed(&self, name: &BoardName) -> Self {
        Self { board: name.to_string(), ..self.clone() }
    }
}

impl std::fmt::Display for BoardKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}/{}", self.league.name(), self.game, self.board)
    }
}
