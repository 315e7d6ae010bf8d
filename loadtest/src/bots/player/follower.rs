//! Keeps a run's leaderboard open, and a daily's until the bot's own result shows on it.

use std::time::Duration;

use parlor_shared::{
    games::CATALOG,
    protocol::{Request, RunId, RunInfo, RunKind, RunResult, Standing},
};
use tokio::time::Instant;

#[derive(Default)]
pub struct Follower {
    /// The request for the board, since each new socket has to send it.
    follow: Option<Request>,
    is_following: bool,
    run: Option<RunId>,
    /// The run that is to show, and when its result came.
    awaited: Option<(RunId, Instant)>,
}

impl Follower {
    /// What to send when a run has opened.
    pub fn open(&mut self, run: &RunInfo) -> Option<Request> {
        if !self.is_waiting() && self.run.replace(run.id) != Some(run.id) {
            let game = run.game.clone();
            self.follow =
                leaderboard_of(run).map(|board| Request::Follow { game, board, friends: false });
            self.is_following = false;
        }
        // Asking again would fetch the result, where the point is to wait until it is sent.
        let follow = self.follow.clone().filter(|_| !self.is_following);
        self.is_following |= follow.is_some();
        follow
    }

    pub fn lose_socket(&mut self) {
        self.is_following = false;
    }

    pub fn finish(&mut self, run: &RunInfo, result: &RunResult) {
        if run.kind == RunKind::Daily && result.leaderboard.is_some() {
            self.awaited = Some((run.id, Instant::now()));
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.awaited.is_some()
    }

    /// How long the result took, if it is among these rows.
    pub fn see(&mut self, rows: &[Standing]) -> Option<Duration> {
        let (_, since) = self.awaited.take_if(|(run, _)| rows.iter().any(|row| row.run == *run))?;
        self.follow = None;
        self.is_following = false;
        Some(since.elapsed())
    }
}

fn leaderboard_of(run: &RunInfo) -> Option<String> {
    match run.kind {
        RunKind::Daily => run.day.map(String::from),
        _ => {
            let mode = CATALOG.find(&run.game)?.mode(&run.mode, None).ok()?;
            mode.has_leaderboard.then_some(mode.name)
        }
    }
}
