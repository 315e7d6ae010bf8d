//! Serves all of this node's sockets that follow one private race: its racers and its big screens.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use parlor_shared::{
    day::Timestamp,
    protocol::{Counts, Entrant, Event, Lobby, Pacing, PlayerId, RoundResult, Screen},
};

use super::{
    lobby::{self, Reading},
    progress::{Progress, progress_topic},
    race::lobby_topic,
    schedule, screen,
    store::{
        self,
        entrants::{self, PRESENT_MS},
        results::{self, Score},
    },
};
use crate::platform::{
    error::{Error, Result},
    mailbox::Broadcast,
    node::Node,
    pubsub::Subscription,
    rooms::{Member, Members, Room},
    tasks::spawn_detached,
};

/// Time enough to reload the page without losing one's place as host.
const LEAVING_MS: i64 = 2_000;
/// A round does not start by itself for this long after someone's connection has dropped.
const DROPOUT_MS: i64 = 30_000;
/// A presence is renewed when it has less than this left.
const RENEWAL_MS: i64 = 8_000;
/// Nothing is published of a result, or of a presence that runs out, so the race is read this often.
const TICKS_PER_READING: u32 = 5;
/// A crowd's race is read no more often than this, or half as often while nothing is published.
const TICKS_PER_CROWD_READING: u32 = 5;
/// A crowd is told of what the others do only this often, and those who race are not.
const TICKS_PER_CROWD_NEWS: u32 = 25;
const TICKS_PER_SCREEN: u32 = 2;
const TICKS_PER_CROWD_SCREEN: u32 = 5;
/// Erasing and merging players change the scores without a word.
const TICKS_PER_RESCORING: u32 = 150;

pub enum Follower {
    Racer {
        player: PlayerId,
        /// The edition that they were last sent, with their own entry in it.
        seen: Option<(u32, Option<Entrant>)>,
    },
    Screen,
}

pub enum RaceMessage {
    Changed,
    Progress(Progress),
}

/// What changes only when a round is scored, with the count of those rounds.
#[derive(Default)]
struct Scored {
    rounds: Option<u32>,
    scores: Vec<Score>,
    read_at: u32,
}

pub struct RaceRoom {
    node: Arc<Node>,
    code: String,
    opened_at: Timestamp,
    ticks: u32,
    is_stale: bool,
    read_at: u32,
    reading: Option<Reading>,
    scored: Scored,
    /// The common part of the lobby. Each change makes a new edition.
    common: Option<Lobby>,
    edition: u32,
    /// The latest edition that even a racer in a crowd must have.
    urgent_edition: u32,
    news_at: u32,
    progress: HashMap<PlayerId, u64>,
    /// With the urgent edition for which it was read.
    winner: Option<(u32, Option<(String, RoundResult)>)>,
    screen: Option<(Screen, Arc<Broadcast>)>,
}

impl RaceRoom {
    pub fn new(node: Arc<Node>, code: String) -> Self {
        Self {
            opened_at: node.clock.now(),
            node,
            code,
            ticks: 0,
            is_stale: false,
            read_at: 0,
            reading: None,
            scored: Scored::default(),
            common: None,
            edition: 0,
            urgent_edition: 0,
            news_at: 0,
            progress: HashMap::new(),
            winner: None,
            screen: None,
        }
    }

    fn is_crowd(&self) -> bool {
        self.reading.as_ref().is_some_and(Reading::is_crowd)
    }

    async fn read(&mut self) -> Result<&Reading> {
        let node = &self.node;
        let race = store::find_race(&node.db, &self.code, None, node.clock.now()).await?;
        let is_old = self.ticks - self.scored.read_at > TICKS_PER_RESCORING;
        if is_old || self.scored.rounds != Some(race.scored_rounds) {
            let scores = results::scores(&node.db, &self.code).await?;
            self.scored = Scored { rounds: Some(race.scored_rounds), scores, read_at: self.ticks };
        }
        let reading = lobby::read_with(node, race, &self.scored.scores).await?;
        let common = Some(reading.common_part());
        if common != self.common {
            self.edition += 1;
            if common.clone().map(without_racers) != self.common.clone().map(without_racers) {
                self.urgent_edition = self.edition;
            }
            if self.common.as_ref().is_some_and(|before| before.round != reading.lobby.round) {
                self.progress.clear();
            }
            self.common = common;
        }
        Ok(self.reading.insert(reading))
    }

