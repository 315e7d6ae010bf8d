//! What the journal tells the log, with the ids that `parlor admin` takes.

use std::time::Duration;

use parlor_shared::protocol::{RunKind, RunResult};

use super::Queued;
use crate::features::play::open_run::OpenRun;

const STALL: Duration = Duration::from_secs(1);
const RUNS_NAMED: usize = 10;

pub fn result(finished: &OpenRun, result: &RunResult) {
    let run = finished.info.id.0;
    let player = finished.player.0;
    let game = &*finished.info.game;
    let moves = result.outcome.moves;
    let clock_ms = result.outcome.clock_ms;
    if let Some(board) = result.leaderboard.as_deref() {
        tracing::info!(run, player, game, board, moves, clock_ms, "ranked result");
    } else if result.review.is_some() {
        tracing::info!(run, player, game, moves, clock_ms, "result held as too fast");
    } else if finished.info.kind == RunKind::Daily {
        let ending = result.outcome.ending;
        tracing::info!(run, player, game, moves, ?ending, "daily ended without a rank");
    } else {
        tracing::debug!(run, player, "run finished");
    }
}

/// A batch begins with the run that has waited longest.
pub fn if_stalled(saved: &[Queued]) {
    if let Some(waited) = saved.first().map(|it| it.since.elapsed()).filter(|&it| it > STALL) {
        let waited_ms = waited.as_millis() as u64;
        tracing::warn!(waited_ms, count = saved.len(), runs = ?first_ids(saved), "saving stalled");
    }
}

pub fn first_ids(batch: &[Queued]) -> Vec<i64> {
    batch.iter().take(RUNS_NAMED).map(|queued| queued.run.info.id.0).collect()
}
