//! Reports from players, and the operator's decisions on names and results.

mod routes;
mod store;

use std::sync::Arc;

use parlor_shared::protocol::{
    ErrorCode, PlayerId, Review, RunId,
    api::{Case, Dossier, FinishedRun},
};

pub use self::routes::routes;
use crate::{
    features::players::{Players, store::Account},
    platform::{
        error::{Error, Result},
        node::Node,
    },
};

pub struct Moderation {
    node: Arc<Node>,
    players: Players,
}

impl Moderation {
    pub fn new(node: Arc<Node>, players: Players) -> Self {
        Self { node, players }
    }

    pub async fn report(&self, reporter: &Account, player: PlayerId) -> Result<()> {
        if self.players.with_id(player).await?.league != reporter.league {
            return Err(Error::not_found("player"));
        }
        self.node.store.report(reporter.id, player).await
    }

    pub async fn reported(&self, before: i64, limit: u32) -> Result<Vec<Dossier>> {
        self.node.store.reported_players(PlayerId(before), limit).await
    }

    pub async fn dismiss_reports(&self, player: PlayerId) -> Result<()> {
        self.node.store.dismiss_reports(self.players.with_id(player).await?.id).await
    }

    pub async fn search(&self, part: &str, before: i64, limit: u32) -> Result<Vec<Dossier>> {
        if part.contains(char::is_control) {
            return Err(Error::denied(ErrorCode::BadName, "no name has a control character"));
        }
        self.node.store.players_named(part, PlayerId(before), limit).await
    }

    pub async fn runs_of(&self, player: PlayerId, before: i64, limit: u32) -> Result<Vec<Case>> {
        let owner = self.players.with_id(player).await?.player();
        let runs = self.node.store.finished_runs(player, RunId(before), limit).await?;
        let case = |FinishedRun { run, result }| Case { player: owner.clone(), run, result };
        Ok(runs.into_iter().map(case).collect())
    }

    pub async fn flagged(&self, before: i64, limit: u32) -> Result<Vec<Case>> {
        self.node.store.held_runs(RunId(before), limit).await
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
        let player = self.node.store.review_run(run, review).await?;
        self.players.work_on_job(player).await;
        Ok(())
    }
}
