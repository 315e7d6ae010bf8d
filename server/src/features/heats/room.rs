//! One heat as this node sees it. Each node reports its own racers and hears the others'.

use std::{collections::BTreeMap, convert::identity, sync::Arc, time::Duration};

use parlor_shared::{
    day::Timestamp,
    protocol::{Event, Lane, RunId},
    run::Run,
};

use super::{
    ghost_choice::GhostChoice,
    ghosts::Ghosts,
    messages::{HeatMessage, heat_topic},
    store::Roster,
};
use crate::{
    features::{
        play::OpenRun,
        runs::{self, Seat, store::FIRST_EPOCH},
    },
    platform::{
        batcher::Batcher,
        error::Result,
        mailbox::Broadcast,
        node::Node,
        population::Population,
        pubsub::Subscription,
        rooms::{Member, Members, Room},
    },
};

/// Every so many ticks, all is said and read again in case a message was lost.
const TICKS_PER_RESYNC: u32 = 20;
/// A heat that is all on this node has little that could be lost.
const TICKS_PER_RESYNC_ALONE: u32 = 80;
/// A larger heat sends its lanes less often, which bounds what a phone has to download.
const LANES_PER_TICK: usize = 25;
/// Unheard racers are replayed over this many ticks, in which most of them are heard after all.
const TICKS_TO_REPLAY_ALL: usize = 8;

/// On a node with more players, lanes go out every so many ticks, and with each racer's next answer.
const PLAYERS_IN_A_CROWD: usize = 250;
const TICKS_PER_CROWDED_TICK: u32 = 4;

/// By any seat in the heat.
pub type Rosters = Batcher<Seat, Roster>;

pub struct HeatRoom {
    node: Arc<Node>,
    rosters: Arc<Rosters>,
    seat: Seat,
    key: String,
    starts_at: Timestamp,
    /// A private heat has neither ghosts nor a pace-setter.
    ghosts: Option<Ghosts>,
    ghost_choice: Option<GhostChoice>,
    racers: BTreeMap<u32, Lane>,
    is_roster_stale: bool,
    /// Racers whose progress this node does not know yet. No lanes are sent until it does.
    unheard: BTreeMap<u32, RunId>,
    /// The lanes as the members have them.
    sent: Vec<Lane>,
    ticks: u32,
}

impl HeatRoom {
    pub fn new(
        node: Arc<Node>,
        rosters: Arc<Rosters>,
        population: Population,
        seat: &Seat,
        run: &OpenRun,
    ) -> Self {
        let ghosts = (!seat.is_private()).then(|| run.inspect(|run| Ghosts::new(run, seat)));
        let key = seat.group_name();
        let starts_at = run.info.starts_at;
        let ghost_choice = GhostChoice::of(population, seat, run);
        Self {
            node,
            rosters,
            seat: seat.clone(),
            key,
            starts_at,
            ghosts,
            ghost_choice,
            racers: BTreeMap::new(),
            is_roster_stale: true,
            unheard: BTreeMap::new(),
            sent: Vec::new(),
            ticks: 0,
        }
    }

    async fn read_roster(&mut self) -> Result<()> {
        let mut roster = self.rosters.ask(self.seat.clone()).await?;
        if let Some(choice) = &mut self.ghost_choice
            && choice.make_if_due(&self.node, &roster).await?
        {
            roster = self.rosters.ask(self.seat.clone()).await?;
        }
        let mut racers = BTreeMap::new();
        for racer in roster.racers {
            let known = self.racers.get(&racer.lane).map(|known| known.progress);
            if known.is_none() && self.clock_ms().is_some() {
                self.unheard.insert(racer.lane, racer.run);
            }
            let progress = racer.outcome.map(|outcome| outcome.progress).or(known).unwrap_or(0);
            let lane = Lane {
                number: racer.lane,
                player: Some(racer.player),
                progress,
                outcome: racer.outcome,
                ghost: false,
                unplaced: racer.is_unplaced,
            };
            racers.insert(racer.lane, lane);
        }
        self.unheard.retain(|lane, _| racers.get(lane).is_some_and(|it| it.outcome.is_none()));
        self.racers = racers;
        if let Some(ghosts) = &mut self.ghosts {
            ghosts.set(roster.ghosts, &self.racers);
        }
        self.is_roster_stale = false;
        Ok(())
    }

    /// `None` during the countdown.
    fn clock_ms(&self) -> Option<u64> {
        (self.node.clock.now() - self.starts_at).try_into().ok()
    }

    /// For racers who may have no socket anywhere, as after a restart. It is left to the ticks,
    /// so that a crowd which returns after a kill plays on without waiting for it.
    async fn replay_some_unheard(&mut self) -> Result<()> {
        for _ in 0..self.racers.len().div_ceil(TICKS_TO_REPLAY_ALL) {
            let Some((&lane, &run)) = self.unheard.first_key_value() else { break };
            let progress = match runs::store::find_run(&self.node.db, run).await? {
                Some(stored) => {
                    runs::restore(&self.node, &stored).await?.0.run().board().progress()
                }
                None => 0,
            };
            self.set_progress(lane, progress);
        }
        Ok(())
    }

    /// Returns whether the lane moved.
    fn set_progress(&mut self, lane: u32, progress: u64) -> bool {
        self.unheard.remove(&lane);
        let lane = self.racers.get_mut(&lane).filter(|lane| lane.outcome.is_none());
        lane.is_some_and(|lane| std::mem::replace(&mut lane.progress, progress) != progress)
    }

