//! What players have played: results, profiles, the archive and replays.

mod retention;
mod routes;
mod store;

use std::{cmp::Reverse, sync::Arc};

use parlor_shared::{
    day::Day,
    protocol::{
        Player, PlayerId, RunId, RunKind, RunResult,
        api::{
            Archive, ArchiveDay, DayResult, FinishedRun, GameProfile, Profile, Record, RunPage, Tie,
        },
    },
    replay::{Replay, Step},
};

pub use self::{retention::retire_runs_forever, routes::routes};
use crate::{
    features::{
        access::{Access, Sight, Subject, Viewer},
        players::store::Account,
        runs::store::StoredRun,
        streaks::Streaks,
    },
    platform::{
        error::{Error, Result},
        node::Node,
    },
};

/// 53 weeks.
const CALENDAR_DAYS: i32 = 371;
const CHART_RESULTS: u32 = 30;

#[derive(Clone)]
pub struct History {
    pub node: Arc<Node>,
    access: Arc<Access>,
}

impl History {
    pub fn new(node: Arc<Node>, access: Arc<Access>) -> Self {
        Self { node, access }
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
        let mut runs = self.node.store.finished_runs(player, before, limit + 1).await?;
        let has_more = runs.len() > limit as usize;
        runs.truncate(limit as usize);
        Ok(RunPage { next: runs.last().filter(|_| has_more).map(|last| last.run.id), runs })
    }

    pub async fn record(&self, player: &Account, game: &str) -> Result<Record> {
        let (store, game) = (&self.node.store, self.node.game(game)?.name());
        Ok(Record {
            coins: store.coins(player.id).await?,
            bests: store.bests(player.id, game).await?,
            open: store.open_runs(player.id, game).await?,
        })
    }

    pub async fn profile(&self, viewer: &Account, player: PlayerId) -> Result<Profile> {
        let (store, today) = (&self.node.store, self.node.clock.today());
        let owner = self.access.player(viewer.into(), player).await?;
        let mut games = Vec::new();
        for game in self.node.catalog.games() {
            let (bests, others): (Vec<_>, Vec<_>) =
                store.bests(player, game.name()).await?.into_iter().partition(|best| {
                    game.mode(&best.mode, None).is_ok_and(|mode| mode.has_leaderboard)
                });
            let attempts = store.finished_attempts(player, game.name(), CHART_RESULTS).await?;
            let dailies = attempts.into_iter().rev().filter_map(|FinishedRun { run, result }| {
                Some(DayResult { day: run.day?, run: run.id, outcome: result.outcome })
            });
            let (game, other_bests) = (game.name().to_owned(), others.len() as u32);
            games.push(GameProfile { game, bests, other_bests, dailies: dailies.collect() });
        }
        let mut days = store.streak_days(player).await?;
        let streaks = Streaks::of(&days, today);
        days.retain(|&day| day > today.plus(-CALENDAR_DAYS));
        Ok(Profile {
            player: owner.player(),
            tie: if player == viewer.id { Tie::Own } else { Tie::Friend },
            created_at: owner.created_at,
            today,
            streak: streaks.current,
            longest_streak: streaks.longest,
            days,
            games,
        })
    }

    pub async fn archive(
        &self,
        player: &Account,
        before: Option<Day>,
        limit: u32,
    ) -> Result<Archive> {
        let (today, first_day) = (self.node.clock.today(), self.node.installation.first_day);
        let last = before.map_or(today, |before| before.min(today)).plus(-1);
        let first = first_day.max(last.plus(1 - limit as i32));
        let mut runs = self.node.store.finished_dailies(player.id, (first, last)).await?;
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
        let (door, stored) = self.access.finished_run(run).await?;
        let sight = self.access.sight(viewer, Subject::Run(&door, &stored.info)).await?;
        let result = stored.result.filter(|_| sight != Sight::Nothing);
        Ok((
            door.owner.player(),
            stored.info.game,
            result.ok_or_else(|| Error::not_found("replay"))?,
        ))
    }

    pub async fn steps(&self, run: RunId) -> Result<Vec<Step>> {
        Ok(self.node.store.log(run).await?.0.iter().map(Step::from).collect())
    }
}
