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

/// Analyses and uploads, of which one comes for each level that was won offline.
const REVIEWS_PER_PLAYER: Rate = Rate::per_second(2).with_burst(60);

const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Searches that players choose have their own queue, so they never hold up a deal. So has the work
/// on finished runs, which never holds up a hint.
pub struct SolverPool {
    dealing: Arc<Semaphore>,
    searching: Arc<Semaphore>,
    reviewing: Arc<Semaphore>,
    searches: TokenBuckets<PlayerId>,
    reviews: TokenBuckets<PlayerId>,
}

impl SolverPool {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let queue = || Arc::new(Semaphore::new((cores / 2).max(1)));
        Self {
            dealing: queue(),
            searching: queue(),
            reviewing: queue(),
            searches: TokenBuckets::new(SEARCHES_PER_PLAYER),
            reviews: TokenBuckets::new(REVIEWS_PER_PLAYER),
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

    /// Work on a finished run. It gets the CPU that moves and hints leave.
    pub async fn review<T: Send + 'static>(
        &self,
        player: PlayerId,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        if !self.reviews.spend(player) {
            return Err(Error::denied(ErrorCode::TooFast, "too many runs at once; wait a second"));
        }
        run(&self.reviewing, || at_low_priority(work)).await
    }
}

/// On a thread of its own, since a thread cannot raise its priority again.
fn at_low_priority<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let lowered = || {
        // Elsewhere it would lower the whole process.
        #[cfg(target_os = "linux")]
        rustix::process::nice(10).ok();
        work()
    };
    let done = std::thread::scope(|scope| scope.spawn(lowered).join());
    done.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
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

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn a_full_queue_of_reviews_holds_up_no_hint_and_no_deal() {
        let pool = SolverPool::new();
        let others = pool.reviewing.available_permits() as u32 - 1;
        let _others = pool.reviewing.acquire_many(others).await.unwrap();
        let (begin, begun) = oneshot::channel();
        let (release, released) = mpsc::channel::<()>();
        let review = pool.review(PlayerId(1), move || (begin.send(()), released.recv()));
        let meanwhile = async {
            begun.await.unwrap();
            assert_eq!(pool.reviewing.available_permits(), 0);
            assert_eq!(pool.search(PlayerId(1), || 7).await.unwrap(), 7);
            assert_eq!(pool.deal(|| 8).await.unwrap(), 8);
            release.send(()).unwrap();
        };
        assert_eq!(tokio::join!(review, meanwhile).0.unwrap(), (Ok(()), Ok(())));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn only_the_review_itself_runs_at_low_priority() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let before = niceness();
        assert_eq!(at_low_priority(niceness), (before + 10).min(19));
        assert_eq!(niceness(), before);
    }
}
