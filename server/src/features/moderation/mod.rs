//! Reports from players, and the operator's decisions on names, bans and results.

mod routes;
pub mod store;

use std::sync::Arc;

use parlor_shared::protocol::{
    ErrorCode, Player, PlayerId, Review, RunId,
    api::{FinishedRun, PlayerRun, PlayerSummary},
};

pub use self::routes::routes;
use crate::{
    features::{
        erasure::publish_removal,
        friends,
        leaderboards::Leaderboards,
        player_jobs::PlayerJobs,
        players::{Account, Players},
        profiles::Profiles,
        runs,
    },
    platform::{
        error::{Error, Result},
        node::Node,
    },
};

pub struct Moderation {
    node: Arc<Node>,
    players: Arc<Players>,
    leaderboards: Arc<Leaderboards>,
    profiles: Arc<Profiles>,
    jobs: Arc<PlayerJobs>,
}

impl Moderation {
    pub fn new(
        node: Arc<Node>,
        players: Arc<Players>,
        leaderboards: Arc<Leaderboards>,
        profiles: Arc<Profiles>,
        jobs: Arc<PlayerJobs>,
    ) -> Self {
        Self { node, players, leaderboards, profiles, jobs }
    }

    pub async fn report(&self, reporter: &Account, player: PlayerId) -> Result<()> {
        if self.players.with_id(player).await?.population != reporter.population {
            return Err(Error::not_found("player"));
        }
        store::add_report(&self.node.db, reporter.id, player).await
    }

    pub async fn reported(&self, before: i64, limit: u32) -> Result<Vec<PlayerSummary>> {
        store::reported_players(&self.node.db, PlayerId(before), limit).await
    }

    pub async fn dismiss_reports(&self, player: PlayerId) -> Result<()> {
        store::dismiss_reports(&self.node.db, self.players.with_id(player).await?.id).await
    }

    /// It settles the player's reports, which their own change of name does not.
    pub async fn rename(&self, player: PlayerId, wanted: Option<&str>) -> Result<Player> {
        let name = self.profiles.rename(player, wanted).await?.name;
        store::dismiss_reports(&self.node.db, player).await?;
        Ok(Player { id: player, name })
    }

    pub async fn search(&self, part: &str, before: i64, limit: u32) -> Result<Vec<PlayerSummary>> {
        if part.contains(char::is_control) {
            return Err(Error::denied(ErrorCode::BadName, "no name has a control character"));
        }
        store::players_named(&self.node.db, part, PlayerId(before), limit).await
    }

    pub async fn ban(&self, player: PlayerId) -> Result<()> {
        let relations = friends::store::relations(&self.node.db, player).await?;
        store::ban(&self.node.db, player, self.node.clock.now()).await?;
        self.leaderboards.note_outbox_filled();
        publish_removal(&self.node.pubsub, player, &relations);
        Ok(())
    }

    pub async fn lift_ban(&self, player: PlayerId) -> Result<()> {
        store::lift_ban(&self.node.db, player).await?;
        self.jobs.work_on_job(player).await;
        Ok(())
    }

    pub async fn runs_of(
        &self,
        player: PlayerId,
        before: i64,
        limit: u32,
    ) -> Result<Vec<PlayerRun>> {
        let owner = self.players.with_id(player).await?.player();
        let runs = runs::store::finished_runs(&self.node.db, player, RunId(before), limit).await?;
        let case = |FinishedRun { run, result }| PlayerRun { player: owner.clone(), run, result };
        Ok(runs.into_iter().map(case).collect())
    }

    pub async fn flagged(&self, before: i64, limit: u32) -> Result<Vec<PlayerRun>> {
        store::held_runs(&self.node.db, RunId(before), limit).await
    }

    /// Takes a result off the leaderboards. The player's next best takes its place.
    pub async fn strike(&self, run: RunId) -> Result<()> {
        self.review(run, Some(Review::Struck)).await
    }

    /// Lets a held or struck result count.
    pub async fn clear(&self, run: RunId) -> Result<()> {
        self.review(run, None).await
    }

    async fn review(&self, run: RunId, review: Option<Review>) -> Result<()> {
        let player = store::review_run(&self.node.db, run, review).await?;
        self.jobs.work_on_job(player).await;
        Ok(())
    }
}
