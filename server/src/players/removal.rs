//! Banning and erasing players.

use parlor_shared::protocol::PlayerId;

use super::Players;
use crate::{
    error::Result,
    live::{SocketNews, Topic},
    store::Relation,
};

impl Players {
    pub async fn erase(&self, player: PlayerId) -> Result<()> {
        let relations = self.0.store.relations(player).await?;
        self.0.store.erase_player(player).await?;
        self.announce_removal(player, &relations);
        Ok(())
    }

    pub async fn set_banned(&self, player: PlayerId, is_banned: bool) -> Result<()> {
        let relations = self.0.store.relations(player).await?;
        self.0.store.set_banned(player, is_banned.then(|| self.0.clock.now())).await?;
        if is_banned {
            self.announce_removal(player, &relations);
        }
        Ok(())
    }

    fn announce_removal(&self, player: PlayerId, relations: &[Relation]) {
        self.0.live.publish(&Topic::sockets(), &SocketNews::SignOut { player, device: None });
        self.announce_change(player);
        self.tell_relations(relations);
    }
}
