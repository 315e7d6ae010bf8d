//! The server times an action when it arrives, so a slow connection can make a result worse than
//! the board on show had promised.

use parlor_shared::{
    game::{Ending, Outcome},
    run::Run,
};

/// A shorter delay is the usual way to the server.
const NOTICEABLE_MS: u64 = 2_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lateness {
    /// The player had won at this time, on their own screen.
    Finish { clock_ms: u64 },
    /// They had come this far, by actions that arrived after the deadline.
    Deadline { progress: u64 },
}

/// Where a run stood on the player's own screen.
#[derive(Clone, Copy)]
pub struct Prediction {
    has_won: bool,
    clock_ms: u64,
    progress: u64,
}

/// Whether the run's result depends on its clock.
pub fn is_timed(run: &Run) -> bool {
    run.terms().time_limit_ms.is_some() || run.terms().pause
}

impl Prediction {
    pub fn of(run: &Run) -> Option<Self> {
        let tally = run.tally();
        is_timed(run).then(|| Self {
            has_won: tally.ending == Some(Ending::Won),
            clock_ms: tally.clock_ms(tally.time_ms),
            progress: run.board().progress(),
        })
    }

    pub fn against(self, outcome: &Outcome) -> Option<Lateness> {
        let Self { has_won, clock_ms, progress } = self;
        match outcome.ending {
            Ending::Won if has_won && outcome.clock_ms >= clock_ms + NOTICEABLE_MS => {
                Some(Lateness::Finish { clock_ms })
            }
            Ending::TimeUp if progress > outcome.progress => Some(Lateness::Deadline { progress }),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use parlor_shared::game::Merit;

    use super::*;

    #[test]
    fn only_a_result_that_a_delay_made_worse_is_explained() {
        let shown = Prediction { has_won: true, clock_ms: 24_000, progress: 800 };
        let judged = |ending, clock_ms, progress| {
            shown.against(&Outcome {
                ending,
                moves: 9,
                clock_ms,
                progress,
                merit: Merit::default(),
            })
        };
        assert_eq!(judged(Ending::Won, 24_300, 800), None);
        assert_eq!(judged(Ending::Won, 45_000, 800), Some(Lateness::Finish { clock_ms: 24_000 }));
        assert_eq!(judged(Ending::TimeUp, 180_000, 800), None);
        assert_eq!(
            judged(Ending::TimeUp, 180_000, 550),
            Some(Lateness::Deadline { progress: 800 })
        );
    }
}
