//! The address of every screen. `screens::ROUTES` lists them.

use parlor_shared::{game::Document, protocol::RunId};

pub const HOME: &str = "/";
pub const HISTORY: &str = "/history";
pub const SETTINGS: &str = "/settings";
/// Stands for the present day in a leaderboard's address.
pub const TODAY: &str = "today";

pub fn game(game: &str) -> String {
    format!("/games/{game}")
}

/// One of a game's own screens.
pub fn game_page(name: &str, path: &str) -> String {
    format!("{}/{path}", game(name))
}

/// An address as it is sent to someone else.
pub fn in_full(address: &str) -> String {
    leptos::prelude::location().origin().unwrap_or_default() + address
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
    Start { game: String, mode: String, setup: Option<Document> },
    Race { game: String },
    Resume(RunId),
}

impl Intent {
    /// Reads what follows `/run/`, once the router has unescaped it.
    pub fn parse(path: &str) -> Option<Self> {
        let start = |game: &str, mode: &str, setup| Self::Start {
            game: game.into(),
            mode: mode.into(),
            setup,
        };
        Some(match *path.trim_matches('/').splitn(4, '/').collect::<Vec<_>>() {
            ["start", game, mode] => start(game, mode, None),
            ["start", game, mode, setup] => start(game, mode, Some(setup.parse().ok()?)),
            ["race", game] => Self::Race { game: game.into() },
            [id] => Self::Resume(RunId(id.parse().ok()?)),
            _ => return None,
        })
    }
}

pub fn start(game: &str, mode: &str) -> String {
    format!("/run/start/{game}/{mode}")
}

/// For a mode that takes the player's own board or rules.
pub fn start_with(game: &str, mode: &str, setup: &Document) -> String {
    format!("{}/{}", start(game, mode), js_sys::encode_uri_component(&setup.to_string()))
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
        let started = |setup| Some(Intent::Start { game: game.clone(), mode: mode.clone(), setup });
        assert_eq!(read(start(&game, &mode)), started(None));
        assert_eq!(read(start(&game, &mode) + "/[4]"), started(Some([4].into())));
        assert_eq!(read(run(RunId(7))), Some(Intent::Resume(RunId(7))));
        assert_eq!(Intent::parse("seven"), None);
    }
}
