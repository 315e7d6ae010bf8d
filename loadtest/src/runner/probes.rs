//! Asks one node how it is doing. Each question has its own connection, because a node's status
//! waits for its back ends, and only its silence at `/healthz` shows that the node itself is stuck.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};
use tokio_util::task::AbortOnDropHandle;

use crate::{
    api::{Api, Usage},
    plan::Endpoint,
    report::{BackEnds, NodeMoment, NodeState},
};

const LONGEST_SILENCE: Duration = Duration::from_secs(1);

pub struct Probes {
    latest: Arc<Mutex<Latest>>,
    _asking: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct Latest {
    reading: NodeMoment,
    unanswered_since: Option<Instant>,
}

impl Probes {
    pub fn start(endpoint: &Endpoint, operator_token: &str, step: Duration) -> Self {
        let latest = Arc::new(Mutex::default());
        let [health, status, usage] = std::array::from_fn(|_| Probe {
            api: Api::at(endpoint),
            token: operator_token.to_owned(),
            turns: turns(step),
            latest: latest.clone(),
        });
        let asking = tokio::spawn(async {
            tokio::join!(health.ask_health(), status.ask_status(), usage.ask_usage());
        });
        Self { latest, _asking: AbortOnDropHandle::new(asking) }
    }

    pub fn reading(&self) -> NodeMoment {
        let Latest { reading, unanswered_since } = *self.latest.lock();
        let is_silent = unanswered_since.is_some_and(|since| since.elapsed() > LONGEST_SILENCE);
        match if is_silent { NodeState::Silent } else { reading.state } {
            NodeState::Answering => reading,
            state => NodeMoment { state, ..NodeMoment::default() },
        }
    }
}

/// Halfway between the timeline's moments.
fn turns(step: Duration) -> Interval {
    let mut turns = interval_at(Instant::now() + step / 2, step);
    turns.set_missed_tick_behavior(MissedTickBehavior::Skip);
    turns
}

struct Probe {
    api: Api,
    token: String,
    turns: Interval,
    latest: Arc<Mutex<Latest>>,
}

impl Probe {
    async fn ask_health(mut self) {
        loop {
            self.turns.tick().await;
            self.latest.lock().unanswered_since = Some(Instant::now());
            let answer = self.api.check_health().await;
            let mut latest = self.latest.lock();
            latest.unanswered_since = None;
            latest.reading.state = answer.map_or(NodeState::Unreachable, |()| NodeState::Answering);
        }
    }

    async fn ask_status(mut self) {
        loop {
            self.turns.tick().await;
            let status = self.api.status(&self.token).await;
            self.latest.lock().reading.back_ends = status.map(|status| BackEnds {
                journal_lag_ms: status.journal_lag_ms,
                database_ms: status.database.answer_ms,
                is_database_up: status.database.is_up,
                is_redis_up: status.live.is_up,
            });
        }
    }

    async fn ask_usage(mut self) {
        let mut before = None;
        loop {
            self.turns.tick().await;
            let usage = self.api.usage(&self.token).await;
            let reading = &mut self.latest.lock().reading;
            reading.mib = usage.as_ref().map(|usage| usage.memory_mib);
            reading.busy_share = before.as_ref().zip(usage.as_ref()).and_then(busy_share);
            before = usage.or(before);
        }
    }
}

/// A node that has restarted counts as idle.
fn busy_share((before, after): (&Usage, &Usage)) -> Option<f64> {
    let seconds = after.read_at.duration_since(before.read_at).as_secs_f64();
    Some(((after.busy_seconds? - before.busy_seconds?) / seconds).clamp(0.0, 1.0))
}
