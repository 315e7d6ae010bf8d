//! What the home screen shows: today's dailies as they stand for one player, and their streak.

mod dailies;
mod routes;

use std::sync::Arc;

use parlor_shared::protocol::api::Dailies;

use self::dailies::{Reading, Viewer};
pub use self::routes::routes;
use crate::{
    features::{leaderboards::Leaderboards, players::Account, presence::Presence},
    platform::{batcher::Batcher, error::Result, node::Node, tasks::Tasks},
};

/// A player may have a thousand days of a streak.
const PLAYERS_PER_BATCH: usize = 200;

pub struct Home {
    leaderboards: Arc<Leaderboards>,
    readings: Batcher<Viewer, Reading>,
}

impl Home {
    pub fn start(
        node: &Arc<Node>,
        presence: Arc<Presence>,
        leaderboards: Arc<Leaderboards>,
        tasks: &Tasks,
    ) -> Self {
        let ranks = leaderboards.clone();
        let read = move |node, viewers| {
            dailies::read(node, ranks.clone(), presence.people_playing(), viewers)
        };
        Self { leaderboards, readings: Batcher::start(node, tasks, PLAYERS_PER_BATCH, read) }
    }

    /// Only a player whose own result has yet to reach the live rankings waits for them.
    pub async fn dailies(&self, player: &Account) -> Result<Dailies> {
        let viewer = Viewer { player: player.id, population: player.population };
        let reading = self.readings.ask(viewer).await?;
        if reading.lacks_a_rank && self.leaderboards.await_results().await.is_ok() {
            return Ok(self.readings.ask(viewer).await?.dailies);
        }
        Ok(reading.dailies)
    }
}
