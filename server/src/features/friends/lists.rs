//! Reads friend lists as SQL has them, without presence, for many players at a time.

use std::{collections::HashMap, sync::Arc};

use parlor_shared::protocol::{Audience, Friend, FriendList, PlayerId, api::Relationship};

use super::store::{self, Relation};
use crate::{
    features::players::store::no_player,
    platform::{batcher::Batcher, error::Result, node::Node, tasks::Tasks},
};

/// A list may have 200 friends.
const PER_BATCH: usize = 100;

pub struct FriendLists(Batcher<PlayerId, Option<FriendList>>);

impl FriendLists {
    pub fn start(node: &Arc<Node>, tasks: &Tasks) -> Self {
        Self(Batcher::start(node, tasks, PER_BATCH, read_all))
    }

    pub async fn read(&self, player: PlayerId) -> Result<FriendList> {
        self.0.ask(player).await?.ok_or_else(no_player)
    }
}

async fn read_all(node: Arc<Node>, players: Vec<PlayerId>) -> Result<Vec<Option<FriendList>>> {
    let db = &node.db;
    let empty =
        |(player, friend_code)| (player, FriendList { friend_code, ..FriendList::default() });
    let mut lists: HashMap<_, _> =
        store::friend_codes(db, &players).await?.into_iter().map(empty).collect();
    for (player, invitation) in store::list_invitations(db, &players, node.clock.now()).await? {
        lists.entry(player).and_modify(|list| list.invitations.push(invitation));
    }
    for (player, relation) in store::relations_of(db, &players).await? {
        lists.entry(player).and_modify(|list| add(list, relation));
    }
    Ok(players.iter().map(|player| lists.get(player).cloned()).collect())
}

fn add(list: &mut FriendList, Relation { player, audience, relationship, .. }: Relation) {
    let can_watch = audience != Audience::Nobody;
    match relationship {
        Relationship::Friend => {
            list.friends.push(Friend { player, can_watch, is_online: false, playing: None });
        }
        Relationship::Asking => list.asking.push(player),
        Relationship::Asked => list.asked.push(player),
        Relationship::Blocked => list.blocked.push(player),
        Relationship::Own | Relationship::Stranger => {}
    }
}
