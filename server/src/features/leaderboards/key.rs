//! The name of one leaderboard.

use parlor_shared::protocol::BoardName;

use crate::platform::{population::League, pubsub::Topic};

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

/// Says only that the ranking has changed.
pub fn ranking_topic(key: &BoardKey) -> Topic<()> {
    Topic::new(format!("ranking:{key}"))
}
