//! A run for points: where its combos broke, and whether its last tray could have been placed.

use super::last_move;
use crate::{
    flat::Malformed,
    game::{Advice, Ending, Situation},
    protocol::api::{AnalysedMove, Analysis, WayOut},
    run::{Diff, Entry, Run},
};

const SHORTEST_COMBO: u32 = 2;

pub(super) fn analyse(mut run: Run, log: &[Entry]) -> Result<Analysis, Malformed> {
    let mut moves = Vec::<AnalysedMove>::new();
    // Each tray's first position. An undo can lead back to the tray before.
    let mut trays = vec![(0, run.board().boxed())];
    for entry in log {
        let (combo_before, _) = combo_and_tray(&run)?;
        run.apply(&entry.diff, entry.time_ms)?;
        let (combo, tray) = combo_and_tray(&run)?;
        trays.truncate(tray + 1);
        if trays.len() == tray {
            trays.push((entry.seq, run.board().boxed()));
        }
        match entry.diff {
            Diff::Move(_) => {
                let is_broken = combo == 0 && combo_before >= SHORTEST_COMBO;
                let broken_combo = is_broken.then_some(combo_before);
                moves.push(AnalysedMove { broken_combo, ..last_move(&run) });
            }
            Diff::Undo => {
                if let Some(undone) = moves.iter_mut().rfind(|it| !it.is_undone) {
                    undone.is_undone = true;
                }
            }
            _ => {}
        }
    }
    let last_tray = trays.pop().filter(|_| run.tally().ending != Some(Ending::Won));
    let way_out = last_tray.and_then(|(after_seq, board)| match board.solve() {
        Advice::Line { moves, .. } => Some(WayOut { after_seq, moves }),
        Advice::Lost => Some(WayOut { after_seq, moves: Vec::new() }),
        Advice::Unknown => None,
    });
    Ok(Analysis { needed: None, moves, way_out, day: None })
}

fn combo_and_tray(run: &Run) -> Result<(u32, usize), Malformed> {
    match run.board().situation() {
        Situation::Scoring { combo, tray } => Ok((combo, tray as usize)),
        Situation::Sorting { .. } => Err(Malformed),
    }
}
