//! Goes through a finished run with the solver, move by move.

mod scoring;
mod sorting;

use crate::{
    flat::Malformed,
    game::Situation,
    protocol::api::{AnalysedMove, Analysis},
    run::{Entry, Run},
};

/// `run` is as it was dealt. No search begins once `has_time` says no, which leaves the rest unproven.
pub fn analyse(
    run: Run,
    log: &[Entry],
    has_time: &dyn Fn() -> bool,
) -> Result<Analysis, Malformed> {
    match run.board().situation() {
        Situation::Sorting { .. } => sorting::analyse(run, log, has_time),
        Situation::Scoring { .. } => scoring::analyse(run, log),
    }
}

/// What is known without the solver of the move that `run` has just taken.
fn last_move(run: &Run) -> AnalysedMove {
    let tally = run.tally();
    AnalysedMove {
        seq: tally.seq,
        clock_ms: tally.clock_ms(tally.time_ms),
        progress: run.board().progress(),
        ..AnalysedMove::default()
    }
}
