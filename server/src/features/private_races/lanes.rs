//! Gives a racer their run in the present round.

use std::{collections::HashMap, sync::Arc};

use parlor_shared::{
    day::Day,
    game::{AnyGame, DAILY, dealt_mode},
    protocol::{MAX_LISTED_ENTRANTS, PlayerId, RunKind, api::Attempt},
};

use super::{
    PrivateRaces, not_ready,
    race::PrivateRace,
    read_code,
    store::{
        self,
        entrants::{self, Seating},
        rounds,
    },
};
use crate::{
    features::{
        access::Subject,
        heats::{SHORTEST_COUNTDOWN_MS, racing},
        play::{Opened, Requester},
        players::Account,
        runs::{self, Seat, store::NewRun},
    },
    platform::{
        batcher::Batcher,
        error::{Error, Result},
        node::Node,
        tasks::Tasks,
    },
};

const RACERS_PER_BATCH: usize = 500;

/// By a race's code and a player: the race with their seat in it, if they have one and may use it.
pub type Seatings = Batcher<(String, PlayerId), Option<(Arc<PrivateRace>, Seating)>>;

/// A whole round asks for its lanes in the moment of the call.
pub fn start_batcher(node: &Arc<Node>, tasks: &Tasks) -> Seatings {
    Batcher::start(
        node,
        tasks,
        RACERS_PER_BATCH,
        |node, asked: Vec<(String, PlayerId)>| async move {
            let mut by_race = HashMap::<_, Vec<_>>::new();
            asked.iter().for_each(|(code, player)| by_race.entry(code).or_default().push(*player));
            let mut found = HashMap::new();
            for (code, players) in by_race {
                let race = match store::find_race(&node.db, code, None, node.clock.now()).await {
                    Err(Error::Denied(_)) => continue,
                    race => Arc::new(race?),
                };
                let shut_out = entrants::roles(&node.db, &race).await?.shut_out;
                for (player, seating) in entrants::seatings(&node.db, &race, players).await? {
                    if !seating.is_removed && !shut_out.contains(&player) {
                        found.insert((code.clone(), player), (race.clone(), seating));
                    }
                }
            }
            Ok(asked.iter().map(|key| found.get(key).cloned()).collect())
        },
    )
}

impl PrivateRaces {
    /// The player's run in the present round, which is made if they have none.
    pub async fn enter(
        &self,
        player: &Account,
        code: &str,
        rules_version: Option<u32>,
        requester: &Requester,
    ) -> Result<Opened> {
        let key = (read_code(code)?, player.id);
        let mut found = self.seatings.ask(key.clone()).await?;
        if found.is_none() {
            let (race, roles) = self.open_to(player, code).await?;
            self.admit(player, (&race, &roles), None).await?;
            found = self.seatings.ask(key).await?;
        }
        let (race, seating) = found.ok_or_else(|| Error::not_found("race"))?;
        let game = self.node.game_with_rules(&race.round.game, rules_version)?;
        if let Some(run) = seating.run {
            let _permit = self.play.permit_to_open().await?;
            return self.play.resume(player, run, None, requester).await;
        }
        let slot = format!("#{}", race.heat());
        let plan = || self.plan(player, game, &race, seating);
        let opened =
            self.play.continue_or_begin(player, (game.name(), &slot), plan, requester).await?;
        if (seating.lane as usize) < MAX_LISTED_ENTRANTS {
            race.publish_change(&self.node);
        }
        Ok(opened)
    }

    async fn plan(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        race: &PrivateRace,
        seating: Seating,
    ) -> Result<NewRun> {
        let round = &race.round;
        let called_for =
            round.starts_at.ok_or_else(|| not_ready("this round has not been called"))?;
        if round.has_ended(self.node.clock.now()) {
            return Err(not_ready("this round is over"));
        } else if !seating.plays {
            return Err(not_ready("this host has chosen not to play"));
        }
        let seat = Seat { heat: race.heat(), lane: seating.lane };
        let (kind, deal) = if round.is_daily {
            let day = round.day(&self.node);
            let kind = self.kind_on_daily(player, game, day).await?;
            ((kind, Some(day)), self.deals.daily(race.population, game, day).await?)
        } else {
            let rules = (game, dealt_mode(&round.mode).unwrap_or(DAILY), round.terms(&self.node)?);
            let own = rounds::own_deal(&self.node.db, race);
            let deal = self.deals.for_round(race.population, rules, (&seat.heat, called_for), own);
            ((RunKind::Race, None), deal.await?)
        };
        let now = self.node.clock.now();
        // In a round that ends for all, a latecomer gains nothing by having seen a neighbour's board.
        let shares_the_clock = round.ends_at.is_some() && !round.is_daily;
        let starts_at = if now < called_for || shares_the_clock {
            called_for
        } else {
            now + SHORTEST_COUNTDOWN_MS
        };
        Ok(NewRun {
            mode: round.mode.clone(),
            ..racing(player, game, kind, deal, (starts_at, seat))
        })
    }

    async fn kind_on_daily(
        &self,
        player: &Account,
        game: &dyn AnyGame,
        day: Day,
    ) -> Result<RunKind> {
        let attempt = runs::store::find_attempt(&self.node.db, player.id, game.name(), day).await?;
        if attempt == Attempt::Unused && day == self.node.today() {
            return Ok(RunKind::Daily);
        }
        let daily = Subject::Daily { game: game.name(), day };
        self.access.require_full(player.into(), daily, "daily").await.map(|()| RunKind::Practice)
    }
}
