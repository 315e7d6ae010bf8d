//! The JSON bodies of `/api/v1`.

use serde::{Deserialize, Serialize};

use super::{Me, Problem, RunId, RunInfo, RunResult, Standing};
use crate::{
    day::{Day, Timestamp},
    game::Document,
    run::Outcome,
};

/// The body of every response that is not a success.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ErrorBody {
    pub error: Problem,
}

/// `POST /guests` makes one for a script; `POST /bots` makes many for the load tester.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guest {
    pub me: Me,
    /// Sent as `Authorization: Bearer <token>`. The server keeps only its hash.
    pub token: String,
}

/// The most bots that one `POST /bots` makes.
pub const MAX_BOTS_PER_REQUEST: u32 = 500;

/// The request of `POST /bots`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotOrder {
    pub count: u32,
}

/// The request of `PATCH /me`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rename {
    pub name: String,
}

/// `GET /dailies`: today's, as they stand for the player. It holds nothing of the deals.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dailies {
    pub day: Day,
    pub now: Timestamp,
    pub next_at: Timestamp,
    pub games: Vec<Daily>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Daily {
    pub game: String,
    pub attempt: Attempt,
    /// How many players are on the day's leaderboard; `None` if it cannot be reached.
    pub finishers: Option<u64>,
    pub rank: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Attempt {
    Unused,
    Running {
        run: RunId,
    },
    Finished {
        run: RunId,
        outcome: Outcome,
    },
    /// Traded for a look at another player's board.
    GivenUp,
    #[serde(other)]
    Other,
}

/// `GET /me/runs?before=&limit=`: finished runs, newest first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunPage {
    pub runs: Vec<FinishedRun>,
    /// Pass as `before` for the next page.
    pub next: Option<RunId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FinishedRun {
    pub run: RunInfo,
    pub result: RunResult,
}

/// `GET /me/games/{game}`: where the player stands in one game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The balance, which all games share.
    pub coins: u64,
    /// The personal best in each mode that has one.
    pub bests: Vec<Best>,
    /// Unfinished runs, newest first.
    pub open: Vec<RunInfo>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Best {
    pub mode: String,
    pub outcome: Outcome,
}

/// `GET /leaderboards/{game}/{board}?offset=&limit=`, where `board` is a day or a mode's name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leaderboard {
    pub total: u64,
    pub rows: Vec<Standing>,
    /// The player's own row and two on each side; empty if they are not on it.
    pub neighbours: Vec<Standing>,
}

/// The request of `POST /solve`: a player's own board, as `start` would take it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Puzzle {
    pub game: String,
    pub mode: String,
    pub setup: Document,
}

/// The answer of `POST /solve`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solution {
    /// `None` if the solver ran out of budget.
    pub solvable: Option<bool>,
    /// Whether the moves are proven shortest.
    pub optimal: bool,
    /// The game's moves in flat form.
    pub moves: Vec<crate::flat::Ints>,
}
