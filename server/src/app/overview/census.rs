//! Asks every node how it is doing.

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::api::{Trouble, TroubleKind};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::{
    app::health::{Health, HealthCheck, Saving},
    platform::{
        node::Node,
        pubsub::{Subscription, Topic},
        tasks::{Tasks, spawn_detached},
        tokens,
    },
    transport::tls::CurrentCertificate,
};

/// Longer than a health check waits for a back end.
const TIME_FOR_ANSWERS: Duration = Duration::from_secs(4);
const TOLERABLE_LAG_MS: u64 = 10_000;

#[derive(Serialize, Deserialize)]
pub struct NodeReport {
    pub players: u32,
    pub troubles: Vec<Trouble>,
}

pub struct Census {
    pub node: Arc<Node>,
    pub health: Arc<HealthCheck>,
    pub certificate: Option<Arc<CurrentCertificate>>,
}

/// A message names the topic for its answers.
fn question_topic() -> Topic<String> {
    Topic::new("census")
}

fn answer_topic(question: &str) -> Topic<NodeReport> {
    Topic::new(format!("census:{question}"))
}

pub fn trouble(kind: TroubleKind, detail: impl ToString) -> Trouble {
    Trouble { kind, detail: detail.to_string() }
}

impl Census {
    pub async fn start(self, tasks: &Tasks) -> Arc<Self> {
        let census = Arc::new(self);
        let questions = census.node.pubsub.subscribe(question_topic()).await;
        tasks.spawn(census.clone().answer_forever(questions));
        census
    }

    /// The reports, and how many nodes gave none.
    pub async fn take(&self) -> (Vec<NodeReport>, usize) {
        let pubsub = &self.node.pubsub;
        let nodes = pubsub.listeners(&question_topic()).await.unwrap_or(1).max(1) as usize;
        let question = tokens::random::<8>();
        let mut answers = pubsub.subscribe(answer_topic(&question)).await;
        pubsub.publish(&question_topic(), &question);
        let mut reports = Vec::new();
        let gather = async {
            while reports.len() < nodes {
                reports.push(answers.next().await);
            }
        };
        timeout(TIME_FOR_ANSWERS, gather).await.ok();
        let silent = nodes - reports.len();
        (reports, silent)
    }

    async fn answer_forever(self: Arc<Self>, mut questions: Subscription<String>) {
        loop {
            let question = questions.next().await;
            let census = self.clone();
            spawn_detached(async move {
                let report = census.report(census.health.run().await);
                census.node.pubsub.publish(&answer_topic(&question), &report);
            });
        }
    }

    fn report(&self, health: Health) -> NodeReport {
        let limiter = &self.node.limiter;
        let failure = health.saving_failure.unwrap_or_default();
        let is_behind = health.leaderboard_lag_ms > TOLERABLE_LAG_MS;
        let certificate = self.certificate.as_ref().and_then(|certificate| certificate.trouble());
        let troubles = [
            match health.saving {
                Saving::Up => None,
                Saving::Degraded => Some(trouble(TroubleKind::RunsSetAside, failure)),
                Saving::Down => Some(trouble(TroubleKind::CannotSave, failure)),
            },
            (!health.live.is_up).then(|| trouble(TroubleKind::RedisDown, "")),
            is_behind.then(|| trouble(TroubleKind::LeaderboardsBehind, "")),
            limiter.is_full().then(|| trouble(TroubleKind::Full, "")),
            certificate.map(|cause| trouble(TroubleKind::Certificate, cause)),
            limiter.unnamed_proxy().map(|proxy| {
                trouble(TroubleKind::UnnamedProxy, format!("--trusted-proxy {proxy}"))
            }),
        ];
        NodeReport {
            players: limiter.players() as u32,
            troubles: troubles.into_iter().flatten().collect(),
        }
    }
}
