//! Moving a run from its owner, on this node or another, to a new one.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use parlor_shared::{day::Timestamp, protocol::RunId};
use tokio::{sync::oneshot, time::timeout};

use super::{
    Play,
    messages::{Claim, NodeMessage, OwnerReply, node_topic},
};
use crate::{
    features::runs::{self, store::StoredRun},
    platform::{
        error::{Error, Result},
        pubsub::Subscription,
        tasks::spawn_detached,
    },
};

/// A silent owner is fenced after this, and its client resends what it had not saved.
const OTHER_NODE_TIMEOUT: Duration = Duration::from_millis(500);
/// This node's own unsaved moves are never given up, so a claim fails instead.
const OWN_JOURNAL_TIMEOUT: Duration = Duration::from_secs(5);
/// An attempt fails when another socket opens the run in the same moment.
const ATTEMPTS_TO_TAKE_OVER: usize = 5;

/// Requests to other nodes that await an answer, by ticket.
pub type Requests = Mutex<HashMap<u64, oneshot::Sender<OwnerReply>>>;

impl Play {
    /// The run under a new epoch of this node's, or as it ended. `None` if the claim is not good.
    pub async fn take_over(
        &self,
        mut run: StoredRun,
        claim: Claim,
        asked_at: Timestamp,
    ) -> Result<Option<StoredRun>> {
        let db = &self.node.db;
        let node = &self.node.id;
        for _ in 0..ATTEMPTS_TO_TAKE_OVER {
            if run.result.is_some() {
                return Ok(Some(run));
            }
            // A request that was held up here has been given up, if a later one has the run.
            // A time that is yet to come shows only that another node's clock is ahead.
            let is_overtaken = asked_at < run.asked_at && run.asked_at <= self.node.clock.now();
            if is_overtaken || self.ask_owner(&run, claim).await? == OwnerReply::Refused {
                return Ok(None);
            }
            if let Some(epoch) =
                runs::store::take_run(db, &run, (node, asked_at), claim.latest_writer()).await?
            {
                return Ok(Some(StoredRun { epoch, ..run }));
            }
            let has_changed = |now: &StoredRun| now.result.is_some() || now.epoch != run.epoch;
            match runs::store::find_run(db, run.info.id).await?.filter(has_changed) {
                Some(changed) => run = changed,
                None => return Ok(None),
            }
        }
        Err(Error::Timeout("another socket of this player"))
    }

    /// Has the owner save the run and let go.
    async fn ask_owner(&self, run: &StoredRun, claim: Claim) -> Result<OwnerReply> {
        let own_reply = self.release(run.info.id, run.epoch, claim).await?;
        if own_reply == OwnerReply::Refused || run.owner == self.node.id {
            return Ok(own_reply);
        }
        Ok(timeout(OTHER_NODE_TIMEOUT, self.ask_node(run, claim))
            .await
            .unwrap_or(OwnerReply::Silent))
    }

    async fn ask_node(&self, run: &StoredRun, claim: Claim) -> OwnerReply {
        let topic = node_topic(&run.owner);
        if !self.node.pubsub.may_reach(&topic).await {
            return OwnerReply::Silent;
        }
        let ticket = rand::random();
        let (answer, answered) = oneshot::channel();
        {
            let mut requests = self.requests.lock();
            requests.retain(|_, answer| !answer.is_closed());
            requests.insert(ticket, answer);
        }
        let requester = self.node.id.clone();
        let request =
            NodeMessage::Release { run: run.info.id, epoch: run.epoch, claim, requester, ticket };
        self.node.pubsub.publish(&topic, &request);
        answered.await.unwrap_or(OwnerReply::Silent)
    }

    async fn release(&self, run: RunId, epoch: u32, claim: Claim) -> Result<OwnerReply> {
        let Some(run) = self.registry.get(run).filter(|run| run.epoch <= epoch) else {
            return Ok(OwnerReply::Released);
        };
        if !run.yield_to(claim) {
            return Ok(OwnerReply::Refused);
        }
        let flushed = timeout(OWN_JOURNAL_TIMEOUT, self.journal.flush(&run)).await;
        flushed
            .map(|_saved_or_fenced| OwnerReply::Released)
            .map_err(|_| Error::Timeout("the database"))
    }
}

pub async fn answer_other_nodes_forever(play: Arc<Play>, mut messages: Subscription<NodeMessage>) {
    loop {
        match messages.next().await {
            NodeMessage::Release { run, epoch, claim, requester, ticket } => {
                let play = play.clone();
                spawn_detached(async move {
                    if let Ok(reply) = play.release(run, epoch, claim).await {
                        play.node.pubsub.publish(
                            &node_topic(&requester),
                            &NodeMessage::Reply { ticket, reply },
                        );
                    }
                });
            }
            NodeMessage::Reply { ticket, reply } => {
                if let Some(answer) = play.requests.lock().remove(&ticket) {
                    answer.send(reply).ok();
                }
            }
        }
    }
}
