//! Runs as they are stored: a deal, a log and a result.

mod seat;
pub mod store;

use parlor_shared::{
    protocol::{
        Player,
        api::{Ghost, Milestone},
    },
    run::{Entry, Referee, Run},
};

pub use self::seat::{AGAINST_A_REPLAY, LANES_IN_FIRST_GROUP, PRIVATE, Seat};
use self::store::StoredRun;
use crate::platform::{
    error::{Error, Result},
    node::Node,
};

/// Patches a run's deal with its stored log. Also returns the epoch that wrote last.
pub async fn restore(node: &Node, run: &StoredRun) -> Result<(Referee, u32)> {
    let (log, last_writer) = store::read_log(&node.db, run.info.id).await?;
    let mut referee = Referee::begin(node.game(&run.info.game)?, &run.deal)?;
    log.iter().try_for_each(|entry| referee.apply(entry))?;
    Ok((referee, last_writer))
}

/// Its clock and its progress after each action.
pub fn track(node: &Node, stored: &StoredRun, log: &[Entry]) -> Result<Vec<Milestone>> {
    let mut played = Run::begin(node.game(&stored.info.game)?, &stored.deal)?;
    let mut track = Vec::new();
    for entry in log {
        played.apply(&entry.diff, entry.time_ms)?;
        let clock_ms = played.tally().clock_ms(entry.time_ms);
        track.push(Milestone { clock_ms, progress: played.board().progress() });
    }
    Ok(track)
}

/// A finished run as a graph shows it, with no link to its replay.
pub async fn ghost(node: &Node, stored: &StoredRun, player: Player) -> Result<Ghost> {
    const MOST_MILESTONES: usize = 200;
    let outcome = stored.result.as_ref().ok_or_else(|| Error::not_found("result"))?.outcome;
    let (log, _) = store::read_log(&node.db, stored.info.id).await?;
    let track = track(node, stored, &log)?;
    let parts = track.chunks(track.len().div_ceil(MOST_MILESTONES).max(1));
    let track = parts.filter_map(<[_]>::last).copied().collect();
    Ok(Ghost { player, outcome, track, replay: None })
}
