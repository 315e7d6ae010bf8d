//! A private race's lobby, for all who have it open on this node.

use std::{convert::identity, sync::Arc, time::Duration};

use parlor_shared::{
    day::{Day, Timestamp},
    protocol::{Event, Lobby, PlayerId},
};

use super::store::{self, PrivateRace};
use crate::platform::{
    error::{Error, Result},
    mailbox::Broadcast,
    node::Node,
    pubsub::{Subscription, Topic},
    rooms::{Member, Members, Room},
    tasks::spawn_detached,
};

const COUNTDOWN_MS: i64 = 5_000;
/// Counted from when the race was made, or its last round was called.
pub const LIFETIME_MS: i64 = 24 * 60 * 60_000;
/// Those on a node that dies count as present for up to this long.
const PRESENT_MS: i64 = 15_000;
/// Time enough to reload the page without losing one's place as host.
const LEAVING_MS: i64 = 2_000;
/// A round does not start by itself for this long after someone's connection has dropped.
const DROPOUT_MS: i64 = 30_000;
/// How long ready racers wait for an idle host.
const PATIENCE_MS: i64 = 60_000;
const TICKS_PER_RENEWAL: u32 = 25;
/// Nothing is published of a result, or of a presence that runs out, so the lobby is read this often.
const TICKS_PER_READING: u32 = 5;

/// Says only that the private race has changed.
pub fn lobby_topic(code: &str) -> Topic<()> {
    Topic::new(format!("lobby:{code}"))
}

pub async fn read(node: &Node, race: &PrivateRace) -> Result<Lobby> {
    let now = node.clock.now();
    let PrivateRace { code, game, is_daily, round, starts_at, .. } = race.clone();
    let racers = store::entrants(&node.db, race, round, now).await?;
    let present = || racers.iter().filter(|racer| racer.is_present);
    let host = present().next().map(|racer| racer.player.id);
    let is_awaited = starts_at.is_none()
        && present().next().is_some_and(|host| !host.is_ready)
        && present().any(|racer| racer.is_ready);
    let is_overdue = is_awaited
        && 2 * store::count_ready(&node.db, &code, now - PATIENCE_MS, now).await?
            >= present().count();
    let mut last_round = Vec::new();
    if round > 1 {
        last_round = store::entrants(&node.db, race, round - 1, now).await?;
        last_round.retain(|racer| racer.run.is_some());
    }
    let day = day_of(node, race);
    Ok(Lobby { code, game, is_daily, round, starts_at, host, racers, day, is_overdue, last_round })
}

/// A daily is that of the moment of the call, since that is what the racers have agreed to.
pub fn day_of(node: &Node, race: &PrivateRace) -> Day {
    let before_start = if race.is_daily { COUNTDOWN_MS } else { 0 };
    node.site().calendar.day_at(race.starts_at.map_or(node.clock.now(), |at| at - before_start))
}

pub async fn call_round(node: &Node, race: &PrivateRace) -> Result<()> {
    let now = node.clock.now();
    store::call_round(&node.db, race, now + COUNTDOWN_MS, now + LIFETIME_MS).await?;
    node.pubsub.publish(&lobby_topic(&race.code), &());
    Ok(())
}

pub struct LobbyRoom {
    node: Arc<Node>,
    code: String,
    is_stale: bool,
    sent: Option<Lobby>,
    ticks: u32,
    opened_at: Timestamp,
}

impl LobbyRoom {
    pub fn new(node: Arc<Node>, code: String) -> Self {
        Self { opened_at: node.clock.now(), node, code, is_stale: false, sent: None, ticks: 0 }
    }

    async fn read(&self) -> Result<(PrivateRace, Lobby)> {
        let race = store::find_race(&self.node.db, &self.code, self.node.clock.now()).await?;
        let race = race.ok_or_else(|| Error::not_found("race"))?;
        let lobby = read(&self.node, &race).await?;
        Ok((race, lobby))
    }

