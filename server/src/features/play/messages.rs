//! What nodes say to each other when a run changes hands.

use parlor_shared::protocol::RunId;
use serde::{Deserialize, Serialize};

use crate::platform::pubsub::Topic;

pub fn node_topic(node: &str) -> Topic<NodeMessage> {
    Topic::new(format!("node:{node}"))
}

#[derive(Debug, Serialize, Deserialize)]
pub enum NodeMessage {
    /// Save the run and let go of it, if the claim is good.
    Release {
        run: RunId,
        /// The latest that the asker knew of. A later one is not meant.
        epoch: u32,
        claim: Claim,
        requester: String,
        ticket: u64,
    },
    Reply {
        ticket: u64,
        reply: OwnerReply,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum OwnerReply {
    /// It has saved the run and let go, or no longer had it.
    Released,
    /// The claim is not good.
    Refused,
    /// It cannot be reached, or did not answer in time. The next epoch fences it.
    Silent,
}

/// Why a node wants a run.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Claim {
    /// The player asked for it.
    Takeover,
    /// A client that held this epoch has reconnected. Good unless a later epoch has played.
    Reconnect { epoch: u32 },
    /// It is overdue or abandoned. Good unless it has a socket.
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
