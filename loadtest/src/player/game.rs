//! A bot's runs, one after another, on the same replica that the browser uses. It has no I/O.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use parlor_shared::{
    flat::Ints,
    game::Advice,
    games::CATALOG,
    protocol::{
        Answer, ClientMessage, ErrorCode, Event, Request, RunId, RunResult, ServerMessage,
        Snapshot, api::FinishedRun,
    },
    replica::{Confirmation, Replica},
    run::{Action, Diff, Refusal, Run},
};
use tokio::time::Instant;

use super::{follower::Follower, programme::Programme};
use crate::{sightline::Sightline, trial::Trial};

/// One bot in this many keeps the leaderboard open while it races the daily.
const BOTS_PER_FOLLOWER: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// No run has been asked for.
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
    trial: Arc<Trial>,
    bot: usize,
    programme: Programme,
    follower: Option<Follower>,
    sightline: Option<Arc<Sightline>>,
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
    pub fn new(trial: Arc<Trial>, bot: usize, sightline: Option<Arc<Sightline>>) -> Self {
        let is_drill = trial.drill.is_some();
        Self {
            programme: Programme::new(bot, trial.plan.scenario, is_drill),
            follower: (bot % BOTS_PER_FOLLOWER == 1 && !is_drill).then(Follower::default),
            trial,
            bot,
            sightline,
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
    }

    /// No move is due before a race has begun.
    pub fn is_waiting_for_a_race(&self) -> bool {
        matches!(self.stage, Stage::Joining { is_for_a_race: true, .. } | Stage::Countdown { .. })
    }

    pub fn awaits_standings(&self) -> bool {
        self.follower.as_ref().is_some_and(Follower::is_waiting)
    }

    pub fn is_settled(&self) -> bool {
        let is_idle = |replica: &Replica| {
            replica.unanswered().next().is_none() && !replica.confirmed().is_over()
        };
        self.stage == Stage::Open && self.replica.as_ref().is_some_and(is_idle)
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
        self.follower.iter_mut().for_each(Follower::lose_socket);
        self.begin_joining();
    }

    /// A join is timed from here, so that it includes a new socket if it needs one.
    fn begin_joining(&mut self) {
        if !matches!(self.stage, Stage::Joining { .. }) {
            let is_for_a_race =
                self.replica.is_none() && matches!(self.programme.request(), Request::Race { .. });
            self.stage = Stage::Joining { since: Instant::now(), is_for_a_race };
        }
    }

    /// The request that opens the present run, or a new one if there is none.
    pub fn reopen(&mut self) -> Request {
        self.begin_joining();
        let resume = self.replica.as_ref().map(|replica| replica.tail().resume());
        resume.unwrap_or_else(|| self.programme.request())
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
        let detour = self.programme.detour(replica.predicted());
        if detour.is_none() && self.line.is_empty() {
            self.line = solve(replica.predicted());
        }
        let action = match detour.or_else(|| self.line.pop().map(Action::Move)) {
            Some(action) => action,
            // The answer may reveal more to play with.
            None if replica.unanswered().next().is_some() => return None,
            None => Action::Resign,
        };
        let (_, message) = replica.act(&action, replica.predicted().tally().time_ms).ok()?;
        self.trial.record(|record| record.run(replica.info().id).actions.push(action));
        self.in_flight.push_back((replica.predicted().seq(), due));
        if let Some(sightline) = &self.sightline {
            sightline.note_move(replica.info().id, replica.predicted().seq(), due);
        }
        Some(message)
    }

    /// Checks a message against the replica, and returns what to send.
    pub fn hear(&mut self, message: ServerMessage) -> Vec<ClientMessage> {
        match message {
            ServerMessage::Answer(answer) => self.confirm(&answer),
            ServerMessage::Seen(_) => self.distrust("a player got a watcher's diff"),
            ServerMessage::Event(event) => match *event {
                Event::Snapshot(snapshot) => return self.open(&snapshot),
                Event::Countdown { run, now } => {
                    let left = Duration::from_millis((run.starts_at - now).max(0).unsigned_abs());
                    let ends = Instant::now() + left;
                    self.arrive(Stage::Countdown { ends });
                    self.trial.record(|record| record.note_play(self.bot, ends));
                }
                Event::Standings { top: rows, .. } | Event::Neighbours { rows, .. } => {
                    if let Some(delay) = self.follower.as_mut().and_then(|it| it.see(&rows)) {
                        self.trial.scoreboard.count(|counts| counts.standings.add(delay));
                        return vec![Request::Unfollow.into()];
                    }
                }
                Event::Finished { result, .. } => return self.finish(&result),
                // A move that met the deadline is not at fault; the run's end follows or came first.
                Event::Refused { reason: Refusal::RunOver | Refusal::Repeated, .. }
                    if self.stage != Stage::Open || self.is_timed() => {}
                Event::Refused { reason, .. } => {
                    self.distrust(&format!("a legal move was refused: {}", reason.code()))
                }
                Event::Superseded { .. } => self.distrust("a run was taken by another socket"),
                Event::Error { request, error } => {
                    // Like a lost socket, an outage shows in the latency and the reconnects.
                    if error.code != ErrorCode::Unavailable {
                        self.trial.scoreboard.error(format!("{request} failed: {error}"));
                    }
                    self.wants_to_reconnect = true;
                }
                _ => {}
            },
        }
        Vec::new()
    }

    fn arrive(&mut self, stage: Stage) {
        if let Stage::Joining { since, .. } = std::mem::replace(&mut self.stage, stage) {
            self.trial.scoreboard.count(|counts| counts.join.add(since.elapsed()));
        }
    }

    fn is_timed(&self) -> bool {
        self.replica
            .as_ref()
            .is_some_and(|replica| replica.confirmed().terms().time_limit_ms.is_some())
    }

    fn confirm(&mut self, answer: &Answer) {
        if let Some(replica) = &self.replica {
            self.trial.record(|record| {
                record.run(replica.info().id).note_saved(answer.saved);
                let due = self.in_flight.front().map_or_else(Instant::now, |&(_, due)| due);
                record.note_play(self.bot, due);
            });
        }
        match self.replica.as_mut().map(|replica| replica.confirm(answer)) {
            Some(Ok(Confirmation::AsPredicted)) => self.count_answers_through(answer.seq),
            Some(Ok(Confirmation::Corrected)) if answer.diff == Diff::Expire => {
                self.in_flight.clear()
            }
            Some(Ok(Confirmation::Corrected)) => {
                self.distrust("a diff differed from its prediction")
            }
            Some(Err(_)) | None => {
                self.distrust("a diff was out of order or did not fit the board")
            }
        }
    }

    fn open(&mut self, snapshot: &Snapshot) -> Vec<ClientMessage> {
        let before = self.replica.take();
        let mut tail = before.as_ref().map(|before| before.tail().clone());
        if self.trial.drill.as_ref().is_some_and(|drill| drill.drops_unsaved_moves) {
            tail = None;
            self.forget_run();
        }
        let Ok(replica) = Replica::open(CATALOG, snapshot, tail) else {
            self.distrust("a snapshot could not be read");
            return Vec::new();
        };
        if let Some(before) = before {
            self.compare(&before, &replica);
        }
        self.count_answers_through(replica.confirmed().seq());
        let follow = self.follower.as_mut().and_then(|follower| follower.open(&snapshot.run));
        let mut messages: Vec<_> = replica.unanswered().chain(follow.map(Into::into)).collect();
        // Now, since all the bots' first moves are due within one second.
        if self.line.is_empty() && self.programme.needs_the_solver() && replica.tail().is_empty() {
            self.line = solve(replica.predicted());
        }
        self.replica = Some(replica);
        self.arrive(Stage::Open);
        if let Some(result) = &snapshot.result {
            messages.extend(self.finish(result));
        }
        messages
    }

    /// The server may have forgotten only what it had not called saved.
    fn compare(&self, before: &Replica, after: &Replica) {
        let (ours, theirs, scoreboard) =
            (before.confirmed(), after.confirmed(), &self.trial.scoreboard);
        scoreboard.lost(
            before.tail().saved().saturating_sub(theirs.seq()).into(),
            "a saved move was gone",
        );
        if ours.seq() == theirs.seq() && ours != theirs {
            scoreboard.mismatch("a stored run differed from the one that was played");
        }
    }

    fn finish(&mut self, result: &RunResult) -> Vec<ClientMessage> {
        if let Some(run) = self.replica.as_ref().map(Replica::info) {
            self.trial.record(|record| record.run(run.id).result = Some(result.clone()));
            self.follower.iter_mut().for_each(|follower| follower.finish(run, result));
            self.finished.push(FinishedRun { run: run.clone(), result: result.clone() });
        }
        if let Some(sightline) = &self.sightline {
            *sightline.finished_run.lock() = self.confirmed_run();
        }
        self.programme.finish(result);
        if self.replica.take().and_then(|replica| replica.confirmed().outcome())
            != Some(result.outcome)
        {
            self.trial.scoreboard.mismatch("a result differed from the replica's");
        }
        self.trial.scoreboard.count(|counts| counts.runs_finished += 1);
        self.forget_run();
        vec![self.reopen().into()]
    }

    /// Starts over from the server's board, so that one fault is counted once.
    fn distrust(&mut self, problem: &str) {
        self.trial.scoreboard.mismatch(problem);
        self.forget_run();
        self.wants_to_reconnect = true;
    }

    fn forget_run(&mut self) {
        self.replica = None;
        self.begin_joining();
        self.line.clear();
        self.in_flight.clear();
    }

    fn count_answers_through(&mut self, seq: u32) {
        while let Some((_, due)) = self.in_flight.pop_front_if(|(sent, _)| *sent <= seq) {
            self.trial.scoreboard.confirmed(due);
        }
    }
}

/// Last move first.
fn solve(run: &Run) -> Vec<Ints> {
    match run.board().advise() {
        Advice::Line { moves, .. } => moves.into_iter().rev().collect(),
        Advice::Lost | Advice::Unknown => Vec::new(),
    }
}
