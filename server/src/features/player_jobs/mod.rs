//! Work on one player's rows that may be too long for one transaction: erasing their runs, or
//! ranking them again. Each step commits its own progress, so any node can go on from there.

pub mod store;

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::PlayerId;
use tokio::time::{sleep, timeout};

use crate::{
    features::leaderboards::Leaderboards,
    platform::{due_jobs::DueJob, error::Result, node::Node, step_size::StepSize},
};

const JOB: DueJob = DueJob { name: "erase and recount players", interval: Duration::ZERO };
const RUNS_PER_STEP: u32 = 500;
/// A request works on its job for this long, and leaves the rest to the background.
const LONGEST_WAIT_FOR_A_JOB: Duration = Duration::from_secs(10);
const JOB_POLL_INTERVAL: Duration = Duration::from_secs(5);

pub struct PlayerJobs {
    node: Arc<Node>,
    leaderboards: Arc<Leaderboards>,
}

impl PlayerJobs {
    pub fn new(node: Arc<Node>, leaderboards: Arc<Leaderboards>) -> Self {
        Self { node, leaderboards }
    }

    /// So that all but the longest jobs are done when the request that left them is answered.
    pub async fn work_on_job(&self, player: PlayerId) {
        let mut size = StepSize::up_to(RUNS_PER_STEP);
        timeout(LONGEST_WAIT_FOR_A_JOB, self.finish_job(player, &mut size)).await.ok();
    }

    pub async fn finish_jobs_forever(self: Arc<Self>) {
        let mut size = StepSize::up_to(RUNS_PER_STEP);
        loop {
            let players = store::players_with_jobs(&self.node.db).await.unwrap_or_default();
            if !players.is_empty() {
                JOB.do_if_due(&self.node, self.finish_jobs(players, &mut size)).await.ok();
            }
            sleep(JOB_POLL_INTERVAL).await;
        }
    }

    async fn finish_jobs(&self, players: Vec<PlayerId>, size: &mut StepSize) {
        for player in players {
            match self.finish_job(player, size).await {
                Ok(()) => self.node.db.purge_deleted_rows().await,
                Err(error) => {
                    tracing::warn!(player = player.0, %error, "cannot erase or recount yet")
                }
            }
        }
    }

    async fn finish_job(&self, player: PlayerId, size: &mut StepSize) -> Result<()> {
        loop {
            let rest = size.take(|runs| store::advance_job(&self.node.db, player, runs)).await?;
            self.leaderboards.note_outbox_filled();
            if rest.is_none() {
                return Ok(());
            }
        }
    }
}
