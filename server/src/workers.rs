//! Runs dealers and solvers off the async threads.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_shared::protocol::{ErrorCode, PlayerId};
use tokio::sync::Semaphore;

use crate::error::{Error, Result};

const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// A player may ask for this many searches at once, and one more per interval.
const SEARCH_BURST: u32 = 20;
const SEARCH_INTERVAL: Duration = Duration::from_millis(500);

/// Searches that players choose have their own queue, so they never hold up a deal.
pub struct Workers {
    dealing: Arc<Semaphore>,
    searching: Arc<Semaphore>,
    /// When each recent searcher's allowance will be whole again.
    rested_at: Mutex<HashMap<PlayerId, Instant>>,
}

impl Workers {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let queue = || Arc::new(Semaphore::new((cores / 2).max(1)));
        Self { dealing: queue(), searching: queue(), rested_at: Mutex::default() }
    }

    pub async fn deal<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        run(&self.dealing, work).await
    }

    /// A hint, or the solving of a player's own board.
    pub async fn search<T: Send + 'static>(
        &self,
        player: PlayerId,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        self.spend_allowance(player, Instant::now())?;
        run(&self.searching, work).await
    }

    fn spend_allowance(&self, player: PlayerId, now: Instant) -> Result<()> {
        let mut all = self.rested_at.lock();
        if all.len() == all.capacity() {
            all.retain(|_, rested_at| *rested_at > now);
        }
        let rested_at = all.entry(player).or_insert(now);
        let later = now.max(*rested_at) + SEARCH_INTERVAL;
        if later > now + SEARCH_INTERVAL * SEARCH_BURST {
            return Err(Error::denied(ErrorCode::TooFast, "too many searches; wait a second"));
        }
        *rested_at = later;
        Ok(())
    }
}

async fn run<T: Send + 'static>(
    queue: &Arc<Semaphore>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let turn = tokio::time::timeout(LONGEST_WAIT, queue.clone().acquire_owned()).await;
    let turn = turn.map_err(|_| Error::Timeout("the solver"))?;
    // The turn goes with the work, which cannot be aborted even if the caller has gone.
    let done = tokio::task::spawn_blocking(move || (work(), turn).0).await;
    done.map_err(|cause| {
        // Work is cancelled only when the process is going down.
        if cause.is_cancelled() {
            Error::Timeout("the solver")
        } else {
            Error::Internal(format!("a solver failed: {cause}"))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_are_limited_per_player_and_recover() {
        let (workers, now) = (Workers::new(), Instant::now());
        let granted = |player, at| {
            (0..100).filter(|_| workers.spend_allowance(PlayerId(player), at).is_ok()).count()
        };
        assert_eq!(granted(1, now), SEARCH_BURST as usize);
        assert_eq!(granted(2, now), SEARCH_BURST as usize);
        assert_eq!(granted(1, now + SEARCH_INTERVAL * 3), 3);
    }
}
