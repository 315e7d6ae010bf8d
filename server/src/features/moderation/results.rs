//! Looking into results, and deciding whether they count.

use parlor_shared::replay::RunCase;
use parlor_shared::{
    protocol::{
        PlayerId, Review, RunId,
        api::{Act, FinishedRun, PlayerRun},
    },
    replay::Replay,
};

use super::{Moderation, store::results};
use crate::{
    features::{
        access::{Subject, Viewer, Visibility},
        runs::{self, store::StoredRun},
        staff::{Moderator, Object},
    },
    platform::{
        db::Statement,
        error::{Error, Result},
    },
};

impl Moderation {
    pub(super) async fn runs_of(
        &self,
        player: PlayerId,
        before: RunId,
        limit: u32,
    ) -> Result<Vec<PlayerRun>> {
        let owner = self.players.with_id(player).await?.player();
        let runs = runs::store::finished_runs(&self.node.db, player, before, limit).await?;
        let case = |FinishedRun { run, result }| PlayerRun { player: owner.clone(), run, result };
        Ok(runs.into_iter().map(case).collect())
    }

    /// Only a run for a leaderboard is a moderator's business.
    pub(super) async fn case(&self, by: &Moderator, run: RunId) -> Result<RunCase> {
        let missing = || Error::not_found("finished run for a leaderboard");
        let reports = results::count_reports(&self.node.db, run).await?.ok_or_else(missing)?;
        let (privacy, StoredRun { info, deal, result, .. }) = self.access.finished_run(run).await?;
        let viewer = Viewer { account: by.account.as_ref(), link: None };
        let visibility = self.access.visibility(viewer, Subject::UnderReview(&info)).await?;
        let replay = Replay {
            run: info,
            player: privacy.owner.player(),
            terms: deal.terms,
            board: deal.board.clone(),
            steps: self.history.steps(run).await?,
            result: result.ok_or_else(missing)?,
        };
        Ok(RunCase {
            player: replay.player.clone(),
            run: replay.run.clone(),
            result: replay.result.clone(),
            reports,
            times_ms: replay.steps.iter().map(|step| step.time_ms).collect(),
            replay: (visibility == Visibility::Full).then_some(replay),
        })
    }

    /// Takes a result off the leaderboards. The player's next best takes its place.
    pub(super) async fn strike(&self, by: &Moderator, run: RunId) -> Result<()> {
        self.review(run, Some(Review::Struck), self.decision(by, Act::Strike, run).await?).await
    }

    /// Lets a held or struck result count.
    pub(super) async fn clear(&self, by: &Moderator, run: RunId) -> Result<()> {
        self.review(run, None, self.decision(by, Act::Clear, run).await?).await
    }

    pub(super) async fn keep_result(&self, by: &Moderator, run: RunId) -> Result<()> {
        let entry = self.decision(by, Act::KeepResult, run).await?;
        self.node.db.execute_all(vec![results::dismiss_reports(run), entry]).await
    }

    /// The log's entry for it, if this moderator may decide on the run.
    async fn decision(&self, by: &Moderator, act: Act, run: RunId) -> Result<Statement> {
        let stored = runs::store::find_run(&self.node.db, run).await?;
        let player =
            self.subject(by, stored.ok_or_else(|| Error::not_found("run"))?.player).await?;
        Ok(by.log_entry(act, Object::Run(player.id, run)))
    }

    async fn review(&self, run: RunId, review: Option<Review>, entry: Statement) -> Result<()> {
        let player = results::review_run(&self.node.db, run, review, entry).await?;
        self.jobs.work_on_job(player).await;
        Ok(())
    }
}
