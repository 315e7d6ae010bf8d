//! The name of one leaderboard.

use parlor_shared::{
    day::Day,
    protocol::{ErrorCode, LeaderboardName, PlayerId},
};

use crate::platform::{
    error::{Error, Result},
    population::Population,
    pubsub::Topic,
};

/// One ranking.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LeaderboardKey {
    pub population: Population,
    pub game: String,
    /// A [`LeaderboardName`], written out.
    pub name: String,
}

impl LeaderboardKey {
    pub fn parsed_name(&self) -> LeaderboardName {
        LeaderboardName::parse(&self.name)
    }

    /// Another board of the same game.
    pub fn renamed(&self, name: &LeaderboardName) -> Self {
        Self { name: name.to_string(), ..self.clone() }
    }
}

impl std::fmt::Display for LeaderboardKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}/{}", self.population.name(), self.game, self.name)
    }
}

/// Names the players whose rows have changed.
pub fn ranking_topic(key: &LeaderboardKey) -> Topic<Vec<PlayerId>> {
    Topic::new(format!("ranking:{key}"))
}

/// A name as a client gives it, in which `today` can stand for the date.
pub fn read_name(given: &str, today: Day) -> Result<LeaderboardName> {
    if let Some(kind) = given.strip_suffix("today") {
        return Ok(LeaderboardName::parse(&format!("{kind}{today}")));
    }
    let name = LeaderboardName::parse(given);
    if matches!(name, LeaderboardName::Week(_)) && name.to_string() != given {
        let why = format!("a week is named by its Monday, so that one is {name}");
        return Err(Error::denied(ErrorCode::BadRequest, why));
    }
    Ok(name)
}
