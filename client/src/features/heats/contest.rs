//! Whom a run is played against.

use parlor_shared::{
    game::dealt_mode,
    protocol::{Lane, RunInfo, RunKind},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Contest {
    Solo,
    Heat,
    /// Against a replay, whose lane is gone if its player has been erased.
    Duel,
}

impl Contest {
    pub fn of(run: &RunInfo, lanes: &[Lane]) -> Self {
        // Someone who is alone in a public heat has the pace-setter.
        let is_duel = lanes.len() == 1 || lanes.iter().any(|lane| lane.ghost);
        match run.kind {
            RunKind::Daily => Self::Heat,
            RunKind::Race if dealt_mode(&run.mode).is_none() => Self::Duel,
            _ if is_duel => Self::Duel,
            RunKind::Race => Self::Heat,
            _ if lanes.is_empty() => Self::Solo,
            _ => Self::Heat,
        }
    }
}
