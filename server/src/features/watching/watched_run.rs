//! This node's one replica of a watched run.

use parlor_shared::{
    day::Timestamp,
    protocol::{PlayerId, RunInfo, View},
    run::Run,
};

use super::messages::Position;
use crate::{
    features::{access::Visibility, runs},
    platform::{error::Result, node::Node},
};

pub struct WatchedRun {
    pub info: RunInfo,
    pub epoch: u32,
    pub run: Run,
    /// Since when the player has had it open; `None` once they have left.
    pub shown_at: Option<Timestamp>,
}

impl WatchedRun {
    /// The run that the player opened last, as it is saved, unless `seen` is as good.
    pub async fn after(seen: Option<&Self>, node: &Node, player: PlayerId) -> Result<Option<Self>> {
        let db = &node.db;
        let now = node.clock.now();
        let watched = match seen {
            Some(seen) => runs::store::find_run(db, seen.info.id).await?,
            None => None,
        };
        let runs = watched.into_iter().chain(runs::store::latest_run(db, player, now).await?);
        let Some(stored) = runs.max_by_key(|run| run.asked_at) else { return Ok(None) };
        if let Some(seen) = seen.filter(|seen| !seen.is_unsettled(now))
            && (seen.info.id, seen.epoch) == (stored.info.id, stored.epoch)
            && seen.run.seq() >= runs::store::last_seq(db, stored.info.id).await?
        {
            return Ok(None);
        }
        let run = runs::restore(node, &stored).await?.0.run().clone();
        Ok(Some(Self { info: stored.info, epoch: stored.epoch, run, shown_at: None }))
    }

    pub fn position(&self) -> Position {
        Position { run: self.info.id, epoch: self.epoch, seq: self.run.seq() }
    }

    pub fn is_same_epoch(&self, at: Position) -> bool {
        (at.run, at.epoch) == (self.info.id, self.epoch)
    }

    /// Whether a message from an owner is about this run or one that should replace it, rather than
    /// from an earlier epoch or a tab that the player opened before.
    pub fn gives_way_to(&self, at: Position, shown_at: Timestamp) -> bool {
        if at.run == self.info.id {
            at.epoch >= self.epoch
        } else {
            self.shown_at <= Some(shown_at)
        }
    }

    /// Whether it passes for live, or its time is up with no end in sight.
    pub fn is_unsettled(&self, now: Timestamp) -> bool {
        self.shown_at.is_some()
            || self.run.is_overdue((now - self.info.starts_at).max(0).unsigned_abs())
    }

    pub fn view(&self, visibility: Visibility) -> View {
        match visibility {
            Visibility::Nothing => View::Nothing,
            Visibility::Full => View::Board { state: Box::new(self.run.state()) },
            Visibility::ProgressOnly => View::Progress {
                progress: self.run.board().progress(),
                moves: self.run.tally().moves,
            },
        }
    }
}
