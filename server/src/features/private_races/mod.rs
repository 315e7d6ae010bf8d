//! Private races. All their state is in SQL, so they outlive any socket and any node.

mod lobby;
mod routes;
mod store;

use std::sync::Arc;

use parlor_shared::{
    day::Day,
    game::AnyGame,
    protocol::{
        ErrorCode, Lobby, PlayerId, RunKind,
        api::{Attempt, RaceRequest},
    },
};

pub use self::routes::routes;
use self::{
    lobby::{LIFETIME_MS, LobbyRoom, lobby_topic},
    store::PrivateRace,
};
use crate::{
    features::{
        access::{Access, Subject},
        deals::Deals,
        friends::{self, friend_list_topic},
        heats::{SHORTEST_COUNTDOWN_MS, racing},
        play::{Opened, Play, Requester},
        players::Account,
        runs::{self, Seat, store::NewRun},
    },
    platform::{
        codes,
        error::{Error, Result},
        mailbox::Mailbox,
        node::Node,
        rooms::{Membership, Rooms},
    },
};

/// In one private race.
const MAX_RACERS: u32 = 100;

/// On the daily, a Ready outlasts a reload, but no longer absence than this.
const READY_OUTLASTS_MS: i64 = 10_000;

pub struct PrivateRaces {
    node: Arc<Node>,
    deals: Arc<Deals>,
    access: Arc<Access>,
    play: Arc<Play>,
    lobbies: Rooms<LobbyRoom>,
}

fn not_ready(why: &str) -> Error {
    Error::denied(ErrorCode::NotReady, why)
}

impl PrivateRaces {
    pub fn new(node: Arc<Node>, deals: Arc<Deals>, access: Arc<Access>, play: Arc<Play>) -> Self {
        Self { lobbies: Rooms::new(node.pubsub.clone()), node, deals, access, play }
    }

    pub async fn create(&self, host: &Account, order: &RaceRequest) -> Result<Lobby> {
        let race = PrivateRace {
            code: codes::generate(codes::SHORT),
            population: host.population,
            game: self.node.game(&order.game)?.name().to_owned(),
            is_daily: order.is_daily,
            round: 1,
            starts_at: None,
        };
        let now = self.node.clock.now();
        store::add_private_race(&self.node.db, race.clone(), now, now + LIFETIME_MS).await?;
        self.seat(host, &race).await?;
        lobby::read(&self.node, &race).await
    }

    /// For anyone who has the code, such as whoever fetches a link's preview.
    pub async fn find(&self, typed: &str) -> Result<PrivateRace> {
        let code = codes::read(typed).ok_or_else(|| Error::not_found("race"))?;
        let race = store::find_race(&self.node.db, &code, self.node.clock.now()).await?;
        race.ok_or_else(|| Error::not_found("race"))
    }

    pub async fn lobby(&self, player: &Account, code: &str) -> Result<Lobby> {
        lobby::read(&self.node, &self.open_to(player, code).await?).await
    }

    pub async fn invite(&self, from: &Account, code: &str, friend: PlayerId) -> Result<()> {
        let race = self.open_to(from, code).await?;
        if !friends::store::add_invitation(&self.node.db, from.id, friend, &race.code).await? {
            return Err(Error::not_found("friend"));
        }
        self.node.pubsub.publish(&friend_list_topic(friend), &());
        Ok(())
    }

    pub async fn drop_invitations(&self, player: &Account, typed: &str) -> Result<()> {
        let code = codes::read(typed).ok_or_else(|| Error::not_found("race"))?;
        if friends::store::drop_invitations(&self.node.db, player.id, &code).await? {
            self.node.pubsub.publish(&friend_list_topic(player.id), &());
        }
        Ok(())
    }

    /// The player is present, and is sent the lobby, for as long as the membership is kept.
    pub async fn join(
        &self,
        player: &Account,
        code: &str,
        mailbox: &Arc<Mailbox>,
    ) -> Result<Membership> {
        let race = self.open_to(player, code).await?;
        self.seat(player, &race).await?;
        store::set_left(&self.node.db, &race.code, player.id, false).await?;
        if race.is_daily {
            let since = self.node.clock.now() - READY_OUTLASTS_MS;
            store::unready_if_absent(&self.node.db, &race.code, player.id, since).await?;
        }
        self.drop_invitations(player, code).await?;
        let build = || LobbyRoom::new(self.node.clone(), race.code.clone());
        self.lobbies.join(race.code.clone(), player.id, mailbox, build).await
    }

