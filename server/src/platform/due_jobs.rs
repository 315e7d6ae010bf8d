//! Work that one node at a time does for all. A job's row says when it may next be taken, and the
//! node that works on it keeps moving that time on. If the node dies, the job falls due again.
//!
//! A node that was frozen may overlap with the next, so doing a job twice must be harmless.

use std::time::Duration;

use parlor_shared::day::Timestamp;
use tokio::time::sleep;

use crate::platform::{clock::millis, db::sql, error::Result, node::Node};

const LEASE: Duration = Duration::from_secs(3);
const RENEWAL_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_SLEEP: Duration = Duration::from_mins(1);

#[derive(Clone, Copy)]
pub struct DueJob {
    pub name: &'static str,
    /// From the start of one round to that of the next.
    pub interval: Duration,
}

impl DueJob {
    /// Does `work` whenever the job is due and no other node has taken it.
    pub async fn repeat_forever<Work: Future<Output = ()>>(
        self,
        node: &Node,
        work: impl Fn() -> Work,
    ) {
        loop {
            let wait = match self.do_if_due(node, work()).await {
                Ok(()) => self.time_until_due(node).await.unwrap_or(LEASE),
                Err(_) => LEASE,
            };
            sleep(wait.min(LONGEST_SLEEP)).await;
        }
    }

    /// Does `work`, unless the job is not due or another node has it.
    pub async fn do_if_due(self, node: &Node, work: impl Future<Output = ()>) -> Result<()> {
        let began = node.clock.now();
        if !self.take(node, began).await? {
            return Ok(());
        }
        let keep_lease = async {
            loop {
                sleep(RENEWAL_INTERVAL).await;
                self.set_due(node, node.clock.now() + millis(LEASE)).await.ok();
            }
        };
        tokio::select! {
            () = work => {}
            () = keep_lease => {}
        }
        self.set_due(node, began + millis(self.interval)).await
    }

    /// A time too far ahead comes from a clock that was wrong, and must not stop the job for good.
    async fn take(self, node: &Node, now: Timestamp) -> Result<bool> {
        let take = sql("INSERT INTO due_jobs AS job (name, holder, due_at) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET holder = $2, due_at = $3
             WHERE job.due_at <= $4 OR job.due_at > $5 RETURNING name");
        let take = take.bind(self.name).bind(&*node.id).bind(now + millis(LEASE));
        let latest_credible = now + millis(self.interval + LONGEST_SLEEP);
        Ok(node.db.write::<()>(take.bind(now).bind(latest_credible)).await?.is_some())
    }

    async fn set_due(self, node: &Node, due_at: Timestamp) -> Result<()> {
        let set = sql("UPDATE due_jobs SET due_at = $3 WHERE name = $1 AND holder = $2");
        node.db.execute(set.bind(self.name).bind(&*node.id).bind(due_at)).await
    }

    async fn time_until_due(self, node: &Node) -> Result<Duration> {
        let query = sql("SELECT due_at FROM due_jobs WHERE name = $1").bind(self.name);
        let (due_at,): (Timestamp,) = node.db.optional(query).await?.unwrap_or_default();
        Ok(Duration::from_millis((due_at - node.clock.now()).max(0).unsigned_abs()))
    }
}
