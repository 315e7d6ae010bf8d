//! Runs dealers and solvers off the async threads.

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::{ErrorCode, PlayerId};
use tokio::sync::Semaphore;

use crate::platform::{
    error::{Error, Result},
    limits::{Rate, TokenBuckets},
};

/// Hints, and the solving of a player's own boards.
const SEARCHES_PER_PLAYER: Rate = Rate::per_second(2).with_burst(20);

const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Searches that players choose have their own queue, so they never hold up a deal.
pub struct SolverPool {
    dealing: Arc<Semaphore>,
    searching: Arc<Semaphore>,
    searches: TokenBuckets<PlayerId>,
}

impl SolverPool {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let queue = || Arc::new(Semaphore::new((cores / 2).max(1)));
        Self {
            dealing: queue(),
            searching: queue(),
            searches: TokenBuckets::new(SEARCHES_PER_PLAYER),
        }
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
        if !self.searches.spend(player) {
            return Err(Error::denied(ErrorCode::TooFast, "too many searches; wait a second"));
        }
        run(&self.searching, work).await
    }
}

async fn run<T: Send + 'static>(
    queue: &Arc<Semaphore>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let permit = tokio::time::timeout(LONGEST_WAIT, queue.clone().acquire_owned()).await;
    let permit = permit.map_err(|_| Error::Timeout("the solver"))?;
    // The permit goes with the work, which cannot be aborted even if the caller has gone.
    let done = tokio::task::spawn_blocking(move || {
        let result = work();
        drop(permit);
        result
    })
    .await;
    done.map_err(|cause| {
        // Work is cancelled only when the process is going down.
        if cause.is_cancelled() {
            Error::Timeout("the solver")
        } else {
            Error::Internal(format!("a solver failed: {cause}"))
        }
    })
}
