//! The address of every screen. `screens::ROUTES` lists them.

mod people;

use leptos::prelude::untrack;
use parlor_shared::{day::Day, game::Document, protocol::RunId};

pub use self::people::{
    ACCOUNT, ARCHIVE, CLUBS, FRIENDS, PROFILE, RACES, RECOVER, TOURNAMENT, WALL, after_recovery,
    big_screen, club, club_code, code_in, friend, heat, in_race, is_same_code, join_club, lobby,
    player, race_code, recover_then, replay, runs_of, watch, watch_player,
};
use crate::platform::{navigation, site};

pub const ADMIN: &str = "/admin";
pub const JOIN: &str = "/join";
pub const PRIVACY: &str = "/privacy";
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

/// The present address, with its query.
pub fn here() -> String {
    let location = leptos::prelude::location();
    location.pathname().unwrap_or_default() + &location.search().unwrap_or_default()
}

/// The code after the `#` of the present address. Whatever reads it runs again when that changes.
pub fn fragment_code() -> Option<String> {
    navigation::path();
    code_in(&leptos::prelude::location().hash().ok()?)
}

/// A value in the present address's query.
pub fn query(name: &str) -> Option<String> {
    let query = leptos::prelude::location().search().ok()?;
    let value = query.split(['?', '&']).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    js_sys::decode_uri_component(value?).ok().map(String::from)
}

/// An address as it is sent to someone else.
pub fn in_full(address: &str) -> String {
    match untrack(site::get).public_url {
        Some(public_url) => public_url + address,
        None => on_this_origin(address),
    }
}

/// An address that this browser's cookie is sent to, whatever follows its slash.
pub fn on_this_origin(address: &str) -> String {
    leptos::prelude::location().origin().unwrap_or_default() + address
}

pub fn leaderboard(game: &str, name: &str) -> String {
    format!("/leaderboard/{game}/{name}")
}

/// What an address under `/run/` asks for. A new run's address is replaced by its id's, so that
/// a reload never starts another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intent {
    Start {
        game: String,
        mode: String,
        setup: Option<Document>,
    },
    Race {
        game: String,
    },
    Practice {
        game: String,
        day: Day,
    },
    /// A lane in a private race.
    Enter {
        game: String,
        code: String,
    },
    /// A race against a replay. `code` is its player's watch code.
    Ghost {
        game: String,
        run: RunId,
        code: Option<String>,
    },
    /// A race against the result that a link dares the player to beat.
    Challenge {
        game: String,
        code: String,
    },
    Try(Position),
    Resume(RunId),
}

/// A finished run after `seq` actions. `code` is as for its replay.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Position {
    pub run: RunId,
    pub seq: u32,
    pub code: Option<String>,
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
            ["practice", game, day] => Self::Practice { game: game.into(), day: day.parse().ok()? },
            ["enter", game, code] => Self::Enter { game: game.into(), code: code.into() },
            ["ghost", game, run, ref code @ ..] => Self::Ghost {
                game: game.into(),
                run: RunId(run.parse().ok()?),
                code: code.first().map(|&code| code.into()),
            },
            ["beat", game, code] => Self::Challenge { game: game.into(), code: code.into() },
            ["try", run, seq, ref code @ ..] => Self::Try(Position {
                run: RunId(run.parse().ok()?),
                seq: seq.parse().ok()?,
                code: code.first().map(|&code| code.into()),
            }),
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

pub fn practice(game: &str, day: Day) -> String {
    format!("/run/practice/{game}/{day}")
}

pub fn enter(game: &str, code: &str) -> String {
    format!("{}/run/enter/{game}/{code}", lobby(code))
}

pub fn ghost(game: &str, run: RunId, code: Option<&str>) -> String {
    format!("/run/ghost/{game}/{run}/{}", code.unwrap_or_default())
}

/// The link that dares someone to beat a result.
pub fn challenge(code: &str) -> String {
    format!("/beat/{code}")
}

pub fn take_challenge(game: &str, code: &str) -> String {
    format!("/run/beat/{game}/{code}")
}

pub fn try_from(Position { run, seq, code }: &Position) -> String {
    format!("/run/try/{run}/{seq}/{}", code.as_deref().unwrap_or_default())
}

/// `code` is as for the run's replay.
pub fn analysis(run: RunId, code: Option<&str>) -> String {
    format!("/analysis/{run}{}", code.map(|code| format!("?code={code}")).unwrap_or_default())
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
        let game = "pour".to_owned();
        let mode = "easy".to_owned();
        assert_eq!(read(race(&game)), Some(Intent::Race { game: game.clone() }));
        let started = |setup| Some(Intent::Start { game: game.clone(), mode: mode.clone(), setup });
        assert_eq!(read(start(&game, &mode)), started(None));
        assert_eq!(read(start(&game, &mode) + "/[4]"), started(Some([4].into())));
        assert_eq!(read(run(RunId(7))), Some(Intent::Resume(RunId(7))));
        let ghost_of = |code: Option<&str>| {
            Some(Intent::Ghost { game: game.clone(), run: RunId(7), code: code.map(Into::into) })
        };
        for code in [None, Some("a1")] {
            assert_eq!(read(ghost(&game, RunId(7), code)), ghost_of(code));
            let position = Position { run: RunId(7), seq: 3, code: code.map(Into::into) };
            assert_eq!(read(try_from(&position)), Some(Intent::Try(position)));
        }
        assert_eq!(Intent::parse("seven"), None);
    }
}
