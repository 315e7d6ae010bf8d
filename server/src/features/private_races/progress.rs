//! Tells the big screens of a round how far this node's racers are. It samples, so it adds no work to a move.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use parlor_shared::protocol::{PlayerId, RunId};
use serde::{Deserialize, Serialize};

use crate::{
    features::{
        play::{OpenRun, RunObserver},
        runs::PRIVATE,
    },
    platform::{codes, node::Node, pubsub::Topic, tasks::Tasks},
};

const INTERVAL: Duration = Duration::from_millis(500);
/// A screen that has just opened hears of racers who stand still within this many intervals.
const SAMPLES_PER_RESEND: u32 = 6;

#[derive(Debug, Serialize, Deserialize)]
pub struct Progress {
    pub heat: String,
    pub racers: Vec<(PlayerId, u64)>,
}

pub fn progress_topic(code: &str) -> Topic<Progress> {
    Topic::new(format!("progress:{code}"))
}

struct Sampled {
    run: Arc<OpenRun>,
    /// Its `seq` when it was last sent.
    sent: Option<u32>,
}

pub struct ProgressPublisher {
    node: Arc<Node>,
    heats: Mutex<HashMap<String, HashMap<RunId, Sampled>>>,
}

impl ProgressPublisher {
    pub fn start(node: Arc<Node>, tasks: &Tasks) -> Arc<Self> {
        let publisher = Arc::new(Self { node, heats: Mutex::default() });
        tasks.spawn(publisher.clone().publish_forever());
        publisher
    }

    async fn publish_forever(self: Arc<Self>) {
        for sample in (0..SAMPLES_PER_RESEND).cycle() {
            tokio::time::sleep(INTERVAL).await;
            for (heat, runs) in self.heats.lock().iter_mut() {
                let read = |Sampled { run, sent }: &mut Sampled| {
                    run.inspect(|played| {
                        let is_news = sent.replace(played.seq()) != Some(played.seq());
                        (is_news || sample == 0).then(|| (run.player, played.board().progress()))
                    })
                };
                let racers: Vec<_> = runs.values_mut().filter_map(read).collect();
                if let Some(code) = heat.get(PRIVATE.len()..PRIVATE.len() + codes::SHORT)
                    && !racers.is_empty()
                {
                    let progress = Progress { heat: heat.clone(), racers };
                    self.node.pubsub.publish(&progress_topic(code), &progress);
                }
            }
        }
    }
}

fn private_heat(run: &OpenRun) -> Option<&String> {
    run.seat.as_ref().filter(|seat| seat.is_private()).map(|seat| &seat.heat)
}

impl RunObserver for ProgressPublisher {
    fn shown(&self, run: &Arc<OpenRun>) {
        let Some(heat) = private_heat(run) else { return };
        let sampled = Sampled { run: run.clone(), sent: None };
        self.heats.lock().entry(heat.clone()).or_default().insert(run.info.id, sampled);
    }

    fn hidden(&self, run: &Arc<OpenRun>) {
        let Some(heat) = private_heat(run) else { return };
        let mut heats = self.heats.lock();
        let Some(runs) = heats.get_mut(heat) else { return };
        if runs.get(&run.info.id).is_some_and(|held| Arc::ptr_eq(&held.run, run)) {
            runs.remove(&run.info.id);
        }
        if runs.is_empty() {
            heats.remove(heat);
        }
    }
}
