//! One heat as this node sees it. Each node reports its own racers and hears the others'.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parlor_shared::{
    day::Timestamp,
    game::Pace,
    protocol::{Event, Lane, RunId},
    run::Outcome,
};

use crate::{
    error::Result,
    live::{HeatNews, Subscription, Topic},
    mailbox::Broadcast,
    node::Node,
    play::OpenRun,
    rooms::{Member, Members, Room},
};

/// Every so many ticks, all is said and read again in case a message was lost.
const TICKS_PER_HEALING: u32 = 20;

pub struct Heat {
    node: Arc<Node>,
    key: String,
    starts_at: Timestamp,
    pace: (Pace, Outcome),
    racers: BTreeMap<u32, Lane>,
    is_roster_stale: bool,
    /// The lanes as the members have them.
    sent: Vec<Lane>,
    ticks: u32,
}

impl Heat {
    pub fn new(node: Arc<Node>, key: String, run: &OpenRun) -> Self {
        let pace = run.inspect(|run| {
            let pace = run.board().pace();
            (pace, pace.outcome(run.board()))
        });
        let (starts_at, racers, sent) = (run.info.starts_at, BTreeMap::new(), Vec::new());
        Self { node, key, starts_at, pace, racers, is_roster_stale: true, sent, ticks: 0 }
    }

    async fn read_roster(&mut self) -> Result<()> {
        for racer in self.node.store.racers(&self.key).await? {
            let progress = match (racer.outcome, self.racers.get(&racer.lane)) {
                (Some(outcome), _) => outcome.progress,
                (None, Some(known)) => known.progress,
                (None, None) => self.stored_progress(racer.run).await?,
            };
            let lane = Lane {
                number: racer.lane,
                player: Some(racer.player),
                progress,
                outcome: racer.outcome,
            };
            self.racers.insert(racer.lane, lane);
        }
        self.is_roster_stale = false;
        Ok(())
    }

    /// For a racer who may have no socket anywhere, as after a restart.
    async fn stored_progress(&self, run: RunId) -> Result<u64> {
        if self.node.clock.now() < self.starts_at {
            return Ok(0);
        }
        let Some(stored) = self.node.store.run(run).await? else { return Ok(0) };
        Ok(self.node.replay(&stored).await?.0.run().board().progress())
    }

    /// Returns whether the lane moved.
    fn set_progress(&mut self, lane: u32, progress: u64) -> bool {
        let lane = self.racers.get_mut(&lane).filter(|lane| lane.outcome.is_none());
        lane.is_some_and(|lane| std::mem::replace(&mut lane.progress, progress) != progress)
    }

    /// Reads the progress of racers on this node, and tells the other nodes.
    fn report<'a>(&mut self, runs: impl Iterator<Item = &'a Arc<OpenRun>>, even_if_unmoved: bool) {
        let mut news = Vec::new();
        for (lane, run) in runs.filter_map(|run| Some((lane_of(run)?, run))) {
            let progress = run.inspect(|run| run.board().progress());
            if self.set_progress(lane, progress) || even_if_unmoved {
                news.push((lane, progress));
            }
        }
        if !news.is_empty() {
            self.node.live.publish(&self.topic(), &HeatNews::Progress(news));
        }
    }

    fn lanes(&self) -> Vec<Lane> {
        let mut lanes: Vec<_> = self.racers.values().cloned().collect();
        if let [alone] = &lanes[..] {
            let (pace, outcome) = self.pace;
            let clock_ms = (self.node.clock.now() - self.starts_at).max(0).unsigned_abs();
            let outcome = (clock_ms >= pace.finish_ms()).then_some(outcome);
            lanes.push(Lane {
                number: alone.number + 1,
                player: None,
                progress: pace.progress_at(clock_ms),
                outcome,
            });
        }
        lanes
    }
}

fn lane_of(run: &OpenRun) -> Option<u32> {
    run.seat.as_ref().map(|seat| seat.lane)
}

impl Room for Heat {
    type Key = String;
    type Guest = Arc<OpenRun>;
    type News = HeatNews;
    const TICK: Duration = Duration::from_millis(250);

    fn topic(&self) -> Topic<HeatNews> {
        Topic::heat(&self.key)
    }

    async fn admit(
        &mut self,
        newcomer: &mut Member<Self::Guest>,
        _: &mut Subscription<HeatNews>,
    ) -> Result<()> {
        if lane_of(&newcomer.guest).is_some_and(|lane| !self.racers.contains_key(&lane)) {
            self.read_roster().await?;
            self.node.live.publish(&self.topic(), &HeatNews::RosterChanged);
        }
        self.report(std::iter::once(&newcomer.guest), false);
        newcomer.send(&Broadcast::of(Event::Lanes { lanes: self.lanes() }));
        Ok(())
    }

    async fn hear(&mut self, news: HeatNews, members: &mut Members<Self::Guest>) -> Result<()> {
        match news {
            HeatNews::RosterChanged => self.is_roster_stale = true,
            HeatNews::Progress(lanes) => {
                for (lane, progress) in lanes {
                    if !members.values().any(|member| lane_of(&member.guest) == Some(lane)) {
                        self.set_progress(lane, progress);
                    }
                }
            }
        }
        Ok(())
    }

    async fn tick(&mut self, members: &mut Members<Self::Guest>) -> Result<()> {
        self.ticks += 1;
        let is_racing = self.racers.values().any(|lane| lane.outcome.is_none());
        let should_heal = is_racing && self.ticks.is_multiple_of(TICKS_PER_HEALING);
        self.report(members.values().map(|member| &member.guest), should_heal);
        // Lanes keep moving while the database is down.
        let roster =
            if self.is_roster_stale || should_heal { self.read_roster().await } else { Ok(()) };
        let lanes = self.lanes();
        if lanes != self.sent {
            let broadcast = Broadcast::of(Event::Lanes { lanes: lanes.clone() });
            members.values().for_each(|member| member.send(&broadcast));
            self.sent = lanes;
        }
        roster
    }

    fn dismiss(&mut self, run: &Self::Guest) {
        self.report(std::iter::once(run), false);
    }
}