    /// Reads the race, keeps those who are `here` present, and calls the round if all are ready.
    async fn refresh(&mut self, here: HashSet<PlayerId>) -> Result<()> {
        let node = self.node.clone();
        let reading = self.read().await?;
        let now = node.clock.now();
        let ours =
            reading.entries.iter().filter(|it| here.contains(&it.player.id) && !it.is_removed);
        // Another tab of theirs may have left, which must not mark them absent.
        let lapsing: Vec<_> = ours.filter(|it| it.present_until < now + RENEWAL_MS).collect();
        let has_lapsed = lapsing.iter().any(|it| it.present_until <= now + LEAVING_MS);
        if !lapsing.is_empty() {
            let players = lapsing.iter().map(|it| it.player.id).collect();
            entrants::keep_present(&node.db, &reading.race.code, players, now + PRESENT_MS).await?;
        }
        let reading = if has_lapsed { self.read().await? } else { reading };
        let Lobby { pacing, counts, starts_at, planned_at, is_over, .. } = reading.lobby;
        let are_all_ready = counts.present > 1 && counts.ready == counts.present;
        let is_open = starts_at.or(planned_at).is_none() && !is_over;
        let race = reading.race.clone();
        if pacing == Pacing::Ready && is_open && are_all_ready && !self.awaits_a_dropout().await? {
            schedule::call_round(&node, &race).await?;
            self.read().await?;
        }
        Ok(())
    }

    /// After an outage the room is new, and all who were in it get the same time to come back.
    async fn awaits_a_dropout(&self) -> Result<bool> {
        let now = self.node.clock.now();
        let since = if now - self.opened_at < DROPOUT_MS { 0 } else { now - DROPOUT_MS };
        entrants::has_dropouts(&self.node.db, &self.code, (since, now + LEAVING_MS)).await
    }

    fn send_lobbies<'a>(
        &self,
        members: impl Iterator<Item = &'a mut Member<Follower>>,
        has_news: bool,
    ) {
        let (Some(reading), Some(common)) = (&self.reading, &self.common) else { return };
        let racers: HashMap<_, _> =
            reading.lobby.racers.iter().map(|it| (it.player.id, it)).collect();
        let mut for_all = None;
        for member in members {
            let Follower::Racer { player, seen } = &mut member.state else { continue };
            let own = racers.get(player).copied();
            let is_racing = own.is_some_and(|it| it.run.is_some() && it.outcome.is_none());
            let wants_all = !reading.is_crowd() || (has_news && !is_racing);
            let needed = if wants_all { self.edition } else { self.urgent_edition };
            if seen.as_ref().is_some_and(|seen| seen.0 >= needed && seen.1.as_ref() == own) {
                continue;
            }
            *seen = Some((self.edition, own.cloned()));
            let broadcast = if own.is_none() && !common.is_over {
                refusal()
            } else if reading.is_crowd() {
                Broadcast::of(Event::Lobby(reading.for_reader(common.clone(), *player)))
            } else {
                for_all.get_or_insert_with(|| Broadcast::of(Event::Lobby(common.clone()))).clone()
            };
            member.send(&broadcast);
        }
    }

    /// Returns whether it has changed.
    async fn compose_screen(&mut self) -> Result<bool> {
        let Some(reading) = &self.reading else { return Ok(false) };
        if self.winner.as_ref().is_none_or(|(edition, _)| *edition != self.urgent_edition) {
            self.winner = Some((self.urgent_edition, screen::winner(&self.node, reading).await?));
        }
        let winner = self.winner.clone().and_then(|(_, winner)| winner);
        let screen = screen::compose(reading, &self.progress, winner);
        let has_changed = self.screen.as_ref().is_none_or(|(sent, _)| *sent != screen);
        if has_changed {
            self.screen = Some((screen.clone(), Broadcast::of(Event::Screen(screen))));
        }
        Ok(has_changed)
    }

    async fn send_screens(&mut self, members: &Members<Follower>) -> Result<()> {
        let screens: Vec<_> =
            members.values().filter(|it| matches!(it.state, Follower::Screen)).collect();
        if screens.is_empty() {
            self.screen = None;
        } else if self.compose_screen().await?
            && let Some((_, broadcast)) = &self.screen
        {
            screens.iter().for_each(|screen| screen.send(broadcast));
        }
        Ok(())
    }
}

