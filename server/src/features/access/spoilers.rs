//! Keeps the solver from the positions of a player's own races.

use parlor_shared::{
    day::Day,
    game::{AnyBoard, AnyGame},
    protocol::{ErrorCode, RunKind},
    run::Run,
};

use super::{Access, Subject};
use crate::{
    features::{
        players::Account,
        runs::{self, Seat, store::StoredRun},
    },
    platform::error::{Error, Result},
};

/// Of a race's positions, this many of the latest are compared. A race takes about 40 moves.
const POSITIONS_COMPARED: usize = 256;

pub fn spoiler() -> Error {
    Error::denied(ErrorCode::Spoiler, "finish your own race on this deal first")
}

impl Access {
    /// Fails if to solve this position would help the player in a race that they are in, or on
    /// a daily that they can still rank on. Otherwise, the day whose daily it comes from, if any.
    pub async fn allow_solving(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        position: &dyn AnyBoard,
    ) -> Result<Option<Day>> {
        let day = self.deals.day_of(player.population, game, position).await?;
        if let Some(day) = day {
            self.require_full(player.into(), Subject::Daily { game: game.name(), day }, "daily")
                .await?;
        }
        for (_, run) in runs::store::open_runs(&self.node.db, &[player.id], game.name()).await? {
            let is_at_stake = match (run.kind, run.day) {
                (RunKind::Daily, Some(day)) => self.can_rank(player, game.name(), day).await?,
                (kind, _) => kind == RunKind::Race,
            };
            if is_at_stake
                && let Some(race) = runs::store::find_run(&self.node.db, run.id).await?
                && (run.kind == RunKind::Daily
                    || !race.seat.as_ref().is_some_and(Seat::is_against_a_replay))
                && self.is_position_of(&race, game, position).await?
            {
                return Err(spoiler());
            }
        }
        Ok(day)
    }

    /// A late position says too little of its deal, and is known by the race having been there.
    async fn is_position_of(
        &self,
        race: &StoredRun,
        game: &dyn AnyGame,
        position: &dyn AnyBoard,
    ) -> Result<bool> {
        let mut run = Run::begin(game, &race.deal)?;
        if position.comes_from(run.board()) {
            return Ok(true);
        }
        let (log, _) = runs::store::read_log(&self.node.db, race.info.id).await?;
        let first_compared = log.len().saturating_sub(POSITIONS_COMPARED);
        for (index, entry) in log.iter().enumerate() {
            run.apply(&entry.diff, entry.time_ms)?;
            if index >= first_compared && position.same_puzzle(run.board()) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
