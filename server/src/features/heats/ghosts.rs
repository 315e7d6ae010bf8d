//! What runs in a public heat's empty lanes: ghosts, or for a lone racer the pace-setter.

use std::collections::BTreeMap;

use parlor_shared::{
    game::{Outcome, Pace},
    protocol::{Lane, RunId},
    run::Run,
};

use super::{
    LANES,
    store::{self, Racer},
};
use crate::{
    features::runs,
    platform::{error::Result, node::Node},
};

pub struct Ghosts {
    pace: Pace,
    pace_outcome: Outcome,
    all: Vec<Ghost>,
}

/// Only its progress is played back, so it gives no move away.
struct Ghost {
    racer: Racer,
    /// Clock and progress after each action. Read once the heat has begun and the lane is empty.
    track: Option<Vec<(u64, u64)>>,
}

impl Ghosts {
    pub fn new(run: &Run) -> Self {
        let pace = run.board().pace();
        Self { pace, pace_outcome: pace.outcome(run.board()), all: Vec::new() }
    }

    pub async fn read(
        &mut self,
        node: &Node,
        heat: &str,
        racers: &BTreeMap<u32, Lane>,
    ) -> Result<()> {
        let is_full = racers.len() == LANES as usize;
        let mut stored =
            if is_full { Vec::new() } else { store::ghosts_of(&node.db, heat).await? };
        stored.retain(|ghost| !racers.contains_key(&ghost.lane));
        let mut track_of =
            |run| self.all.iter_mut().find(|known| known.racer.run == run)?.track.take();
        let ghosts = stored.into_iter().map(|racer| Ghost { track: track_of(racer.run), racer });
        self.all = ghosts.collect();
        Ok(())
    }

    pub async fn load_ghosts(&mut self, node: &Node) -> Result<()> {
        for ghost in self.all.iter_mut().filter(|ghost| ghost.track.is_none()) {
            ghost.track = Some(read_track(node, ghost.racer.run).await?);
        }
        Ok(())
    }

    pub fn fill(&self, lanes: &mut Vec<Lane>, clock_ms: u64) {
        lanes.extend(self.all.iter().map(|ghost| ghost.lane_at(clock_ms)));
        lanes.sort_by_key(|lane| lane.number);
        if let [alone] = &lanes[..] {
            lanes.push(Lane {
                number: alone.number + 1,
                player: None,
                progress: self.pace.progress_at(clock_ms),
                outcome: (clock_ms >= self.pace.finish_ms()).then_some(self.pace_outcome),
                ghost: false,
                unplaced: false,
            });
        }
    }
}

impl Ghost {
    fn lane_at(&self, clock_ms: u64) -> Lane {
        let track = self.track.as_deref().unwrap_or_default();
        let passed = &track[..track.partition_point(|&(at_ms, _)| at_ms <= clock_ms)];
        let has_finished = |outcome: &Outcome| self.track.is_some() && outcome.clock_ms <= clock_ms;
        Lane {
            number: self.racer.lane,
            player: Some(self.racer.player.clone()),
            progress: passed.last().map_or(0, |&(_, progress)| progress),
            outcome: self.racer.outcome.filter(has_finished),
            ghost: true,
            unplaced: false,
        }
    }
}

async fn read_track(node: &Node, run: RunId) -> Result<Vec<(u64, u64)>> {
    let Some(stored) = runs::store::find_run(&node.db, run).await? else { return Ok(Vec::new()) };
    let mut played = Run::begin(node.game(&stored.info.game)?, &stored.deal)?;
    let mut track = Vec::new();
    for entry in runs::store::read_log(&node.db, run).await?.0 {
        played.apply(&entry.diff, entry.time_ms)?;
        track.push((played.tally().clock_ms(entry.time_ms), played.board().progress()));
    }
    Ok(track)
}