    pub async fn set_ready(&self, player: &Account, code: &str, is_ready: bool) -> Result<()> {
        let race = self.find(code).await?;
        store::set_ready(&self.node.db, &race.code, player.id, is_ready, self.node.clock.now())
            .await?;
        self.node.pubsub.publish(&lobby_topic(&race.code), &());
        Ok(())
    }

    pub async fn leave(&self, player: &Account, code: &str) -> Result<()> {
        let race = self.find(code).await?;
        store::set_left(&self.node.db, &race.code, player.id, true).await?;
        self.node.pubsub.publish(&lobby_topic(&race.code), &());
        Ok(())
    }

    /// It spends nobody's ranked attempt, since each racer asks for their own lane.
    pub async fn start(&self, player: &Account, code: &str) -> Result<()> {
        let race = self.find(code).await?;
        let Lobby { host, racers, is_overdue, .. } = lobby::read(&self.node, &race).await?;
        let is_ready = racers.iter().any(|it| it.player.id == player.id && it.is_ready);
        if host != Some(player.id) && !(is_overdue && is_ready) {
            return Err(Error::denied(ErrorCode::Forbidden, "only the host can start the race"));
        }
        lobby::call_round(&self.node, &race).await
    }

    /// Of several who ask at once, the first opens the round and the others join it.
    pub async fn rematch(&self, player: &Account, code: &str, round: u32) -> Result<()> {
        let race = self.find(code).await?;
        if race.round == round {
            let racers = lobby::read(&self.node, &race).await?.racers;
            let has_finished =
                racers.iter().any(|it| it.player.id == player.id && it.outcome.is_some());
            let has_begun = race.starts_at.is_some_and(|start| start <= self.node.clock.now());
            let is_over =
                has_begun && racers.iter().all(|it| it.run.is_none() || it.outcome.is_some());
            if !has_finished && !is_over {
                return Err(not_ready("this round is not over"));
            }
            store::open_next_round(&self.node.db, &race).await?;
        }
        self.set_ready(player, code, true).await
    }

    /// The player's run in the present round, which is made if they have none.
    pub async fn enter(
        &self,
        player: &Account,
        code: &str,
        rules_version: Option<u32>,
        requester: &Requester,
    ) -> Result<Opened> {
        let race = self.open_to(player, code).await?;
        let game = self.node.game_with_rules(&race.game, rules_version)?;
        if let Some(run) = runs::store::run_in_heat(&self.node.db, &race.heat(), player.id).await? {
            return self.play.resume(player, run, None, requester).await;
        }
        let slot = format!("#{}", race.heat());
        let plan = || self.plan(player, game, &race);
        let opened =
            self.play.continue_or_begin(player, (game.name(), &slot), plan, requester).await?;
        self.node.pubsub.publish(&lobby_topic(&race.code), &());
        Ok(opened)
    }

    async fn plan(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        race: &PrivateRace,
    ) -> Result<NewRun> {
        let called_for =
            race.starts_at.ok_or_else(|| not_ready("this round has not been called"))?;
        let seat = Seat { heat: race.heat(), lane: self.seat(player, race).await? };
        let (kind, deal) = if race.is_daily {
            let day = lobby::day_of(&self.node, race);
            let kind = self.kind_on_daily(player, game, day).await?;
            ((kind, Some(day)), self.deals.daily(race.population, game, day).await?)
        } else {
            let deal = self.deals.for_race(race.population, game, (&seat.heat, called_for)).await?;
            ((RunKind::Race, None), deal)
        };
        let now = self.node.clock.now();
        let starts_at = if now < called_for { called_for } else { now + SHORTEST_COUNTDOWN_MS };
        Ok(racing(player, game, kind, deal, (starts_at, seat)))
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

    async fn seat(&self, player: &Account, race: &PrivateRace) -> Result<u32> {
        store::add_entrant(&self.node.db, race, player.id, MAX_RACERS, self.node.clock.now()).await
    }

    /// To someone whom its maker has blocked, the race does not exist.
    async fn open_to(&self, player: &Account, code: &str) -> Result<PrivateRace> {
        let race = self.find(code).await?;
        if race.population != player.population
            || store::is_shut_out(&self.node.db, &race.code, player.id).await?
        {
            return Err(Error::not_found("race"));
        }
        Ok(race)
    }
}
