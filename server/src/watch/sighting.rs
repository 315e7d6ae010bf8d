//! This node's one replica of a watched run.

use parlor_shared::{
    day::Timestamp,
    protocol::{RunInfo, View},
    run::Run,
};

use crate::{access::Sight, error::Result, live::Position, node::Node, store::StoredRun};

pub struct Sighting {
    pub info: RunInfo,
    pub epoch: u32,
    pub run: Run,
    /// Since when the player has had it open; `None` once they have left.
    pub shown_at: Option<Timestamp>,
}

impl Sighting {
    /// A run that no node is showing, as it was last saved.
    pub async fn stored(node: &Node, stored: StoredRun) -> Result<Self> {
        let run = node.replay(&stored).await?.0.run().clone();
        Ok(Self { info: stored.info, epoch: stored.epoch, run, shown_at: None })
    }

    pub fn position(&self) -> Position {
        Position { run: self.info.id, epoch: self.epoch, seq: self.run.seq() }
    }

    pub fn is_same_epoch(&self, at: Position) -> bool {
        (at.run, at.epoch) == (self.info.id, self.epoch)
    }

    /// Whether news from an owner is about this run or one that should replace it, rather than
    /// from an earlier epoch or a tab that the player opened before.
    pub fn gives_way_to(&self, at: Position, shown_at: Timestamp) -> bool {
        if at.run == self.info.id {
            at.epoch >= self.epoch
        } else {
            self.shown_at <= Some(shown_at)
        }
    }

    pub fn is_overdue(&self, now: Timestamp) -> bool {
        self.run.is_overdue((now - self.info.starts_at).max(0).unsigned_abs())
    }

    pub fn view(&self, sight: Sight) -> View {
        match sight {
            Sight::Nothing => View::Nothing,
            Sight::Full => View::Board { state: Box::new(self.run.state()) },
            Sight::ProgressOnly => View::Progress {
                progress: self.run.board().progress(),
                moves: self.run.tally().moves,
            },
        }
    }
}
