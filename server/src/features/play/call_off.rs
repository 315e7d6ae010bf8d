//! Ends runs before their time, as when a host ends a round. Their scores count.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use parlor_shared::protocol::RunId;

use super::{Opened, Play};
use crate::platform::{
    error::Result,
    pubsub::{Subscription, Topic},
};

/// Ending several at once lets their results share commits.
const RUNS_AT_ONCE: usize = 16;

pub fn call_off_topic() -> Topic<Vec<RunId>> {
    Topic::new("call_off".to_owned())
}

impl Play {
    /// Has the sockets that play these runs end them, on any node. The message may be lost.
    pub fn call_off(&self, runs: Vec<RunId>) {
        self.node.pubsub.publish(&call_off_topic(), &runs);
    }

    /// Ends those of the runs that no socket plays.
    pub async fn end_unattended(self: &Arc<Self>, runs: Vec<RunId>) {
        let end = async |run| {
            if let Err(error) = self.end_if_unattended(run).await {
                tracing::debug!(%run, %error, "cannot end a run yet");
            }
        };
        stream::iter(runs).for_each_concurrent(RUNS_AT_ONCE, end).await;
    }

    pub(super) async fn end_if_unattended(self: &Arc<Self>, run: RunId) -> Result<()> {
        if let Opened::Driving(driver) = self.open_unattended(run).await? {
            driver.abandon().await.ok();
        }
        Ok(())
    }
}

pub async fn pass_on_forever(play: Arc<Play>, mut calls: Subscription<Vec<RunId>>) {
    loop {
        let runs = calls.next().await;
        runs.into_iter().filter_map(|run| play.registry.get(run)).for_each(|run| run.call_off());
    }
}
