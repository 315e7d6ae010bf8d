//! Moving a run from its owner, on this node or another, to a new one.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use parlor_shared::protocol::RunId;
use tokio::{sync::oneshot, time::timeout};

use super::Play;
use crate::{
    error::{Error, Result},
    live::{Claim, NodeMail, Subscription, Topic},
};

/// A silent owner is fenced after this, and its client resends what it had not saved.
const OTHER_NODE_PATIENCE: Duration = Duration::from_millis(500);
/// This node's own unsaved moves are never given up, so a claim fails instead.
const OWN_JOURNAL_PATIENCE: Duration = Duration::from_secs(5);

/// Requests to other nodes that await an answer, by ticket.
pub(super) type Requests = Mutex<HashMap<u64, oneshot::Sender<bool>>>;

impl Play {
    /// Has the owner save the run and let go. Returns false if the claim is not good.
    pub(super) async fn ask_owner(&self, run: RunId, owner: &str, claim: Claim) -> Result<bool> {
        let topic = Topic::node(owner);
        if !self.let_go(run, claim).await? {
            return Ok(false);
        }
        if owner == self.node.id || !self.node.live.may_reach(&topic).await {
            return Ok(true);
        }
        let (ticket, (answer, answered)) = (rand::random(), oneshot::channel());
        {
            let mut requests = self.requests.lock();
            requests.retain(|_, answer| !answer.is_closed());
            requests.insert(ticket, answer);
        }
        self.node.live.publish(
            &topic,
            &NodeMail::Release { run, claim, asker: self.node.id.clone(), ticket },
        );
        Ok(!matches!(timeout(OTHER_NODE_PATIENCE, answered).await, Ok(Ok(false))))
    }

    async fn let_go(&self, run: RunId, claim: Claim) -> Result<bool> {
        let Some(run) = self.registry.get(run) else { return Ok(true) };
        if !run.yield_to(claim) {
            return Ok(false);
        }
        let flushed = timeout(OWN_JOURNAL_PATIENCE, self.journal.flush(&run)).await;
        flushed.map(|_saved_or_fenced| true).map_err(|_| Error::Timeout("the database"))
    }
}

pub(super) async fn answer_mail_forever(play: Arc<Play>, mut mail: Subscription<NodeMail>) {
    loop {
        match mail.next().await {
            NodeMail::Release { run, claim, asker, ticket } => {
                let play = play.clone();
                tokio::spawn(async move {
                    if let Ok(has_let_go) = play.let_go(run, claim).await {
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