    /// After an outage the room is new, and all who were in it get the same time to come back.
    async fn awaits_a_dropout(&self) -> Result<bool> {
        let now = self.node.clock.now();
        let since = if now - self.opened_at < DROPOUT_MS { 0 } else { now - DROPOUT_MS };
        store::has_dropouts(&self.node.db, &self.code, (since, now + LEAVING_MS)).await
    }

    async fn renew(&self, players: Vec<PlayerId>) -> Result<()> {
        store::keep_present(&self.node.db, &self.code, players, self.node.clock.now() + PRESENT_MS)
            .await
    }
}

impl Room for LobbyRoom {
    type Key = String;
    type MemberState = PlayerId;
    type Message = ();
    const TICK: Duration = Duration::from_millis(200);

    fn subscribe(&self, subscription: &mut Subscription<()>) {
        subscription.add(lobby_topic(&self.code), identity);
    }

    async fn on_join(
        &mut self,
        newcomer: &mut Member<PlayerId>,
        _: &mut Subscription<()>,
    ) -> Result<()> {
        self.renew(vec![newcomer.state]).await?;
        let (_, lobby) = self.read().await?;
        newcomer.send(&Broadcast::of(Event::Lobby(lobby.clone())));
        // Members differ now in what they have, so all get the next reading.
        self.sent = self.sent.take().filter(|sent| *sent == lobby);
        self.node.pubsub.publish(&lobby_topic(&self.code), &());
        Ok(())
    }

    async fn handle_message(&mut self, (): (), _: &mut Members<PlayerId>) -> Result<()> {
        self.is_stale = true;
        Ok(())
    }

    async fn tick(&mut self, members: &mut Members<PlayerId>) -> Result<()> {
        self.ticks += 1;
        if !self.is_stale && !self.ticks.is_multiple_of(TICKS_PER_READING) {
            return Ok(());
        }
        let here: Vec<_> = members.values().map(|member| member.state).collect();
        // The change may be that another tab of theirs has left, which must not mark them absent.
        if self.is_stale || self.ticks.is_multiple_of(TICKS_PER_RENEWAL) {
            self.renew(here.clone()).await?;
        }
        let (mut race, mut lobby) = self.read().await?;
        self.is_stale = false;
        // The message about that may have been lost.
        let seems_gone =
            |id: &PlayerId| !lobby.racers.iter().any(|it| it.is_present && it.player.id == *id);
        if here.iter().any(seems_gone) {
            self.renew(here).await?;
            (race, lobby) = self.read().await?;
        }
        let present: Vec<_> = lobby.racers.iter().filter(|racer| racer.is_present).collect();
        let are_all_ready = present.len() > 1 && present.iter().all(|it| it.is_ready);
        if race.starts_at.is_none() && are_all_ready && !self.awaits_a_dropout().await? {
            call_round(&self.node, &race).await?;
            (_, lobby) = self.read().await?;
        }
        if self.sent.as_ref() != Some(&lobby) {
            let broadcast = Broadcast::of(Event::Lobby(lobby.clone()));
            for member in members.values() {
                let is_shut_out = lobby.racers.iter().all(|racer| racer.player.id != member.state);
                member.send(&if is_shut_out { refusal() } else { broadcast.clone() });
            }
            self.sent = Some(lobby);
        }
        Ok(())
    }

    fn on_leave(&mut self, &player: &PlayerId) {
        let node = self.node.clone();
        let code = self.code.clone();
        // If this fails, their presence runs out by itself.
        spawn_detached(async move {
            store::keep_present(&node.db, &code, vec![player], node.clock.now() + LEAVING_MS)
                .await
                .ok();
            node.pubsub.publish(&lobby_topic(&code), &());
        });
    }
}

/// What someone whom the race's maker has just blocked would get if they joined now.
fn refusal() -> Arc<Broadcast> {
    let error = Error::not_found("race").into_problem();
    Broadcast::of(Event::Error { request: "join_lobby".into(), error })
}
