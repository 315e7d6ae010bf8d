//! Clubs: a group's own table of the dailies.

mod admin_routes;
mod champions;
mod key_routes;
mod page;
mod points;
mod roles;
mod room;
mod routes;
mod spreadsheet;
pub mod store;

use std::sync::Arc;

use parlor_shared::protocol::{
    ClubId, PlayerId,
    api::{ClubSummary, Joining, NewClub},
};

pub use self::routes::routes;
use self::{
    room::{ClubRoom, Follower},
    store::changes::{self, Change},
};
use crate::{
    features::{
        barred_words,
        friends::privacy_topic,
        players::{self, Account, account_topic},
    },
    platform::{
        codes,
        error::Result,
        mailbox::Mailbox,
        node::Node,
        population::Population,
        pubsub::Topic,
        rooms::{Membership, Rooms},
    },
};

/// 50 bits, since it lasts and may admit people to a members-only site.
pub const CODE_LENGTH: usize = 10;

pub struct Clubs {
    node: Arc<Node>,
    rooms: Rooms<ClubRoom>,
}

/// Says only that the club's members or settings have changed.
fn club_topic(club: ClubId) -> Topic<()> {
    Topic::new(format!("club:{club}"))
}

impl Clubs {
    pub fn new(node: Arc<Node>) -> Self {
        Self { rooms: Rooms::new(node.pubsub.clone()), node }
    }

    /// Sends the club's page, for as long as the membership is kept.
    pub async fn follow(
        &self,
        player: &Account,
        club: ClubId,
        mailbox: &Arc<Mailbox>,
    ) -> Result<Membership> {
        store::role_in(&self.node.db, club, player.id).await?;
        let follower = Follower { player: player.id, is_out: false };
        self.rooms.join(club, follower, mailbox, || ClubRoom::new(self.node.clone(), club)).await
    }

    /// For anyone who has the code. Without a player, it is for a link's preview.
    pub async fn look_up(&self, player: Option<&Account>, typed: &str) -> Result<ClubSummary> {
        let code = codes::read(typed).ok_or_else(store::no_club)?;
        let nobody = (PlayerId(0), Population::People);
        let viewer = player.map_or(nobody, |player| (player.id, player.population));
        store::with_code(&self.node.db, viewer, code, self.node.today()).await
    }

    async fn create(&self, maker: &Account, mut wanted: NewClub) -> Result<ClubSummary> {
        wanted.name = barred_words::allowed_name(&self.node.db, &wanted.name).await?;
        wanted.maker.name = self.name_in_club(maker, wanted.maker.name).await?;
        let code = codes::generate(CODE_LENGTH);
        let now = (self.node.today(), self.node.clock.now());
        changes::create(&self.node.db, maker, wanted, code.clone(), now).await?;
        self.publish_account(maker.id).await?;
        self.look_up(Some(maker), &code).await
    }

    async fn join(
        &self,
        player: &Account,
        code: &str,
        mut joining: Joining,
    ) -> Result<ClubSummary> {
        let club = self.look_up(Some(player), code).await?.id;
        joining.name = self.name_in_club(player, joining.name).await?;
        self.change(player, club, Change::Join(joining, self.node.clock.now())).await?;
        self.publish_account(player.id).await?;
        self.look_up(Some(player), code).await
    }

    async fn change(&self, caller: &Account, club: ClubId, change: Change) -> Result<()> {
        champions::crown(&self.node, &store::find(&self.node.db, club).await?).await?;
        let player = match change {
            Change::Member(player, _) | Change::Remove(player) => player,
            _ => caller.id,
        };
        changes::apply(&self.node.db, club, caller.id, change).await?;
        self.node.pubsub.publish(&club_topic(club), &());
        self.node.pubsub.publish(&privacy_topic(player), &());
        Ok(())
    }

    /// Empty for the player's own name.
    async fn name_in_club(&self, by: &Account, wanted: Option<String>) -> Result<Option<String>> {
        let Some(wanted) = wanted else { return Ok(None) };
        if wanted.trim().is_empty() {
            return Ok(Some(String::new()));
        }
        barred_words::chosen_name(&self.node.db, by, &wanted).await.map(Some)
    }

    /// Their other devices learn that they have a club.
    async fn publish_account(&self, player: PlayerId) -> Result<()> {
        if let Some(account) = players::store::find_player(&self.node.db, player).await? {
            self.node.pubsub.publish(&account_topic(), &account.me());
        }
        Ok(())
    }
}
