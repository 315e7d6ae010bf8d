//! Heats: players who start one deal together, in public or against a replay.

mod ghost_choice;
mod ghosts;
mod messages;
mod room;
pub mod store;
mod sweep;

use std::sync::Arc;

use parlor_shared::{
    day::{Day, Timestamp},
    game::{AnyGame, DAILY, Deal, Terms},
    protocol::{RunId, RunKind},
};

pub use self::messages::FinishPublisher;
use self::{
    room::{HeatRoom, Rosters},
    store::Arrival,
};
use crate::{
    features::{
        access::{Access, Viewer},
        deals::Deals,
        leaderboards::LeaderboardKey,
        play::{OpenRun, Opened, Play, Requester},
        players::Account,
        runs::{
            self, Seat,
            store::{AttemptKey, NewRun, StoredAttempt, StoredRun},
        },
    },
    platform::{
        batcher::Batcher,
        error::Result,
        mailbox::Mailbox,
        node::Node,
        rooms::{Membership, Rooms},
        tasks::Tasks,
    },
};

const LANES: u32 = 8;
/// The first to press opens a five-second slot, and the heat starts three seconds after it.
/// Slots fixed to the clock would part one pair in five who press a second apart.
const LONGEST_COUNTDOWN_MS: i64 = 8_000;
pub const SHORTEST_COUNTDOWN_MS: i64 = 3_000;
/// A player has one open public race in each game.
pub const RACE_SLOT: &str = "#race";
const RACERS_PER_BATCH: usize = 500;
const HEATS_PER_BATCH: usize = 200;

pub struct Heats {
    node: Arc<Node>,
    deals: Arc<Deals>,
    access: Arc<Access>,
    play: Arc<Play>,
    heats: Rooms<HeatRoom>,
    attempts: Batcher<AttemptKey, StoredAttempt>,
    /// By the gate's name.
    gates: Batcher<String, Arrival>,
    rosters: Arc<Rosters>,
}

/// A run in a heat. `day` is that of its daily, which only [`RunKind::Daily`] is ranked on.
pub fn racing(
    player: &Account,
    game: &'static dyn AnyGame,
    (kind, day): (RunKind, Option<Day>),
    deal: Arc<Deal>,
    (starts_at, seat): (Timestamp, Seat),
) -> NewRun {
    let is_public = kind == RunKind::Daily;
    let mode = DAILY.to_owned();
    let leaderboard = day.filter(|_| is_public).map(String::from);
    NewRun {
        player: player.id,
        game: game.name(),
        mode,
        kind,
        day,
        deal,
        starts_at,
        seat: Some(seat),
        leaderboard,
        is_public,
    }
}

impl Heats {
    pub fn start(
        node: Arc<Node>,
        deals: Arc<Deals>,
        access: Arc<Access>,
        play: Arc<Play>,
        tasks: &Tasks,
    ) -> Self {
        tasks.spawn(sweep::sweep_forever(node.clone()));
        let attempts = Batcher::start(&node, tasks, RACERS_PER_BATCH, |node, keys| async move {
            runs::store::find_attempts(&node.db, &keys).await
        });
        let gates = Batcher::start(&node, tasks, RACERS_PER_BATCH, |node, gates| async move {
            let now = node.clock.now();
            let earliest = now + SHORTEST_COUNTDOWN_MS;
            store::arrive_at_gates(&node.db, &gates, earliest, now + LONGEST_COUNTDOWN_MS).await
        });
        let rosters = Batcher::start(&node, tasks, HEATS_PER_BATCH, |node, seats| async move {
            store::rosters(&node.db, &seats).await
        });
        let heats = Rooms::new(node.pubsub.clone());
        Self { node, deals, access, play, heats, attempts, gates, rosters: Arc::new(rosters) }
    }

    /// "Race now": the player's open race, or else a lane in the next heat.
    pub async fn enter(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        requester: &Requester,
    ) -> Result<Opened> {
        self.play
            .continue_or_begin(
                player,
                (game.name(), RACE_SLOT),
                || self.plan(player, game),
                requester,
            )
            .await
    }

    /// An unranked race against the ghost of a run whose replay the player may see.
    pub async fn race_replay(
        &self,
        player: &Account,
        (run, link): (RunId, Option<&str>),
        rules_version: Option<u32>,
        requester: &Requester,
    ) -> Result<Opened> {
        let (_, ghost) = self.access.replay(Viewer { account: Some(player), link }, run).await?;
        self.race_ghost(player, &ghost, rules_version, requester).await
    }

