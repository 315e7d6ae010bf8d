//! Moving a run from its owner, on this node or another, to a new one.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use parlor_shared::{day::Timestamp, protocol::RunId};
use tokio::{sync::oneshot, time::timeout};

use super::Play;
use crate::{
    features::runs::store::StoredRun,
    platform::{
        error::{Error, Result},
        pubsub::{Claim, NodeMail, Subscription, Topic},
    },
};

/// A silent owner is fenced after this, and its client resends what it had not saved.
const OTHER_NODE_PATIENCE: Duration = Duration::from_millis(500);
/// This node's own unsaved moves are never given up, so a claim fails instead.
const OWN_JOURNAL_PATIENCE: Duration = Duration::from_secs(5);
/// An attempt fails when another socket opens the run in the same moment.
const ATTEMPTS_TO_TAKE_OVER: usize = 5;

/// Requests to other nodes that await an answer, by ticket.
pub type Requests = Mutex<HashMap<u64, oneshot::Sender<bool>>>;

impl Play {
    /// The run under a new epoch of this node's, or as it ended. `None` if the claim is not good.
    pub async fn take_over(
        &self,
        mut run: StoredRun,
        claim: Claim,
        asked_at: Timestamp,
    ) -> Result<Option<StoredRun>> {
        let (store, node) = (&self.node.store, &self.node.id);
        for _ in 0..ATTEMPTS_TO_TAKE_OVER {
            if run.result.is_some() {
                return Ok(Some(run));
            }
            // A request that was held up here has been given up, if a later one has the run.
            // A time that is yet to come shows only that another node's clock is ahead.
            let is_overtaken = asked_at < run.asked_at && run.asked_at <= self.node.clock.now();
            if is_overtaken || !self.ask_owner(&run, claim).await? {
                return Ok(None);
            }
            if let Some(epoch) =
                store.take_run(&run, (node, asked_at), claim.latest_writer()).await?
            {
                return Ok(Some(StoredRun { epoch, ..run }));
            }
            let has_changed = |now: &StoredRun| now.result.is_some() || now.epoch != run.epoch;
            match store.run(run.info.id).await?.filter(has_changed) {
                Some(changed) => run = changed,
                None => return Ok(None),
            }
        }
        Err(Error::Timeout("another socket of this player"))
    }

    /// Has the owner save the run and let go. Returns false if the claim is not good.
    async fn ask_owner(&self, run: &StoredRun, claim: Claim) -> Result<bool> {
        let topic = Topic::node(&run.owner);
        if !self.let_go(run.info.id, run.epoch, claim).await? {
            return Ok(false);
        }
        if run.owner == self.node.id {
            return Ok(true);
        }
        let asking = async {
            !self.node.live.may_reach(&topic).await || self.ask_node(&topic, run, claim).await
        };
        Ok(timeout(OTHER_NODE_PATIENCE, asking).await.unwrap_or(true))
    }

    async fn ask_node(&self, node: &Topic<NodeMail>, run: &StoredRun, claim: Claim) -> bool {
        let (ticket, (answer, answered)) = (rand::random(), oneshot::channel());
        {
            let mut requests = self.requests.lock();
            requests.retain(|_, answer| !answer.is_closed());
            requests.insert(ticket, answer);
        }
        self.node.live.publish(
            node,
            &NodeMail::Release {
                run: run.info.id,
                epoch: Some(run.epoch),
                claim,
                asker: self.node.id.clone(),
                ticket,
            },
        );
        answered.await.unwrap_or(true)
    }

    async fn let_go(&self, run: RunId, epoch: u32, claim: Claim) -> Result<bool> {
        let Some(run) = self.registry.get(run).filter(|run| run.epoch <= epoch) else {
            return Ok(true);
        };
        if !run.yield_to(claim) {
            return Ok(false);
        }
        let flushed = timeout(OWN_JOURNAL_PATIENCE, self.journal.flush(&run)).await;
        flushed.map(|_saved_or_fenced| true).map_err(|_| Error::Timeout("the database"))
    }
}

pub async fn answer_mail_forever(play: Arc<Play>, mut mail: Subscription<NodeMail>) {
    loop {
        match mail.next().await {
            NodeMail::Release { run, epoch, claim, asker, ticket } => {
                let play = play.clone();
                tokio::spawn(async move {
                    if let Ok(has_let_go) = play.let_go(run, epoch.unwrap_or(u32::MAX), claim).await
                    {
                        play.node.live.publish(
                            &Topic::node(&asker),
                            &NodeMail::Released { ticket, has_let_go },
                        );
                    }
                });
            }
            NodeMail::Released { ticket, has_let_go } => {
                if let Some(answer) = play.requests.lock().remove(&ticket) {
                    answer.send(has_let_go).ok();
                }
            }
        }
    }
}
