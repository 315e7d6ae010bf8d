//! Tells every node that an account has changed, or that a device or a whole player is signed out.

use parlor_shared::protocol::{Me, PlayerId};
use serde::{Deserialize, Serialize};

use super::account::DeviceId;
use crate::platform::pubsub::{PubSub, Topic};

pub fn account_topic() -> Topic<Me> {
    Topic::new("accounts")
}

pub fn sign_out_topic() -> Topic<SignedOut> {
    Topic::new("sign-outs")
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SignedOut {
    pub player: PlayerId,
    /// `None` for all of the player's.
    pub device: Option<DeviceId>,
}

pub fn publish_sign_out(pubsub: &PubSub, player: PlayerId, device: Option<DeviceId>) {
    pubsub.publish(&sign_out_topic(), &SignedOut { player, device });
}
