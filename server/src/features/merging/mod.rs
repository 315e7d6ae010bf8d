//! Merging a guest whom a browser has set aside into the player whom it is signed in as.

mod settings;
mod store;

use parlor_shared::protocol::{PlayerId, api::MergeOffer};

use crate::{
    features::players::{Browser, Players, store::Account},
    platform::{
        error::{Error, Result},
        pubsub::{SocketNews, Topic},
    },
};

impl Players {
    /// The guests who can be merged and would bring something, the latest first.
    pub async fn merge_offers(
        &self,
        player: &Account,
        browser: &Browser,
    ) -> Result<Vec<MergeOffer>> {
        let mut offers = Vec::new();
        for guest in browser.others(player) {
            let offer = self.0.store.merge_offer(guest).await?;
            offers.extend(offer.filter(|it| it.runs > 0 || it.friends > 0 || it.presets > 0));
        }
        Ok(offers)
    }

    pub async fn merge(&self, player: &Account, browser: &Browser, guest: PlayerId) -> Result<()> {
        let guest = browser.others(player).find(|other| other.id == guest);
        let guest = guest.ok_or_else(|| Error::not_found("guest in this browser"))?;
        let store = &self.0.store;
        let relations = tokio::try_join!(store.relations(guest.id), store.relations(player.id))?;
        store.merge(guest, player.id, self.0.clock.now()).await?;
        let news = SocketNews::SignOut { player: guest.id, device: None };
        self.0.live.publish(&Topic::sockets(), &news);
        self.announce_change(guest.id);
        self.announce_change(player.id);
        self.tell_relations(&relations.0);
        self.tell_relations(&relations.1);
        self.work_on_job(player.id).await;
        store.purge_deleted_rows().await;
        Ok(())
    }
}