    /// Reads the progress of racers on this node, and returns what other nodes should hear.
    fn read_progress<'a>(
        &mut self,
        runs: impl IntoIterator<Item = &'a Arc<OpenRun>>,
        even_if_unmoved: bool,
    ) -> Vec<(u32, u64)> {
        let mut message = Vec::new();
        for (lane, run) in runs.into_iter().filter_map(|run| Some((lane_of(run)?, run))) {
            let progress = run.inspect(|run| run.board().progress());
            if self.set_progress(lane, progress) || even_if_unmoved {
                message.push((lane, progress));
            }
        }
        message
    }

    fn publish(&self, message: Vec<(u32, u64)>) {
        if !message.is_empty() {
            self.node.pubsub.publish(&heat_topic(&self.key), &HeatMessage::Progress(message));
        }
    }

    fn report(&mut self, run: &Arc<OpenRun>) {
        let message = self.read_progress([run], false);
        self.publish(message);
    }

    fn lanes(&self) -> Vec<Lane> {
        let mut lanes: Vec<_> = self.racers.values().cloned().collect();
        if let Some(ghosts) = &self.ghosts {
            ghosts.fill(&mut lanes, self.clock_ms().unwrap_or(0));
        }
        lanes
    }
}

fn is_here(lane: u32, members: &Members<Arc<OpenRun>>) -> bool {
    members.values().any(|member| lane_of(&member.state) == Some(lane))
}

fn lane_of(run: &OpenRun) -> Option<u32> {
    run.seat.as_ref().map(|seat| seat.lane)
}

impl Room for HeatRoom {
    type Key = String;
    type MemberState = Arc<OpenRun>;
    type Message = HeatMessage;
    const TICK: Duration = Duration::from_millis(250);

    fn subscribe(&self, subscription: &mut Subscription<HeatMessage>) {
        subscription.add(heat_topic(&self.key), identity);
    }

    async fn on_join(
        &mut self,
        newcomer: &mut Member<Self::MemberState>,
        _: &mut Subscription<HeatMessage>,
    ) -> Result<()> {
        let is_first = self.racers.is_empty();
        if lane_of(&newcomer.state).is_some_and(|lane| !self.racers.contains_key(&lane)) {
            self.read_roster().await?;
            if newcomer.state.epoch == FIRST_EPOCH {
                self.node.pubsub.publish(&heat_topic(&self.key), &HeatMessage::RosterChanged);
            }
        }
        self.report(&newcomer.state);
        if self.unheard.is_empty() {
            newcomer.send(&Broadcast::of(Event::Lanes { lanes: self.lanes() }));
            if is_first {
                self.sent = self.lanes();
            }
        } else {
            self.sent.clear();
        }
        Ok(())
    }

    async fn handle_message(
        &mut self,
        message: HeatMessage,
        members: &mut Members<Self::MemberState>,
    ) -> Result<()> {
        match message {
            HeatMessage::RosterChanged => self.is_roster_stale = true,
            HeatMessage::Progress(lanes) => {
                for (lane, progress) in lanes {
                    if !is_here(lane, members) {
                        self.set_progress(lane, progress);
                    }
                }
            }
        }
        Ok(())
    }

    async fn tick(&mut self, members: &mut Members<Self::MemberState>) -> Result<()> {
        self.ticks += 1;
        let is_crowded = self.node.limiter.players() > PLAYERS_IN_A_CROWD;
        if is_crowded && !self.ticks.is_multiple_of(TICKS_PER_CROWDED_TICK) {
            return Ok(());
        }
        // Someone may yet join a private heat.
        let is_racing =
            self.ghosts.is_none() || self.racers.values().any(|lane| lane.outcome.is_none());
        let is_all_here = !self.is_roster_stale
            && (self.ghosts.is_some() || is_crowded)
            && self.racers.keys().all(|&lane| is_here(lane, members));
        let ticks_per_resync = if is_all_here { TICKS_PER_RESYNC_ALONE } else { TICKS_PER_RESYNC };
        let should_resync = is_racing && self.ticks.is_multiple_of(ticks_per_resync);
        let message =
            self.read_progress(members.values().map(|member| &member.state), should_resync);
        if should_resync || !is_all_here {
            self.publish(message);
        }
        let are_ghosts_due = self.ghost_choice.as_ref().is_some_and(|it| it.is_due(&self.node));
        // Lanes keep moving while the database is down.
        let roster = if self.is_roster_stale || should_resync || are_ghosts_due {
            self.read_roster().await
        } else {
            Ok(())
        };
        let ghosts = match (self.clock_ms(), &mut self.ghosts) {
            (Some(_), Some(ghosts)) => ghosts.load_tracks(&self.node).await,
            _ => Ok(()),
        };
        let replays = self.replay_some_unheard().await;
        let lanes = self.lanes();
        let is_ready = self.unheard.is_empty() || replays.is_err();
        let is_due = self.ticks.is_multiple_of(lanes.len().div_ceil(LANES_PER_TICK) as u32);
        if is_ready && is_due && lanes != self.sent {
            let broadcast = Broadcast::of(Event::Lanes { lanes: lanes.clone() });
            for member in members.values() {
                if is_crowded && self.clock_ms().is_some() && !member.state.inspect(Run::is_over) {
                    member.defer(&broadcast);
                } else {
                    member.send(&broadcast);
                }
            }
            self.sent = lanes;
        } else {
            members.values().for_each(Member::flush_deferred);
        }
        roster.and(ghosts).and(replays)
    }

    fn on_leave(&mut self, run: &Self::MemberState) {
        self.report(run);
    }
}
