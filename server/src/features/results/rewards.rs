//! What a result earns: a day of the streak, coins, and a place on a leaderboard.

use parlor_shared::{
    calendar::Calendar,
    day::{Day, Timestamp},
    game::Outcome,
    protocol::{PlayerId, Review, RunId, RunResult},
};

use super::store::ResultContext;
use crate::{
    features::{
        coins::Prize,
        leaderboards::{LeaderboardKey, store::Candidate},
        streaks,
    },
    platform::{error::Result, population::Population},
};

/// What a batch of results earns.
#[derive(Default)]
pub struct Rewards {
    pub streak_days: Vec<(PlayerId, Day)>,
    pub candidates: Vec<Candidate>,
    pub prizes: Vec<Prize>,
}

impl Rewards {
    /// Returns the result, but for whether it is a best and is paid, which only the database knows.
    pub fn add(
        &mut self,
        context: ResultContext,
        (outcome, ended_at): (Outcome, Timestamp),
        min_move_ms: u32,
        calendar: &Calendar,
    ) -> Result<RunResult> {
        let mut result = RunResult {
            outcome,
            ended_at,
            leaderboard: None,
            is_best: false,
            coins_paid: 0,
            review: None,
        };
        if outcome.merit.rank_key.is_none() || context.banned_at.is_some() {
            return Ok(result);
        }
        let run = RunId(context.id);
        let player = PlayerId(context.player_id);
        let day =
            streaks::streak_day(context.kind, context.day, calendar.day_at(context.starts_at));
        self.streak_days.extend(day.map(|day| (player, day)));
        // A run without a leaderboard is practice, or a race on a deal that was not earned.
        let Some(leaderboard) = context.leaderboard else { return Ok(result) };
        if outcome.merit.coins > 0 {
            let reason = format!("won {}/{}", context.game, context.mode);
            let coins = outcome.merit.coins;
            self.prizes.push(Prize { run, player, reason, coins, at: ended_at });
        }
        let population = Population::read(&context.population)?;
        let is_too_fast = outcome.clock_ms < u64::from(outcome.moves) * u64::from(min_move_ms);
        if is_too_fast && context.is_public && population == Population::People {
            result.review = Some(Review::Held);
        } else {
            result.leaderboard = context.is_public.then(|| leaderboard.clone());
            let key = LeaderboardKey { population, game: context.game, name: leaderboard };
            self.candidates.push(Candidate {
                key,
                player,
                run,
                outcome,
                is_public: context.is_public,
            });
        }
        Ok(result)
    }
}
