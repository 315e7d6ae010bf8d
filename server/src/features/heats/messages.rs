//! What the nodes of one heat say to each other.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    features::play::{OpenRun, RunObserver},
    platform::pubsub::{PubSub, Topic},
};

pub fn heat_topic(heat: &str) -> Topic<HeatMessage> {
    Topic::new(format!("heat:{heat}"))
}

#[derive(Debug, Serialize, Deserialize)]
pub enum HeatMessage {
    /// A racer has joined or finished; SQL has the details.
    RosterChanged,
    /// `(lane, progress)` for the sender's racers.
    Progress(Vec<(u32, u64)>),
}

/// Tells a heat that one of its racers has a result.
pub struct FinishPublisher(pub Arc<PubSub>);

impl RunObserver for FinishPublisher {
    fn finished(&self, run: &OpenRun) {
        if let Some(seat) = &run.seat {
            self.0.publish(&heat_topic(&seat.group_name()), &HeatMessage::RosterChanged);
        }
    }
}
