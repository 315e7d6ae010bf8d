//! A private race's lobby, for all who have it open on this node.

use std::{convert::identity, sync::Arc, time::Duration};

use parlor_shared::protocol::{Event, Lobby, PlayerId};

use super::store::{self, PrivateRace};
use crate::platform::{
    error::{Error, Result},
    mailbox::Broadcast,
    node::Node,
    pubsub::{Subscription, Topic},
    rooms::{Member, Members, Room},
    tasks::spawn_detached,
};

pub const COUNTDOWN_MS: i64 = 5_000;
/// Counted from when the race was made, or its last round was called.
pub const LIFETIME_MS: i64 = 24 * 60 * 60_000;
/// Those on a node that dies count as present for up to this long.
const PRESENT_MS: i64 = 15_000;
/// Time enough to reload the page without losing one's place as host.
const LEAVING_MS: i64 = 2_000;
const TICKS_PER_RENEWAL: u32 = 25;
/// Nothing is published of a result, or of a presence that runs out, so the lobby is read this often.
const TICKS_PER_READING: u32 = 5;

/// Says only that the private race has changed.
pub fn lobby_topic(code: &str) -> Topic<()> {
    Topic::new(format!("lobby:{code}"))
}

pub async fn read(node: &Node, race: &PrivateRace) -> Result<Lobby> {
    let racers = store::entrants(&node.db, race, node.clock.now()).await?;
    let host = racers.iter().find(|racer| racer.is_present).map(|racer| racer.player.id);
    let PrivateRace { code, game, is_daily, round, starts_at, .. } = race.clone();
    Ok(Lobby { code, game, is_daily, round, starts_at, host, racers })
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
}

impl LobbyRoom {
    pub fn new(node: Arc<Node>, code: String) -> Self {
        Self { node, code, is_stale: false, sent: None, ticks: 0 }
    }

    async fn read(&self) -> Result<(PrivateRace, Lobby)> {
        let race = store::find_race(&self.node.db, &self.code, self.node.clock.now()).await?;
        let race = race.ok_or_else(|| Error::not_found("race"))?;
        let lobby = read(&self.node, &race).await?;
        Ok((race, lobby))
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
        if race.starts_at.is_none() && present.len() > 1 && present.iter().all(|it| it.is_ready) {
            call_round(&self.node, &race).await?;
        }
        if self.sent.as_ref() != Some(&lobby) {
            let broadcast = Broadcast::of(Event::Lobby(lobby.clone()));
            members.values().for_each(|member| member.send(&broadcast));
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
