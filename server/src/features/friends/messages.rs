//! Tells every node that a player or their relations have changed. SQL has the details.

use parlor_shared::protocol::PlayerId;

use super::store::Relation;
use crate::platform::pubsub::{PubSub, Topic};

pub fn friend_list_topic(player: PlayerId) -> Topic<()> {
    Topic::new(format!("friends:{player}"))
}

/// The player's name, audience, friends or blocks have changed, and with them who may see what.
pub fn privacy_topic(player: PlayerId) -> Topic<()> {
    Topic::new(format!("privacy:{player}"))
}

/// Has the player's own friend list, and the access of all who watch them, read again.
pub fn publish_player_change(pubsub: &PubSub, player: PlayerId) {
    pubsub.publish(&privacy_topic(player), &());
    pubsub.publish(&friend_list_topic(player), &());
}

/// Has the friend lists of these other players read again.
pub fn publish_to_relations(pubsub: &PubSub, relations: &[Relation]) {
    for relation in relations {
        pubsub.publish(&friend_list_topic(relation.player.id), &());
    }
}
