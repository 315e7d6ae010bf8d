//! Presence is stored nowhere. A node asks all nodes about some players, and each reports its own.

use parlor_shared::protocol::{Activity, ClubId, PlayerId};
use serde::{Deserialize, Serialize};

use crate::platform::pubsub::Topic;

/// Heard by all nodes, any of which may have a socket of the players.
pub fn presence_query_topic() -> Topic<PresenceQuery> {
    Topic::new("presence")
}

pub fn presence_report_topic(asker: Asker) -> Topic<PresenceReport> {
    Topic::new(match asker {
        Asker::FriendList(player) => format!("presence:{player}"),
        Asker::Club(club) => format!("presence:club:{club}"),
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Asker {
    FriendList(PlayerId),
    Club(ClubId),
}

/// Tell `asker` of these players, now and for a while.
#[derive(Debug, Serialize, Deserialize)]
pub struct PresenceQuery {
    pub asker: Asker,
    pub players: Vec<PlayerId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PresenceReport {
    pub node: String,
    pub players: Vec<(PlayerId, Status)>,
}

/// A player as one node knows them.
#[derive(Debug, Serialize, Deserialize)]
pub enum Status {
    Away,
    Online,
    Playing(Activity),
}
