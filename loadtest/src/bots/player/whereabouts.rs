//! Which node a bot was on, so that a move that a dead node held up is not blamed on the next.

use tokio::time::Instant;

#[derive(Default)]
pub struct Whereabouts {
    /// With when the bot came to it.
    present: Option<(usize, Instant)>,
    earlier: usize,
}

impl Whereabouts {
    pub fn move_to(&mut self, node: usize) {
        self.earlier = self.present.replace((node, Instant::now())).map_or(node, |(node, _)| node);
    }

    pub fn node_at(&self, time: Instant) -> usize {
        self.present.filter(|&(_, since)| since <= time).map_or(self.earlier, |(node, _)| node)
    }
}
