//! What the nodes of a player and of their watchers say to each other.

use parlor_shared::{
    day::Timestamp,
    flat::Ints,
    protocol::{Cheer, Player, PlayerId, RunId, RunInfo},
    run::RunState,
};
use serde::{Deserialize, Serialize};

use crate::{features::play::OpenRun, platform::pubsub::Topic};

/// Heard by all nodes, since a watcher does not know which one the player is on.
pub fn lease_topic() -> Topic<Lease> {
    Topic::new("leases")
}

pub fn feed_topic(player: PlayerId) -> Topic<FeedMessage> {
    Topic::new(format!("feed:{player}"))
}

/// Heard by all nodes, any of which may have a socket of the player.
pub fn cheer_topic() -> Topic<Cheered> {
    Topic::new("cheers")
}

/// Asks whichever node has the player to publish their moves for a while.
#[derive(Debug, Serialize, Deserialize)]
pub struct Lease {
    pub player: PlayerId,
    pub wants_snapshot: bool,
    /// The node that asks, and those who watch through it.
    pub node: String,

    pub list: WatcherList,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct WatcherList {
    pub count: u32,
    pub named: Vec<Player>,
}

impl WatcherList {
    pub const MAX_NAMED: usize = 8;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub run: RunId,
    pub epoch: u32,
    pub seq: u32,
}

/// From the node that has a watched player. `shown_at` tells which of two open runs is newer.
#[derive(Debug, Serialize, Deserialize)]
pub enum FeedMessage {
    Snapshot {
        at: Position,
        shown_at: Timestamp,
        info: RunInfo,
        state: Box<RunState>,
    },
    Moved {
        at: Position,
        time_ms: u64,
        diff: Ints,
    },
    /// Answers a lease, so that a watcher who missed a message finds out.
    Still {
        at: Position,
        shown_at: Timestamp,
    },
    Left {
        at: Position,
    },
}

impl Position {
    pub fn of(run: &OpenRun, seq: u32) -> Self {
        Self { run: run.info.id, epoch: run.epoch, seq }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Cheered {
    pub player: PlayerId,
    pub from: Player,
    pub cheer: Cheer,
}
