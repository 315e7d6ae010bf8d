//! What a spectator sees of a run.

use parlor_shared::run::Run;

pub enum SpectatorView {
    Board(Box<Run>),
    /// The player is in the daily, which the spectator has not played.
    Progress {
        progress: u64,
        moves: u32,
    },
}

impl SpectatorView {
    /// Moves that were sent again after a crash have other times, which a board may keep.
    pub(crate) fn contradicts(&self, run: &Run) -> bool {
        let moment = |run: &Run| (run.seq(), run.tally().time_ms);
        matches!(self, Self::Board(seen) if moment(seen) == moment(run) && seen.board() != run.board())
    }

    pub fn shows(&self, run: &Run) -> bool {
        match self {
            Self::Board(seen) => **seen == *run,
            Self::Progress { progress, moves } => {
                (*progress, *moves) == (run.board().progress(), run.tally().moves)
            }
        }
    }
}
