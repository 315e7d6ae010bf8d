//! A load test during which faults are injected. Its bots expect trouble, play more kinds of
//! run, and keep a record to hold the database against afterwards.

use std::collections::HashMap;

use parking_lot::{Mutex, MutexGuard};
use parlor_shared::{
    protocol::{RunId, RunResult},
    run::Action,
};
use tokio::time::Instant;

use super::spectator_view::SpectatorView;

#[derive(Default)]
pub struct FaultRecorder {
    /// Breaks the clients' half of the promise, to show that a checker notices.
    pub(crate) drops_unsaved_moves: bool,
    record: Mutex<Record>,
}

#[derive(Default)]
pub struct Record {
    pub runs: HashMap<RunId, PlayedRun>,
    /// What each spectator saw last.
    pub last_views: Vec<Option<(RunId, SpectatorView)>>,
    /// By the player's number.
    pub activity: HashMap<usize, Activity>,
    pub recoveries: Vec<Recovery>,
}

#[derive(Debug, Clone, Default)]
pub struct PlayedRun {
    /// Every action that the player made, in order. Nothing is ever taken out.
    pub actions: Vec<Action>,
    /// The highest number that a server called saved.
    pub saved: u32,
    pub result: Option<RunResult>,
}

#[derive(Debug, Clone, Copy)]
pub struct Activity {
    /// When a move was last answered, or when the player's countdown will end.
    pub played_until: Instant,
    /// The same, but for when that move was due, which is earlier while the player catches up.
    pub caught_up_to: Instant,
    pub lost_socket_at: Option<Instant>,
}

/// From a lost socket to the next answered move, or to the countdown that the player was in.
#[derive(Debug, Clone, Copy)]
pub struct Recovery {
    pub lost_at: Instant,
    pub back_at: Instant,
}

impl FaultRecorder {
    pub fn dropping_unsaved_moves() -> Self {
        Self { drops_unsaved_moves: true, ..Self::default() }
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock()
    }
}

impl Record {
    /// How many players have a socket and have played on it after `time`.
    pub fn playing_since(&self, time: Instant) -> usize {
        let is_playing = |of: &&Activity| of.lost_socket_at.is_none() && of.played_until > time;
        self.activity.values().filter(is_playing).count()
    }

    /// How many players have made up all the moves that were due by `time`.
    pub fn caught_up_to(&self, time: Instant) -> usize {
        self.activity.values().filter(|of| of.caught_up_to > time).count()
    }

    pub(crate) fn run(&mut self, id: RunId) -> &mut PlayedRun {
        self.runs.entry(id).or_default()
    }

    pub(crate) fn note_play(&mut self, player: usize, caught_up_to: Instant) {
        let played_until = caught_up_to.max(Instant::now());
        let activity = Activity { played_until, caught_up_to, lost_socket_at: None };
        let before = self.activity.insert(player, activity);
        if let Some(lost_at) = before.and_then(|before| before.lost_socket_at) {
            self.recoveries.push(Recovery { lost_at, back_at: Instant::now() });
        }
    }

    pub(crate) fn note_lost_socket(&mut self, player: usize) {
        if let Some(activity) = self.activity.get_mut(&player) {
            activity.lost_socket_at.get_or_insert_with(Instant::now);
        }
    }
}

impl PlayedRun {
    pub(crate) fn note_saved(&mut self, saved: u32) {
        self.saved = self.saved.max(saved);
    }
}
