//! Making a race, and checking the plans of its rounds.

use std::{ops::RangeInclusive, sync::Arc};

use parlor_shared::{
    game::{DAILY, Deal, race_mode},
    protocol::{
        ErrorCode, Lobby, MAX_ROUNDS,
        api::{RaceRequest, RoundPlan},
    },
};

use super::{
    PrivateRaces, lobby,
    race::{LONGEST_LIMIT_MS, PrivateRace, Round},
    store::{self, rounds::NewRound},
};
use crate::{
    features::{barred_words, players::Account, staff::forbidden},
    platform::{
        codes,
        error::{Error, Result},
    },
};

const LIMITS_MS: RangeInclusive<u32> = 10_000..=LONGEST_LIMIT_MS;
const BREAKS_MS: RangeInclusive<u32> = 5_000..=10 * 60_000;
/// Time enough for a big screen to replay the winner and show the table.
const USUAL_BREAK_MS: u32 = 30_000;
const LONGEST_NOTICE_MS: i64 = 28 * 24 * 60 * 60_000;

fn bad_request(why: impl Into<String>) -> Error {
    Error::denied(ErrorCode::BadRequest, why)
}

fn within(what: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32> {
    let why = || bad_request(format!("{what} must be from {} to {}", range.start(), range.end()));
    range.contains(&value).then_some(value).ok_or_else(why)
}

impl PrivateRaces {
    pub async fn create(&self, maker: &Account, wanted: RaceRequest) -> Result<Lobby> {
        let db = &self.node.db;
        let now = self.node.clock.now();
        let plays_on = wanted.plays_on.unwrap_or(wanted.rounds.is_empty());
        let plans = match (wanted.game, wanted.rounds) {
            (Some(game), rounds) if rounds.is_empty() => {
                vec![RoundPlan { game, is_daily: wanted.is_daily, ..RoundPlan::default() }]
            }
            (None, rounds) if (1..=MAX_ROUNDS).contains(&rounds.len()) => rounds,
            _ => return Err(bad_request(format!("give either game, or 1 to {MAX_ROUNDS} rounds"))),
        };
        if wanted.starts_at.is_some_and(|at| !(now..=now + LONGEST_NOTICE_MS).contains(&at)) {
            return Err(bad_request("starts_at must be within the next 28 days"));
        }
        if let Some(club) = wanted.club
            && !store::is_club_host(db, club, maker.id).await?
        {
            return Err(forbidden("only a host of a club can make a race for it"));
        }
        let title = match wanted.title.filter(|title| !title.trim().is_empty()) {
            Some(title) => Some(barred_words::chosen_name(db, maker, &title).await?),
            None => None,
        };
        let race = PrivateRace {
            code: codes::generate(codes::SHORT),
            population: maker.population,
            title,
            club: wanted.club,
            pacing: wanted.pacing,
            last_round: (!plays_on).then_some(plans.len() as u32),
            break_ms: within("break_ms", wanted.break_ms.unwrap_or(USUAL_BREAK_MS), BREAKS_MS)?,
            asks_names: wanted.asks_names,
            is_locked: false,
            shows_boards: false,
            is_over: false,
            scored_rounds: 0,
            round: Round { number: 1, planned_at: wanted.starts_at, ..Round::default() },
        };
        let mut rounds = Vec::new();
        for plan in plans {
            rounds.push(self.check(maker, plan).await?);
        }
        let plays = wanted.host_plays.unwrap_or(true);
        store::add_race(db, &race, rounds, (maker.id, plays), now).await?;
        let reading = lobby::read(&self.node, self.find(&race.code).await?).await?;
        Ok(reading.as_seen_by(maker.id))
    }

    pub(super) async fn check(&self, host: &Account, plan: RoundPlan) -> Result<NewRound> {
        let game = self.node.game(&plan.game)?;
        let mode = plan.mode.unwrap_or_else(|| DAILY.to_owned());
        let limit_ms = plan.limit_ms.map(|ms| within("limit_ms", ms, LIMITS_MS)).transpose()?;
        let rules = game.mode(&mode, plan.setup.as_ref())?;
        if plan.is_daily && mode != DAILY {
            return Err(bad_request("the daily takes no mode"));
        } else if rules.terms.until_won {
            return Err(bad_request("a level cannot be raced, since some know it already"));
        }
        let mut deal = None;
        // Only the mode of an own board means nothing without a setup.
        if let Some(setup) = plan.setup.filter(|_| game.mode(&mode, None).is_err()) {
            if let Some(board) = game.own_board(&mode, &setup)
                && self.access.allow_solving(host, game, &*board).await?.is_some()
            {
                return Err(Error::denied(ErrorCode::Spoiler, "this board comes from a daily"));
            }
            let dealt: Arc<Deal> =
                self.deals.private(host.id, game, mode.clone(), Some(setup)).await?;
            if game.read_board(&dealt.board)?.ending().is_some() {
                return Err(bad_request("this board is finished already"));
            }
            deal = Some(Arc::unwrap_or_clone(dealt));
        }
        let is_like_daily = mode == DAILY && (plan.is_daily || limit_ms.is_none());
        let mode = if is_like_daily { mode } else { race_mode(&mode) };
        Ok(NewRound { game: game.name(), mode, is_daily: plan.is_daily, limit_ms, deal })
    }
}
