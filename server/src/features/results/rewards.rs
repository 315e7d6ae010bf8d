//! What a result earns: a day of the streak, coins, and a place on a leaderboard.

use parlor_shared::{
    day::{Day, Timestamp},
    game::Outcome,
    protocol::{PlayerId, Review, RunId, RunResult},
};

use super::store::Stakes;
use crate::{
    features::{
        coins::Prize,
        leaderboards::{BoardKey, store::Offer},
        streaks,
    },
    platform::{error::Result, population::League},
};

/// What a batch of results earns.
#[derive(Default)]
pub struct Rewards {
    pub streak_days: Vec<(PlayerId, Day)>,
    pub offers: Vec<Offer>,
    pub prizes: Vec<Prize>,
}

impl Rewards {
    /// Returns the result, but for whether it is a best and is paid, which only the database knows.
    pub fn add(
        &mut self,
        stakes: Stakes,
        (outcome, ended_at): (Outcome, Timestamp),
        min_move_ms: u32,
    ) -> Result<RunResult> {
        let mut result = RunResult {
            outcome,
            ended_at,
            leaderboard: None,
            is_best: false,
            coins_paid: 0,
            review: None,
        };
        if outcome.merit.rank_key.is_none() || stakes.banned_at.is_some() {
            return Ok(result);
        }
        let run = RunId(stakes.id);
        let player = PlayerId(stakes.player_id);
        let day = streaks::streak_day(stakes.kind, stakes.day, stakes.starts_at);
        self.streak_days.extend(day.map(|day| (player, day)));
        // A run without a board is practice, or a race on a deal that was not earned.
        let Some(board) = stakes.board else { return Ok(result) };
        if outcome.merit.coins > 0 {
            let reason = format!("won {}/{}", stakes.game, stakes.mode);
            let coins = outcome.merit.coins;
            self.prizes.push(Prize { run, player, reason, coins, at: ended_at });
        }
        let league = League::read(&stakes.league)?;
        let is_too_fast = outcome.clock_ms < u64::from(outcome.moves) * u64::from(min_move_ms);
        if is_too_fast && stakes.is_public && league == League::People {
            result.review = Some(Review::Held);
        } else {
            result.leaderboard = stakes.is_public.then(|| board.clone());
            let key = BoardKey { league, game: stakes.game, board };
            self.offers.push(Offer { key, player, run, outcome, is_public: stakes.is_public });
        }
        Ok(result)
    }
}
