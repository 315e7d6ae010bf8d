//! A bot's runs, one after another, on the same replica that the browser uses. It has no I/O.

mod checking;

use std::{collections::VecDeque, sync::Arc};

use parlor_shared::{
    flat::Ints,
    protocol::{ClientMessage, Request, RunId, RunInfo, RunKind, api::FinishedRun},
    replica::Replica,
    run::{Action, Run},
};
use tokio::time::Instant;

use super::{entrant::Entrant, follower::Follower, whereabouts::Whereabouts, workload::Workload};
use crate::{
    context::{Expected, LoadTest},
    plan::Scenario,
};

/// Among bots that are no browsers, one in this many keeps the leaderboard open.
const BOTS_PER_FOLLOWER: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// No run has been asked for, as between the rounds of a tournament.
    Idle,
    Joining {
        since: Instant,
        is_for_a_race: bool,
    },
    Countdown {
        ends: Instant,
    },
    /// The socket has the run, so that moves may be sent.
    Open,
}

pub struct Game {
    pub whereabouts: Whereabouts,
    test: Arc<LoadTest>,
    bot: usize,
    workload: Workload,
    entrant: Option<Entrant>,
    follower: Option<Follower>,
    expected: Option<Arc<Expected>>,
    stage: Stage,
    replica: Option<Replica>,
    wants_to_reconnect: bool,
    /// The solver's moves that are still to be played, last first.
    line: Vec<Ints>,
    /// The number and due time of each move that awaits its first answer.
    in_flight: VecDeque<(u32, Instant)>,
    finished: Vec<FinishedRun>,
}

impl Game {
    pub fn new(test: Arc<LoadTest>, bot: usize, expected: Option<Arc<Expected>>) -> Self {
        let expects_faults = test.fault_recorder.is_some();
        let is_follower = test.has_browsers()
            || (bot % BOTS_PER_FOLLOWER == 1
                && test.plan.scenario != Scenario::Pour
                && !expects_faults);
        Self {
            whereabouts: Whereabouts::default(),
            workload: Workload::new(bot, &test.plan, expects_faults),
            entrant: test.tournament.as_ref().map(|it| Entrant::new(it.code.clone())),
            follower: is_follower.then(Follower::default),
            test,
            bot,
            expected,
            stage: Stage::Idle,
            replica: None,
            wants_to_reconnect: false,
            line: Vec::new(),
            in_flight: VecDeque::new(),
            finished: Vec::new(),
        }
    }

    pub fn has_joined(&self) -> bool {
        matches!(self.stage, Stage::Countdown { .. } | Stage::Open)
            || self.entrant.as_ref().is_some_and(Entrant::has_joined)
    }

    /// No move is due before a race has begun.
    pub fn is_waiting_for_a_race(&self) -> bool {
        matches!(self.stage, Stage::Joining { is_for_a_race: true, .. } | Stage::Countdown { .. })
            || self.is_between_rounds()
    }

    fn is_between_rounds(&self) -> bool {
        self.entrant.is_some() && self.stage == Stage::Idle
    }

    pub fn awaits_the_table(&self) -> bool {
        self.entrant.as_ref().is_some_and(|it| !it.has_seen_the_end() || self.stage != Stage::Idle)
    }

    /// What a new socket sends before it opens a run.
    pub fn rejoin(&self) -> Option<Request> {
        self.entrant.as_ref().map(Entrant::join)
    }

    pub fn is_done(&self) -> bool {
        self.workload.is_done()
    }

    pub fn awaits_standings(&self) -> bool {
        self.follower.as_ref().is_some_and(Follower::is_waiting)
    }

    pub fn is_settled(&self) -> bool {
        let is_idle = |replica: &Replica| {
            replica.unanswered().next().is_none() && !replica.confirmed().is_over()
        };
        self.is_done()
            || self.is_between_rounds()
            || self.stage == Stage::Open && self.replica.as_ref().is_some_and(is_idle)
    }

    /// Since when the server has owed a message, if it does.
    pub fn owed_since(&self, last_heard: Instant) -> Option<Instant> {
        match self.stage {
            Stage::Idle => None,
            Stage::Countdown { ends } => Some(ends.max(last_heard)),
            Stage::Joining { .. } | Stage::Open => (!self.is_settled()).then_some(last_heard),
        }
    }

    pub fn into_finished(self) -> Vec<FinishedRun> {
        self.finished
    }

    pub fn info(&self) -> Option<&RunInfo> {
        self.replica.as_ref().map(Replica::info)
    }

    pub fn unanswered(&self) -> usize {
        self.in_flight.len()
    }

    pub fn confirmed_run(&self) -> Option<(RunId, Run)> {
        self.replica.as_ref().map(|replica| (replica.info().id, replica.confirmed().clone()))
    }

    pub fn take_wish_to_reconnect(&mut self) -> bool {
        std::mem::take(&mut self.wants_to_reconnect)
    }

    pub fn lose_socket(&mut self) {
        if let Some(follower) = &mut self.follower {
            follower.lose_socket();
        }
        self.begin_joining();
    }

    /// A join is timed from here, so that it includes a new socket if it needs one.
    fn begin_joining(&mut self) {
        if !matches!(self.stage, Stage::Joining { .. }) {
            let is_for_a_race = self.replica.is_none()
                && (self.entrant.is_some()
                    || matches!(self.workload.request(), Request::Race { .. }));
            self.stage = Stage::Joining { since: Instant::now(), is_for_a_race };
        }
    }

    /// The request that opens the present run, or a new one if there is none. `None` between rounds.
    pub fn reopen(&mut self) -> Option<Request> {
        self.begin_joining();
        let request = match (&self.replica, &mut self.entrant) {
            (Some(replica), _) => Some(replica.tail().resume()),
            (None, Some(entrant)) => entrant.ask_for_a_lane(),
            (None, None) => Some(self.workload.request()),
        };
        if request.is_none() {
            self.stage = Stage::Idle;
        }
        request
    }

    /// `None` while the server has to answer first.
    pub fn next_move(&mut self, due: Instant) -> Option<ClientMessage> {
        let replica = self
            .replica
            .as_mut()
            .filter(|replica| self.stage == Stage::Open && !replica.predicted().is_over())?;
        // A resent move that needs a piece which is not yet revealed holds up all after it.
        if replica.predicted().seq()
            < replica.confirmed().seq() + replica.unanswered().count() as u32
        {
            return None;
        }
        let detour = self.workload.detour(replica.predicted());
        if detour.is_none() && self.line.is_empty() {
            self.line = solve(&self.test, replica);
        }
        let action = match detour.or_else(|| self.line.pop().map(Action::Move)) {
            Some(action) => action,
            // The answer may reveal more to play with.
            None if replica.unanswered().next().is_some() => return None,
            None => Action::Resign,
        };
        let (_, message) = replica.act(&action, replica.predicted().tally().time_ms).ok()?;
        self.test.record(|record| record.run(replica.info().id).actions.push(action));
        self.in_flight.push_back((replica.predicted().seq(), due));
        if let Some(expected) = &self.expected {
            expected.note_move(replica.info().id, replica.predicted().seq(), due);
        }
        Some(message)
    }
}

/// Last move first.
fn solve(test: &LoadTest, replica: &Replica) -> Vec<Ints> {
    test.solutions.line(replica.predicted(), replica.info().kind != RunKind::Free)
}
