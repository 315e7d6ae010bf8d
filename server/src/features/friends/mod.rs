//! Friends: asking, accepting, removing and blocking, and the live list of them.

mod lists;
mod messages;
mod room;
mod routes;
pub mod store;

use std::sync::Arc;

use parlor_shared::protocol::{
    ErrorCode, FriendList, PlayerId,
    api::{FriendCodeOwner, Relationship},
};

use self::{lists::FriendLists, room::FriendListRoom, store::IfNotAsked};
pub use self::{
    messages::{friend_list_topic, privacy_topic, publish_player_change, publish_to_relations},
    routes::routes,
};
use crate::{
    features::players::{Account, tidy_name},
    platform::{
        codes,
        error::{Error, Result},
        mailbox::Mailbox,
        node::Node,
        rooms::{Membership, Rooms},
        tasks::Tasks,
    },
};

pub struct Friends {
    node: Arc<Node>,
    lists: Arc<FriendLists>,
    rooms: Rooms<FriendListRoom>,
}

impl Friends {
    pub fn start(node: Arc<Node>, tasks: &Tasks) -> Self {
        let lists = Arc::new(FriendLists::start(&node, tasks));
        Self { lists, rooms: Rooms::new(node.pubsub.clone()), node }
    }

    pub async fn friend_list(&self, player: PlayerId) -> Result<FriendList> {
        self.lists.read(player).await
    }

    /// Sends the list with each friend's presence, for as long as the membership is kept.
    pub async fn follow(&self, player: PlayerId, mailbox: &Arc<Mailbox>) -> Result<Membership> {
        let build = || FriendListRoom::new(self.node.clone(), self.lists.clone(), player);
        self.rooms.join(player, (), mailbox, build).await
    }

    /// The code's player, who must not be banned.
    pub async fn owner_of(&self, typed: &str) -> Result<Account> {
        let code = codes::read(typed).ok_or_else(unknown_code)?;
        let owner = store::player_with_friend_code(&self.node.db, &code).await?;
        owner.filter(|owner| !owner.is_banned).ok_or_else(unknown_code)
    }

    /// To someone who is blocked, the code is nobody's.
    pub async fn look_up(&self, player: &Account, code: &str) -> Result<FriendCodeOwner> {
        let owner = self.owner_of(code).await?;
        let relations = store::relations(&self.node.db, player.id).await?;
        let tie = match relations.iter().find(|relation| relation.player.id == owner.id) {
            _ if owner.population != player.population => return Err(unknown_code()),
            _ if owner.id == player.id => Relationship::Own,
            Some(relation) if relation.has_blocked => return Err(unknown_code()),
            Some(relation) => relation.relationship,
            None => Relationship::Stranger,
        };
        Ok(FriendCodeOwner { player: owner.player(), tie })
    }

    /// Asks to be friends, or accepts if the other has asked first.
    pub async fn ask(&self, player: &Account, code: &str) -> Result<FriendCodeOwner> {
        let other = self.look_up(player, code).await?.player;
        let befriend = store::befriend(&self.node.db, player.id, other.id, IfNotAsked::Ask);
        Ok(FriendCodeOwner { tie: self.change(player, other.id, befriend).await?, player: other })
    }

    /// As [`ask`](Self::ask), for a player whose name has been on the asker's screen.
    pub async fn ask_by_id(&self, player: &Account, other: PlayerId) -> Result<()> {
        if !store::can_have_met(&self.node.db, player, other).await? {
            return Err(Error::not_found("player"));
        }
        let befriend = store::befriend(&self.node.db, player.id, other, IfNotAsked::Ask);
        self.change(player, other, befriend).await.map(drop)
    }

    pub async fn accept(&self, player: &Account, other: PlayerId) -> Result<()> {
        self.change(
            player,
            other,
            store::befriend(&self.node.db, player.id, other, IfNotAsked::Refuse),
        )
        .await
        .map(drop)
    }

    pub async fn remove(&self, player: &Account, other: PlayerId) -> Result<()> {
        self.change(player, other, store::unfriend(&self.node.db, player.id, other)).await
    }

    /// `name` is the one that the player saw.
    pub async fn block(&self, player: &Account, other: PlayerId, name: Option<&str>) -> Result<()> {
        let name = name.map(tidy_name).transpose()?;
        self.change(player, other, store::add_block(&self.node.db, player.id, other, name)).await
    }

    pub async fn unblock(&self, player: &Account, other: PlayerId) -> Result<()> {
        self.change(player, other, store::unblock(&self.node.db, player.id, other)).await
    }

    async fn change<T>(
        &self,
        player: &Account,
        other: PlayerId,
        change: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if other == player.id {
            return Err(Error::denied(ErrorCode::BadRequest, "that is the player who asks"));
        }
        let changed = change.await?;
        publish_player_change(&self.node.pubsub, player.id);
        publish_player_change(&self.node.pubsub, other);
        Ok(changed)
    }
}

fn unknown_code() -> Error {
    Error::not_found("friend code")
}
