//! Looks at a running test at intervals, for its timeline and for whoever shows its progress.

use std::time::Duration;

use tokio::{
    runtime::Handle,
    sync::{mpsc, watch},
    time::{Instant, interval, sleep_until},
};
use tokio_util::sync::CancellationToken;

use super::probes::Probes;
use crate::{context::LoadTest, report::Moment};

const SHORTEST_MOMENT: Duration = Duration::from_secs(1);
const MOST_MOMENTS: u32 = 1800;
const JOINING_REFRESH: Duration = Duration::from_millis(200);

/// Follows a test from outside, and ends it early.
#[derive(Clone)]
pub struct Control {
    pub(crate) stop: CancellationToken,
    status: watch::Sender<Status>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Status {
    Joining {
        joined: u32,
        bots: u32,
    },
    /// The first move is due now, or in a rush the first press.
    Beginning,
    /// `moves` is of the whole test so far.
    Playing {
        latest: Moment,
        moves: u64,
        of: Duration,
    },
    Checking,
}

impl Default for Control {
    fn default() -> Self {
        let status = watch::Sender::new(Status::Joining { joined: 0, bots: 0 });
        Self { stop: CancellationToken::new(), status }
    }
}

impl Control {
    /// The bots make no more moves, and the test reports what it has.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    pub fn status(&self) -> watch::Receiver<Status> {
        self.status.subscribe()
    }

    pub(crate) fn announce(&self, status: Status) {
        self.status.send_replace(status);
    }
}

/// Returns false if the test is stopped first.
pub async fn await_joining(
    test: &LoadTest,
    control: &Control,
    mut bots: mpsc::Receiver<()>,
) -> bool {
    let mut refreshes = interval(JOINING_REFRESH);
    let all = test.plan.bots();
    loop {
        tokio::select! {
            _ = bots.recv() => return true,
            () = test.stop.cancelled() => return false,
            _ = refreshes.tick() => {
                let joined = all.saturating_sub(bots.sender_strong_count() as u32);
                control.announce(Status::Joining { joined, bots: all });
            }
        }
    }
}

/// Returns when the time is up, or the test is stopped.
pub async fn observe(test: &LoadTest, control: &Control, began: Instant) {
    let of = test.plan.duration;
    let step = (of / MOST_MOMENTS).max(SHORTEST_MOMENT);
    let busy_before = busy_time();
    let start_probes = |endpoint| Probes::start(endpoint, &test.plan.operator_token, step);
    let nodes: Vec<_> = test.plan.endpoints.iter().map(start_probes).collect();
    let mut looked_at = Duration::ZERO;
    while looked_at < of && !test.stop.is_cancelled() {
        looked_at = (looked_at + step).min(of);
        test.stop.run_until_cancelled(sleep_until(began + looked_at)).await;
        let readings: Vec<_> = nodes.iter().map(Probes::reading).collect();
        let (latest, moves) = test.stats.close_moment(began.elapsed(), &readings);
        control.announce(Status::Playing { latest, moves, of });
        // Each time, since a test whose bots are all done does not wait for this to return.
        let own_share = (busy_time() - busy_before).div_duration_f64(began.elapsed());
        test.stats.count(|counts| counts.busy_share = own_share);
    }
}

/// Of the average thread.
fn busy_time() -> Duration {
    let runtime = Handle::current().metrics();
    let busy = (0..runtime.num_workers()).map(|worker| runtime.worker_total_busy_duration(worker));
    busy.sum::<Duration>() / runtime.num_workers() as u32
}