    /// Unranked, on the ghost's deal, which the caller has found the player may see.
    pub async fn race_ghost(
        &self,
        player: &Account,
        ghost: &StoredRun,
        rules_version: Option<u32>,
        requester: &Requester,
    ) -> Result<Opened> {
        let game = self.node.game_with_rules(&ghost.info.game, rules_version)?;
        self.node.game_with_rules(game.name(), Some(ghost.info.rules_version))?;
        let plan = || self.plan_against(player, game, ghost);
        let slot = format!("#ghost {}", ghost.info.id);
        self.play.continue_or_begin(player, (game.name(), &slot), plan, requester).await
    }

    /// The player's ranked attempt at that day's daily, beside a ghost and nobody else.
    pub async fn attempt_beside(
        &self,
        player: &Account,
        (game, day): (&'static dyn AnyGame, Day),
        ghost: RunId,
        requester: &Requester,
    ) -> Result<Opened> {
        let plan = || async {
            let daily = self.deals.daily(player.population, game, day).await?;
            let start = self.seat_beside(ghost).await?;
            Ok(racing(player, game, (RunKind::Daily, Some(day)), daily, start))
        };
        self.play.continue_or_begin(player, (game.name(), RACE_SLOT), plan, requester).await
    }

    /// Sends the lanes of the run's heat, if it has one, for as long as the membership is kept.
    pub async fn follow_heat(
        &self,
        player: &Account,
        run: &Arc<OpenRun>,
        mailbox: &Arc<Mailbox>,
    ) -> Result<Option<Membership>> {
        let Some(seat) = &run.seat else { return Ok(None) };
        let build =
            || HeatRoom::new(self.node.clone(), self.rosters.clone(), player.population, seat, run);
        self.heats.join(seat.group_name(), run.clone(), mailbox, build).await.map(Some)
    }

    async fn plan(&self, player: &Account, game: &'static dyn AnyGame) -> Result<NewRun> {
        let population = player.population;
        let today = self.node.today();
        let attempt = AttemptKey { player: player.id, game: game.name(), day: today };
        if !matches!(self.attempts.ask(attempt).await?, StoredAttempt::Unused) {
            let start =
                self.take_seat(&format!("{}/{}/fresh", population.name(), game.name())).await?;
            let deal = self.deals.for_race(population, game, ("race", start.0)).await?;
            return Ok(racing(player, game, (RunKind::Race, None), deal, start));
        }
        // The daily is dealt first, so that dealing does not eat into the countdown.
        let daily = self.deals.daily(population, game, today).await?;
        let leaderboard =
            LeaderboardKey { population, game: game.name().to_owned(), name: today.to_string() };
        let start = self.take_seat(&leaderboard.to_string()).await?;

        Ok(racing(player, game, (RunKind::Daily, Some(today)), daily, start))
    }

    async fn plan_against(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        ghost: &StoredRun,
    ) -> Result<NewRun> {
        let info = &ghost.info;
        // A ghost cannot wait, and nothing is at stake that coins or persistence could buy.
        let terms = Terms { pause: false, tool_price: None, until_won: false, ..ghost.deal.terms };
        let deal = Arc::new(Deal { terms, ..Deal::clone(&ghost.deal) });
        let is_daily = matches!(info.kind, RunKind::Daily | RunKind::Practice);
        let kind = if is_daily { RunKind::Practice } else { RunKind::Race };
        let start = self.seat_beside(info.id).await?;
        Ok(NewRun {
            mode: info.mode.clone(),
            ..racing(player, game, (kind, info.day), deal, start)
        })
    }

    async fn seat_beside(&self, ghost: RunId) -> Result<(Timestamp, Seat)> {
        let seat = Seat::against_a_replay();
        let lanes = vec![(seat.lane + 1, ghost)];
        store::add_ghosts(&self.node.db, &seat.heat, lanes, self.node.clock.now()).await?;
        Ok((self.node.clock.now() + SHORTEST_COUNTDOWN_MS, seat))
    }

    async fn take_seat(&self, gate: &str) -> Result<(Timestamp, Seat)> {
        let Arrival { starts_at, place } = self.gates.ask(gate.to_owned()).await?;
        Ok((starts_at, Seat::in_public(gate, starts_at, place / LANES, place % LANES)))
    }
}
