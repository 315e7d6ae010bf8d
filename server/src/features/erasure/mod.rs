//! Erasing a player. It takes effect at once, and leaves a job for their runs.

mod routes;
pub mod store;
mod sweep;

use std::sync::Arc;

use parlor_shared::protocol::PlayerId;

pub use self::routes::routes;
use crate::{
    features::{
        friends::{self, publish_player_change, publish_to_relations, store::Relation},
        player_jobs::PlayerJobs,
        players::publish_sign_out,
    },
    platform::{error::Result, node::Node, pubsub::PubSub},
};

pub struct Erasure {
    node: Arc<Node>,
    jobs: Arc<PlayerJobs>,
}

impl Erasure {
    pub fn new(node: Arc<Node>, jobs: Arc<PlayerJobs>) -> Self {
        Self { node, jobs }
    }

    pub async fn erase(&self, player: PlayerId) -> Result<()> {
        let db = &self.node.db;
        let relations = friends::store::relations(db, player).await?;
        store::begin_erasing(db, player, self.node.clock.now()).await?;
        publish_removal(&self.node.pubsub, player, &relations);
        self.jobs.work_on_job(player).await;
        db.purge_deleted_rows().await;
        Ok(())
    }
}

/// Closes the sockets of a player who is gone, and takes them off the lists of their `relations`.
pub fn publish_removal(pubsub: &PubSub, player: PlayerId, relations: &[Relation]) {
    publish_sign_out(pubsub, player, None);
    publish_player_change(pubsub, player);
    publish_to_relations(pubsub, relations);
}