fn without_racers(lobby: Lobby) -> Lobby {
    Lobby { racers: Vec::new(), last_round: Vec::new(), counts: Counts::default(), ..lobby }
}

/// What someone who has just been removed or blocked would get if they joined now.
fn refusal() -> Arc<Broadcast> {
    let error = Error::not_found("race").into_problem();
    Broadcast::of(Event::Error { request: "join_lobby".into(), error })
}

impl Room for RaceRoom {
    type Key = String;
    type MemberState = Follower;
    type Message = RaceMessage;
    const TICK: Duration = Duration::from_millis(200);

    fn subscribe(&self, subscription: &mut Subscription<RaceMessage>) {
        subscription.add(lobby_topic(&self.code), |()| RaceMessage::Changed);
        subscription.add(progress_topic(&self.code), RaceMessage::Progress);
    }

    async fn on_join(
        &mut self,
        newcomer: &mut Member<Follower>,
        _: &mut Subscription<RaceMessage>,
    ) -> Result<()> {
        let is_screen = matches!(newcomer.state, Follower::Screen);
        // A crowd that arrives together shares the next reading.
        if !self.is_crowd() {
            self.read().await?;
            self.send_lobbies([&mut *newcomer].into_iter(), false);
        }
        if !is_screen {
            self.is_stale = true;
            if !self.is_crowd() {
                self.node.pubsub.publish(&lobby_topic(&self.code), &());
            }
        } else if self.screen.is_none() {
            self.compose_screen().await?;
        }
        if let Some((_, broadcast)) = self.screen.as_ref().filter(|_| is_screen) {
            newcomer.send(broadcast);
        }
        Ok(())
    }

    async fn handle_message(
        &mut self,
        message: RaceMessage,
        _: &mut Members<Follower>,
    ) -> Result<()> {
        match message {
            RaceMessage::Changed => self.is_stale = true,
            RaceMessage::Progress(Progress { heat, racers }) => {
                if self.reading.as_ref().is_some_and(|reading| reading.race.heat() == heat) {
                    self.progress.extend(racers);
                }
            }
        }
        Ok(())
    }

    async fn tick(&mut self, members: &mut Members<Follower>) -> Result<()> {
        self.ticks += 1;
        let ticks_per_reading = match (self.is_crowd(), self.is_stale) {
            (false, true) => 1,
            (false, false) => TICKS_PER_READING,
            (true, true) => TICKS_PER_CROWD_READING,
            (true, false) => 2 * TICKS_PER_CROWD_READING,
        };
        let mut refreshed = Ok(());
        if self.ticks - self.read_at >= ticks_per_reading {
            self.read_at = self.ticks;
            self.is_stale = false;
            let here = members.values().filter_map(|member| match member.state {
                Follower::Racer { player, .. } => Some(player),
                Follower::Screen => None,
            });
            refreshed = self.refresh(here.collect()).await;
            if refreshed.is_ok() {
                let has_news = self.ticks - self.news_at >= TICKS_PER_CROWD_NEWS;
                self.news_at = if has_news { self.ticks } else { self.news_at };
                self.send_lobbies(members.values_mut(), has_news);
            }
        }
        // The field keeps moving while the database is down.
        if self.ticks.is_multiple_of(if self.is_crowd() {
            TICKS_PER_CROWD_SCREEN
        } else {
            TICKS_PER_SCREEN
        }) {
            self.send_screens(members).await?;
        }
        refreshed
    }

    fn on_leave(&mut self, follower: &Follower) {
        let &Follower::Racer { player, .. } = follower else { return };
        let node = self.node.clone();
        let code = self.code.clone();
        // If this fails, their presence runs out by itself.
        spawn_detached(async move {
            let until = node.clock.now() + LEAVING_MS;
            entrants::keep_present(&node.db, &code, vec![player], until).await.ok();
            node.pubsub.publish(&lobby_topic(&code), &());
        });
    }
}
