//! What became of a run, open or finished, and why it is or is not ranked.

use parlor_shared::{
    protocol::{
        PlayerId, Review, RunId, RunKind,
        api::{Ranking, RunDetails, SavedMove},
    },
    run::{Action, Run},
};

use super::{
    Moderation,
    store::details::{self, RankFacts},
};
use crate::{
    features::{
        players::Account,
        runs::{self, store::StoredRun},
    },
    platform::{
        error::{Error, Result},
        population::Population,
    },
};

impl Moderation {
    /// Newest first.
    pub(super) async fn details_of_player(
        &self,
        player: PlayerId,
        before: RunId,
        limit: u32,
    ) -> Result<Vec<RunDetails>> {
        let player = self.players.with_id(player).await?;
        let mut all = Vec::new();
        // One at a time, since a log can be long.
        for run in runs::store::runs_before(&self.node.db, player.id, before, limit).await? {
            all.push(self.describe(&player, run).await?);
        }
        Ok(all)
    }

    pub(super) async fn details_of_run(&self, run: RunId) -> Result<RunDetails> {
        let run = runs::store::find_run(&self.node.db, run).await?;
        let run = run.ok_or_else(|| Error::not_found("run"))?;
        self.describe(&self.players.with_id(run.player).await?, run).await
    }

    async fn describe(&self, player: &Account, stored: StoredRun) -> Result<RunDetails> {
        let db = &self.node.db;
        let facts = details::rank_facts(db, stored.info.id).await?;
        let (log, _) = runs::store::read_log(db, stored.info.id).await?;
        let mut run = Run::begin(self.node.game(&stored.info.game)?, &stored.deal)?;
        log.iter().try_for_each(|entry| run.apply(&entry.diff, entry.time_ms))?;
        let moves = log.iter().filter(|entry| matches!(entry.action, Action::Move(_)));
        let last_move = (1..).zip(moves).last().map(|(number, entry)| SavedMove {
            number,
            seq: entry.seq,
            at: stored.info.starts_at + entry.time_ms as i64,
        });
        Ok(RunDetails {
            ranking: ranking(player, &stored, &facts),
            player: player.player(),
            run: stored.info,
            deadline: facts.deadline,
            last_move,
            progress: run.board().progress(),
            result: stored.result,
        })
    }
}

fn ranking(player: &Account, run: &StoredRun, facts: &RankFacts) -> Ranking {
    match (run.info.kind, &run.result) {
        _ if player.population == Population::Bots => Ranking::Bot,
        (RunKind::Offline, _) => Ranking::Offline,
        (RunKind::Practice, _) => Ranking::Practice,
        (RunKind::Race, _) => Ranking::UnrankedRace,
        (RunKind::Daily, _) if !facts.is_for_a_leaderboard => Ranking::GivenUp,
        _ if !facts.is_for_a_leaderboard => Ranking::NoLeaderboard,
        _ if player.is_banned => Ranking::Banned,
        (_, None) => Ranking::Unfinished,
        (_, Some(result)) => match (result.review, result.outcome.merit.rank_key) {
            (Some(Review::Held), _) => Ranking::Held,
            (Some(Review::Struck), _) => Ranking::Struck,
            (None, None) if result.outcome.merit.assisted => Ranking::Assisted,
            (None, None) => Ranking::NoPlace,
            (None, Some(_)) if facts.is_the_best => Ranking::Ranked,
            (None, Some(_)) => Ranking::Outdone,
        },
    }
}
