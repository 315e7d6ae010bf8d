//! What runs in a public heat's empty lanes: ghosts, or for a lone racer the pace-setter.

use std::collections::BTreeMap;

use parlor_shared::{
    game::{Outcome, Pace},
    protocol::{Lane, api::Milestone},
    run::Run,
};

use super::store::Racer;
use crate::{
    features::runs::{self, Seat},
    platform::{error::Result, node::Node},
};

pub struct Ghosts {
    /// `None` in a race against a replay, even once that is erased.
    pace_setter: Option<(Pace, Outcome)>,
    all: Vec<Ghost>,
}

/// Only its progress is played back, so it gives no move away.
struct Ghost {
    racer: Racer,
    /// Read once the heat has begun and the lane is empty.
    track: Option<Vec<Milestone>>,
}

impl Ghosts {
    pub fn new(run: &Run, seat: &Seat) -> Self {
        let pace = run.board().pace();
        let pace_setter = (!seat.is_against_a_replay()).then(|| (pace, pace.outcome(run.board())));
        Self { pace_setter, all: Vec::new() }
    }

    /// A ghost runs in its lane unless a racer has taken that.
    pub fn set(&mut self, mut stored: Vec<Racer>, racers: &BTreeMap<u32, Lane>) {
        stored.retain(|ghost| !racers.contains_key(&ghost.lane));
        // Two nodes may have chosen at once, and a run must not have two lanes.
        stored.sort_by_key(|ghost| (ghost.run, ghost.lane));
        stored.dedup_by_key(|ghost| ghost.run);
        let mut track_of =
            |run| self.all.iter_mut().find(|known| known.racer.run == run)?.track.take();
        let ghosts = stored.into_iter().map(|racer| Ghost { track: track_of(racer.run), racer });
        self.all = ghosts.collect();
    }

    pub async fn load_tracks(&mut self, node: &Node) -> Result<()> {
        let unread = self.all.iter_mut().filter(|ghost| ghost.track.is_none());
        let unread: Vec<_> = unread.collect();
        if unread.is_empty() {
            return Ok(());
        }
        let ids: Vec<_> = unread.iter().map(|ghost| ghost.racer.run).collect();
        let stored = runs::store::find_runs(&node.db, &ids).await?;
        let mut logs = runs::store::read_logs(&node.db, &ids).await?;
        for ghost in unread {
            let run = stored.iter().find(|run| run.info.id == ghost.racer.run);
            ghost.track = Some(match run.zip(logs.remove(&ghost.racer.run)) {
                Some((run, log)) => runs::track(
                    node,
                    run,
                    &Vec::from_iter(log?.into_iter().map(|(_, entry)| entry)),
                )?,
                None => Vec::new(),
            });
        }
        Ok(())
    }

    pub fn fill(&self, lanes: &mut Vec<Lane>, clock_ms: u64) {
        lanes.extend(self.all.iter().map(|ghost| ghost.lane_at(clock_ms)));
        lanes.sort_by_key(|lane| lane.number);
        if let ([alone], Some((pace, outcome))) = (&lanes[..], self.pace_setter) {
            lanes.push(Lane {
                number: alone.number + 1,
                player: None,
                progress: pace.progress_at(clock_ms),
                outcome: (clock_ms >= pace.finish_ms()).then_some(outcome),
                ghost: false,
                unplaced: false,
            });
        }
    }
}

impl Ghost {
    fn lane_at(&self, clock_ms: u64) -> Lane {
        let track = self.track.as_deref().unwrap_or_default();
        let passed = &track[..track.partition_point(|it| it.clock_ms <= clock_ms)];
        let has_finished = |outcome: &Outcome| self.track.is_some() && outcome.clock_ms <= clock_ms;
        Lane {
            number: self.racer.lane,
            player: Some(self.racer.player.clone()),
            progress: passed.last().map_or(0, |it| it.progress),
            outcome: self.racer.outcome.filter(has_finished),
            ghost: true,
            unplaced: false,
        }
    }
}
