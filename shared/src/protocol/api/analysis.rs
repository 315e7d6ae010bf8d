//! What the solver makes of a finished run.

use serde::{Deserialize, Serialize};

use crate::{
    flat::Ints,
    game::Outcome,
    protocol::model::{Player, RunId},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Analysis {
    /// The fewest moves that solve the deal; `None` in a game for points, or with no proof.
    pub needed: Option<u32>,
    /// One for each move, also if it was undone.
    pub moves: Vec<AnalysedMove>,
    /// For a run that was not won.
    pub way_out: Option<WayOut>,
    /// For a run on a daily that somebody has finished.
    pub day: Option<DayComparison>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AnalysedMove {
    pub seq: u32,
    /// The fewest moves still needed after it; `None` where there is no way or no proof.
    pub left: Option<u32>,
    /// The moves that it added to the result: 1 if it was undone, 0 if a restart cleared it, and
    /// `None` with no proof. A win's costs add up to its moves over par, unless it had extra help.
    pub cost: Option<u32>,
    /// It is proven that no way is left after it.
    pub is_lost: bool,
    /// It is the move that left no way.
    pub is_fatal: bool,
    pub is_undone: bool,
    /// The first move of a shortest way, if this one was not on any.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<u32>>"))]
    pub better: Option<Ints>,
    /// The run's clock after it.
    pub clock_ms: u64,
    /// A score, or thousandths of the work done.
    pub progress: u64,
    /// The length of the chain of two or more clears that it broke.
    pub broken_combo: Option<u32>,
}

/// A solution from the last position that had one, or a way to place all of the last tray.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WayOut {
    /// The action that it follows; 0 for the deal.
    pub after_seq: u32,
    /// Empty if it is proven that there was none.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<Vec<u32>>"))]
    pub moves: Vec<Ints>,
}

/// Where a result lies among the ranked results of its daily.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DayComparison {
    pub total: u32,
    /// How many of them are worse.
    pub beaten: u32,
    /// How many lie in each equal step from `best` to `worst`. The last also has those beyond.
    pub steps: Vec<u32>,
    /// The step that this result lies in; `None` if it earned no place.
    pub own_step: Option<u32>,
    /// Whether `best` and `worst` are times in milliseconds, and not scores.
    pub is_timed: bool,
    pub best: u64,
    pub worst: u64,
    /// `None` if they show their games to nobody, or if this is their run.
    pub winner: Option<Ghost>,
}

/// A run's progress, which gives no move away.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Ghost {
    pub player: Player,
    pub outcome: Outcome,
    pub track: Vec<Milestone>,
    /// Set if the viewer may also see its replay.
    pub replay: Option<RunId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Milestone {
    pub clock_ms: u64,
    pub progress: u64,
}
