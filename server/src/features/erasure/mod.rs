//! Banning and erasing players. Each takes effect at once, and may leave a job for the rest.

pub mod store;
mod sweep;

use std::time::Duration;

use parlor_shared::protocol::PlayerId;
use tokio::time::{sleep, timeout};

use crate::{
    features::{friends::store::Relation, players::Players},
    platform::{
        error::Result,
        pubsub::{SocketNews, Topic},
        step_size::StepSize,
    },
};

const RUNS_PER_STEP: u32 = 500;
/// A request works on its job for this long, and leaves the rest to the background.
const LONGEST_WAIT_FOR_A_JOB: Duration = Duration::from_secs(10);
const JOB_POLL_INTERVAL: Duration = Duration::from_secs(5);

impl Players {
    pub async fn erase(&self, player: PlayerId) -> Result<()> {
        let store = &self.0.store;
        let relations = store.relations(player).await?;
        store.begin_erasing(player, self.0.clock.now()).await?;
        self.announce_removal(player, &relations);
        self.work_on_job(player).await;
        store.purge_deleted_rows().await;
        Ok(())
    }

    pub async fn ban(&self, player: PlayerId) -> Result<()> {
        let relations = self.0.store.relations(player).await?;
        self.0.store.ban(player, self.0.clock.now()).await?;
        self.announce_removal(player, &relations);
        Ok(())
    }

    pub async fn lift_ban(&self, player: PlayerId) -> Result<()> {
        self.0.store.lift_ban(player).await?;
        self.work_on_job(player).await;
        Ok(())
    }

    /// So that all but the longest jobs are done when the request that left them is answered.
    pub async fn work_on_job(&self, player: PlayerId) {
        let mut size = StepSize::up_to(RUNS_PER_STEP);
        timeout(LONGEST_WAIT_FOR_A_JOB, self.finish_job(player, &mut size)).await.ok();
    }

    /// Every node does, since the steps of a job take turns.
    pub async fn finish_jobs_forever(self) {
        let store = &self.0.store;
        let mut size = StepSize::up_to(RUNS_PER_STEP);
        loop {
            for player in store.players_with_jobs().await.unwrap_or_default() {
                match self.finish_job(player, &mut size).await {
                    Ok(()) => store.purge_deleted_rows().await,
                    Err(error) => {
                        tracing::warn!(player = player.0, %error, "cannot erase or recount yet");
                    }
                }
            }
            sleep(JOB_POLL_INTERVAL).await;
        }
    }

    async fn finish_job(&self, player: PlayerId, size: &mut StepSize) -> Result<()> {
        while size.take(|runs| self.0.store.advance_job(player, runs)).await?.is_some() {}
        Ok(())
    }

    fn announce_removal(&self, player: PlayerId, relations: &[Relation]) {
        self.0.live.publish(&Topic::sockets(), &SocketNews::SignOut { player, device: None });
        self.announce_change(player);
        self.tell_relations(relations);
    }
}
