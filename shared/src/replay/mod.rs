//! A finished run without its deal's secret: enough to watch it again, and to check it.

pub mod file;

use serde::{Deserialize, Serialize};

use crate::{
    flat::{Flat, Ints, Malformed},
    game::{AnyGame, Deal, Document, Terms},
    protocol::{Player, RunInfo, RunResult},
    run::{Diff, Entry, Run},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Replay {
    pub run: RunInfo,
    pub player: Player,
    pub terms: Terms,
    /// The starting board.
    pub board: Document,
    pub steps: Vec<Step>,
    pub result: RunResult,
}

/// One action of a replay. The first has `seq` 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Step {
    pub time_ms: u64,
    #[cfg_attr(feature = "schema", schemars(with = "Vec<u32>"))]
    pub action: Ints,
    #[cfg_attr(feature = "schema", schemars(with = "Vec<u32>"))]
    pub diff: Ints,
}

/// A run for a leaderboard, with what a moderator needs to judge it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RunCase {
    pub player: Player,
    pub run: RunInfo,
    pub result: RunResult,
    /// How many players have reported it.
    pub reports: u32,
    /// When each action was taken, from the run's start.
    pub times_ms: Vec<u64>,
    /// `None` for a moderator who can still rank on its daily.
    pub replay: Option<Replay>,
}

impl From<&Entry> for Step {
    fn from(entry: &Entry) -> Self {
        Self { time_ms: entry.time_ms, action: entry.action.to_ints(), diff: entry.diff.to_ints() }
    }
}

impl Step {
    /// Patches the run with this step's diff, which it returns. It consults no rule.
    pub fn apply_to(&self, run: &mut Run) -> Result<Diff, Malformed> {
        let diff = Diff::from_ints(&self.diff)?;
        run.apply(&diff, self.time_ms).map(|()| diff)
    }
}

impl Replay {
    /// The run as it stood after `steps` actions.
    pub fn run_after(&self, game: &dyn AnyGame, steps: usize) -> Result<Run, Malformed> {
        let mut run = begin(game, self.terms, self.board.clone())?;
        self.steps.iter().take(steps).try_for_each(|step| step.apply_to(&mut run).map(drop))?;
        Ok(run)
    }
}

fn begin(game: &dyn AnyGame, terms: Terms, board: Document) -> Result<Run, Malformed> {
    let rules_version = game.rules_version();
    Run::begin(game, &Deal { rules_version, terms, board, secret: Document::Null })
}
