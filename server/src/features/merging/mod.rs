//! Merging a guest whom a browser has set aside into the player whom it is signed in as.

mod routes;
mod settings;
mod store;

use std::sync::Arc;

use parlor_shared::protocol::{PlayerId, api::MergeOffer};

pub use self::routes::routes;
use crate::{
    features::{
        erasure::publish_removal,
        friends::{self, publish_player_change, publish_to_relations},
        player_jobs::PlayerJobs,
        players::{Account, Browser, Players, account_topic},
    },
    platform::{
        error::{Error, Result},
        node::Node,
    },
};

pub struct Merging {
    node: Arc<Node>,
    players: Arc<Players>,
    jobs: Arc<PlayerJobs>,
}

impl Merging {
    pub fn new(node: Arc<Node>, players: Arc<Players>, jobs: Arc<PlayerJobs>) -> Self {
        Self { node, players, jobs }
    }

    /// The guests who can be merged and would bring something, the latest first.
    pub async fn offers(&self, player: &Account, browser: &Browser) -> Result<Vec<MergeOffer>> {
        let mut offers = Vec::new();
        for guest in browser.others(player) {
            let offer = store::merge_offer(&self.node.db, guest).await?;
            offers.extend(offer.filter(|it| {
                guest.has_clubs
                    || guest.role.is_some()
                    || it.runs > 0
                    || it.friends > 0
                    || it.presets > 0
            }));
        }
        Ok(offers)
    }

    pub async fn merge(&self, player: &Account, browser: &Browser, guest: PlayerId) -> Result<()> {
        let guest = browser.others(player).find(|other| other.id == guest);
        let guest = guest.ok_or_else(|| Error::not_found("guest in this browser"))?;
        let db = &self.node.db;
        let (guests_relations, players_relations) = tokio::try_join!(
            friends::store::relations(db, guest.id),
            friends::store::relations(db, player.id)
        )?;
        store::merge_players(db, guest, player.id, self.node.clock.now()).await?;
        publish_removal(&self.node.pubsub, guest.id, &guests_relations);
        publish_player_change(&self.node.pubsub, player.id);
        publish_to_relations(&self.node.pubsub, &players_relations);
        self.node.pubsub.publish(&account_topic(), &self.players.with_id(player.id).await?.me());
        self.jobs.work_on_job(player.id).await;
        db.purge_deleted_rows().await;
        Ok(())
    }
}
