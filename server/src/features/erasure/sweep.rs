//! Erases guests who never played and have stayed away, and bots.

use std::{sync::Arc, time::Duration};

use parlor_shared::{day::Timestamp, protocol::PlayerId};
use tokio::time::{Instant, sleep};

use super::{Erasure, store};
use crate::{
    features::players::store::VISIT_INTERVAL,
    platform::{
        clock::millis,
        due_jobs::DueJob,
        error::{Error, Result},
    },
};

/// From the last visit.
const IDLE_GUEST_LIFETIME: Duration = Duration::from_hours(30 * 24);

const JOB: DueJob = DueJob { name: "erase idle guests", interval: Duration::from_hours(6) };
const RETRY_DELAY: Duration = Duration::from_secs(2);
/// Well within what a request may take.
const TIME_FOR_BOTS: Duration = Duration::from_secs(3);
const LONGEST_WAIT_FOR_A_BOT: Duration = Duration::from_secs(30);
/// Each query looks at this many, so that it stays short however many players there are.
const PLAYERS_PER_QUERY: u32 = 200;

impl Erasure {
    pub async fn sweep_forever(self: Arc<Self>) {
        JOB.repeat_forever(&self.node, || self.sweep_and_retry()).await;
    }

    async fn sweep_and_retry(&self) {
        let give_up_at = Instant::now() + JOB.interval;
        let mut failed = self.sweep().await;
        let mut delay = RETRY_DELAY;
        while !failed.is_empty() && Instant::now() + delay < give_up_at {
            sleep(delay).await;
            failed = self.erase_idle(failed).await;
            delay *= 2;
        }
    }

    /// Returns how many, which is 0 once none is left. One that takes two attempts counts once.
    pub async fn erase_some_bots(&self) -> Result<u32> {
        let began = Instant::now();
        let mut erased = 0;
        while erased == 0 {
            let bots = store::latest_bots(&self.node.db, PLAYERS_PER_QUERY).await?;
            if bots.is_empty() {
                break;
            } else if began.elapsed() > LONGEST_WAIT_FOR_A_BOT {
                return Err(Error::Timeout("the erasure of a bot"));
            }
            for (bot, has_begun) in bots {
                self.erase(bot).await?;
                erased += u32::from(!has_begun);
                if began.elapsed() > TIME_FOR_BOTS {
                    break;
                }
            }
        }
        Ok(erased)
    }

    /// Goes through all players once. Returns the idle guests who could not be erased.
    async fn sweep(&self) -> Vec<PlayerId> {
        let mut failed = Vec::new();
        let mut after = PlayerId(0);
        loop {
            let page = self.page_after(after).await;
            let Some(&(last, _)) = page.last() else { return failed };
            let idle = page.into_iter().filter(|&(_, is_idle)| is_idle).map(|(guest, _)| guest);
            failed.extend(self.erase_idle(idle.collect()).await);
            after = last;
        }
    }

    /// A page that cannot be read is asked for again, smaller, until it can.
    async fn page_after(&self, after: PlayerId) -> Vec<(PlayerId, bool)> {
        let mut size = PLAYERS_PER_QUERY;
        loop {
            match store::idleness(&self.node.db, self.idle_before(), after, size).await {
                Ok(page) => return page,
                Err(error) => tracing::warn!(%error, "cannot look for idle guests"),
            }
            size = size.div_ceil(2);
            sleep(RETRY_DELAY).await;
        }
    }

    /// Returns those who could not be erased.
    async fn erase_idle(&self, guests: Vec<PlayerId>) -> Vec<PlayerId> {
        let mut failed = Vec::new();
        let mut erased = 0;
        for guest in guests {
            match self.erase_if_idle(guest).await {
                Ok(was_idle) => erased += u32::from(was_idle),
                Err(error) => {
                    tracing::warn!(%error, player = guest.0, "cannot erase an idle guest");
                    failed.push(guest);
                }
            }
        }
        if erased > 0 {
            tracing::info!(guests = erased, "erased idle guests");
        }
        failed
    }

    /// Asks again, since they may have come back while those before them were erased.
    async fn erase_if_idle(&self, guest: PlayerId) -> Result<bool> {
        let db = &self.node.db;
        store::date_unknown_visits(db, guest, self.node.clock.now()).await?;
        let page = store::idleness(db, self.idle_before(), PlayerId(guest.0 - 1), 1).await?;
        let is_idle = page == [(guest, true)];
        if is_idle {
            self.erase(guest).await?;
        }
        Ok(is_idle)
    }

    /// A guest's last visit may be later than the one that was noted, by up to the interval.
    fn idle_before(&self) -> Timestamp {
        self.node.clock.now() - millis(IDLE_GUEST_LIFETIME + VISIT_INTERVAL)
    }
}
