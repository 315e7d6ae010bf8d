//! The address of every screen. `screens::App` routes them.

use parlor_shared::protocol::RunId;

pub const HOME: &str = "/";
pub const HISTORY: &str = "/history";
/// Stands for the present day in a leaderboard's address.
pub const TODAY: &str = "today";

pub fn game(game: &str) -> String {
    format!("/games/{game}")
}

pub fn leaderboard(game: &str, board: &str) -> String {
    format!("/leaderboard/{game}/{board}")
}

pub fn watch(code: &str) -> String {
    format!("/watch/{code}")
}

/// What an address under `/run/` asks for. A new run's address is replaced by its id's, so that
/// a reload never starts another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intent {
    Start { game: String, mode: String },
    Race { game: String },
    Resume(RunId),
}

impl Intent {
    /// Reads what follows `/run/`.
    pub fn parse(path: &str) -> Option<Self> {
        Some(match *path.trim_matches('/').split('/').collect::<Vec<_>>() {
            ["start", game, mode] => Self::Start { game: game.into(), mode: mode.into() },
            ["race", game] => Self::Race { game: game.into() },
            [id] => Self::Resume(RunId(id.parse().ok()?)),
            _ => return None,
        })
    }
}

pub fn start(game: &str, mode: &str) -> String {
    format!("/run/start/{game}/{mode}")
}

pub fn race(game: &str) -> String {
    format!("/run/race/{game}")
}

pub fn run(id: RunId) -> String {
    format!("/run/{id}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_address_reads_back_as_its_intent() {
        let read = |address: String| Intent::parse(address.strip_prefix("/run/").unwrap());
        let (game, mode) = ("pour".to_owned(), "easy".to_owned());
        assert_eq!(read(race(&game)), Some(Intent::Race { game: game.clone() }));
        assert_eq!(read(start(&game, &mode)), Some(Intent::Start { game, mode }));
        assert_eq!(read(run(RunId(7))), Some(Intent::Resume(RunId(7))));
        assert_eq!(Intent::parse("seven"), None);
    }
}
