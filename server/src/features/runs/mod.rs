//! Runs as they are stored: a deal, a log and a result.

mod seat;
pub mod store;

use parlor_shared::run::Referee;

pub use self::seat::{AGAINST_A_REPLAY, LANES_IN_FIRST_GROUP, PRIVATE, Seat};
use self::store::StoredRun;
use crate::platform::{error::Result, node::Node};

/// Patches a run's deal with its stored log. Also returns the epoch that wrote last.
pub async fn restore(node: &Node, run: &StoredRun) -> Result<(Referee, u32)> {
    let (log, last_writer) = store::read_log(&node.db, run.info.id).await?;
    let mut referee = Referee::begin(node.game(&run.info.game)?, &run.deal)?;
    log.iter().try_for_each(|entry| referee.apply(entry))?;
    Ok((referee, last_writer))
}
