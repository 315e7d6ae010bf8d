//! The topics that nodes speak on, and what they say.

use std::marker::PhantomData;

use parlor_shared::{
    day::Timestamp,
    flat::Ints,
    protocol::{Activity, Cheer, Player, PlayerId, RunId, RunInfo},
    run::RunState,
};
use serde::{Deserialize, Serialize};

use crate::platform::{population::BoardKey, tokens::DeviceId};

/// A channel that carries messages of type `M`.
pub struct Topic<M>(String, PhantomData<fn(M) -> M>);

impl<M> Topic<M> {
    pub fn name(&self) -> &str {
        &self.0
    }

    fn named(name: String) -> Self {
        Self(name, PhantomData)
    }
}

impl Topic<NodeMail> {
    pub fn node(node: &str) -> Self {
        Self::named(format!("node:{node}"))
    }
}

impl Topic<Lease> {
    /// Heard by all nodes, since a watcher does not know which one the player is on.
    pub fn leases() -> Self {
        Self::named("leases".into())
    }
}

impl Topic<FeedNews> {
    pub fn feed(player: PlayerId) -> Self {
        Self::named(format!("feed:{player}"))
    }
}

impl Topic<HeatNews> {
    pub fn heat(heat: &str) -> Self {
        Self::named(format!("heat:{heat}"))
    }
}

impl Topic<SocketNews> {
    /// Heard by all nodes, any of which may have a socket of the player.
    pub fn sockets() -> Self {
        Self::named("sockets".into())
    }
}

impl Topic<CircleNews> {
    pub fn circle(player: PlayerId) -> Self {
        Self::named(format!("circle:{player}"))
    }
}

impl Topic<()> {
    /// Every node listens and none speaks, so that they can be counted.
    pub fn nodes() -> Self {
        Self::named("nodes".into())
    }

    /// Says only that the private race has changed.
    pub fn lobby(code: &str) -> Self {
        Self::named(format!("lobby:{code}"))
    }

    /// Says only that the ranking has changed.
    pub fn ranking(board: &BoardKey) -> Self {
        Self::named(format!("ranking:{board}"))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum NodeMail {
    /// Save the run and let go of it, if the claim is good.
    Release {
        run: RunId,
        /// The latest that the asker knew of. A later one is not meant.
        epoch: Option<u32>,
        claim: Claim,
        asker: String,
        ticket: u64,
    },
    Released {
        ticket: u64,
        has_let_go: bool,
    },
}

/// Why a node wants a run.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Claim {
    /// The player asked for it.
    Takeover,
    /// A client that held this epoch has reconnected. Good unless a later epoch has played.
    Reconnect { epoch: u32 },
    /// Its deadline has passed. Good unless it has a socket, which then closes it.
    Expiry,
}

impl Claim {
    /// The latest epoch that may have written for this claim to be good.
    pub fn latest_writer(self) -> u32 {
        match self {
            Self::Reconnect { epoch } => epoch,
            Self::Takeover | Self::Expiry => u32::MAX,
        }
    }
}

/// Asks whichever node has the player to publish their moves for a while.
#[derive(Debug, Serialize, Deserialize)]
pub struct Lease {
    pub player: PlayerId,
    pub wants_snapshot: bool,
    /// The node that asks, and those who watch through it.
    #[serde(default)]
    pub node: String,
    #[serde(default)]
    pub crowd: Crowd,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Crowd {
    pub count: u32,
    pub named: Vec<Player>,
}

impl Crowd {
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
pub enum FeedNews {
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
    /// From any node: the player's name, audience, friends or blocks have changed.
    DoorChanged,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum HeatNews {
    /// A racer has joined or finished; SQL has the details.
    RosterChanged,
    /// `(lane, progress)` for the sender's racers.
    Progress(Vec<(u32, u64)>),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum SocketNews {
    /// Tell `asker` of these players, now and for a while.
    RollCall {
        asker: PlayerId,
        players: Vec<PlayerId>,
    },
    /// Close the sockets of one device, or of all.
    SignOut {
        player: PlayerId,
        device: Option<DeviceId>,
    },
    Cheer {
        player: PlayerId,
        from: Player,
        cheer: Cheer,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum CircleNews {
    /// SQL has the details.
    Changed,
    Present {
        node: String,
        players: Vec<(PlayerId, Status)>,
    },
}

/// A player as one node knows them.
#[derive(Debug, Serialize, Deserialize)]
pub enum Status {
    Away,
    Online,
    Playing(Activity),
}
