//! What players have played: their results, the archive of past dailies, and replays.

mod packing;
mod records;
mod retention;
mod routes;
mod store;

use std::{cmp::Reverse, sync::Arc};

use parlor_shared::{
    day::Day,
    protocol::{
        Player, PlayerId, RunId, RunKind, RunResult,
        api::{Archive, ArchiveDay, FinishedRun, Record, RunPage},
    },
    replay::{Replay, Step},
};

pub use self::{retention::retire_runs_forever, routes::routes};
use crate::{
    features::{
        access::{Access, Subject, Viewer, Visibility},
        players::Account,
        runs::{self, store::StoredRun},
    },
    platform::{
        batcher::Batcher,
        error::{Error, Result},
        node::Node,
        tasks::Tasks,
    },
};

pub struct History {
    node: Arc<Node>,
    access: Arc<Access>,
    records: Batcher<records::PlayerAndGame, Record>,
}

impl History {
    pub fn start(node: Arc<Node>, access: Arc<Access>, tasks: &Tasks) -> Self {
        tasks.spawn(packing::pack_logs_forever(node.clone()));
        let records = Batcher::start(&node, tasks, records::PER_BATCH, records::read);
        Self { node, access, records }
    }

    pub async fn finished_runs(
        &self,
        viewer: &Account,
        player: PlayerId,
        before: Option<RunId>,
        limit: u32,
    ) -> Result<RunPage> {
        if player != viewer.id {
            self.access.player(viewer.into(), player).await?;
        }
        // One more than asked for shows whether there is a next page.
        let before = before.unwrap_or(RunId(i64::MAX));
        let mut runs = runs::store::finished_runs(&self.node.db, player, before, limit + 1).await?;
        let has_more = runs.len() > limit as usize;
        runs.truncate(limit as usize);
        Ok(RunPage { next: runs.last().filter(|_| has_more).map(|last| last.run.id), runs })
    }

    pub async fn record(&self, player: &Account, game: &str) -> Result<Record> {
        self.records.ask((player.id, self.node.game(game)?.name())).await
    }

    pub async fn archive(
        &self,
        player: &Account,
        before: Option<Day>,
        limit: u32,
    ) -> Result<Archive> {
        let today = self.node.today();
        let first_day = self.node.installation.first_day;
        let last = before.map_or(today, |before| before.min(today)).plus(-1);
        let first = first_day.max(last.plus(1 - limit as i32));
        let mut runs =
            runs::store::finished_dailies(&self.node.db, player.id, (first, last)).await?;
        runs.sort_by_key(|FinishedRun { run, result }| {
            let best_first = Reverse(result.outcome.merit.rank_key.map(Reverse));
            (run.day, run.game.clone(), run.kind != RunKind::Daily, best_first)
        });
        runs.dedup_by(|one, other| {
            (one.run.day, &one.run.game) == (other.run.day, &other.run.game)
        });
        let days = (0..).map(|back| last.plus(-back)).take_while(|&day| day >= first).map(|day| {
            let played = runs.iter().filter(|played| played.run.day == Some(day));
            ArchiveDay { day, played: played.cloned().collect() }
        });
        Ok(Archive { days: days.collect(), next: (first > first_day).then_some(first) })
    }

    pub async fn replay(&self, viewer: Viewer<'_>, run: RunId) -> Result<Replay> {
        let (owner, StoredRun { info, deal, result, .. }) = self.access.replay(viewer, run).await?;
        Ok(Replay {
            steps: self.steps(run).await?,
            run: info,
            player: owner.player(),
            terms: deal.terms,
            board: deal.board.clone(),
            result: result.ok_or_else(|| Error::not_found("replay"))?,
        })
    }

    /// Whose run it is, of which game, and how it ended: all that spoils nothing.
    pub async fn result(
        &self,
        viewer: Viewer<'_>,
        run: RunId,
    ) -> Result<(Player, String, RunResult)> {
        let (privacy, stored) = self.access.finished_run(run).await?;
        let visibility =
            self.access.visibility(viewer, Subject::Run(&privacy, &stored.info)).await?;
        let result = stored.result.filter(|_| visibility != Visibility::Nothing);
        Ok((
            privacy.owner.player(),
            stored.info.game,
            result.ok_or_else(|| Error::not_found("replay"))?,
        ))
    }

    pub async fn steps(&self, run: RunId) -> Result<Vec<Step>> {
        Ok(runs::store::read_log(&self.node.db, run).await?.0.iter().map(Step::from).collect())
    }
}
