//! A bot's runs, one after another, on the same replica that the browser uses. It has no I/O.

use std::{collections::VecDeque, sync::Arc};

use parlor_shared::{
    flat::Ints,
    game::Advice,
    games::CATALOG,
    protocol::{
        Answer, ClientMessage, ErrorCode, Event, Request, RunResult, ServerMessage, Snapshot,
    },
    replica::{Confirmation, Replica},
    run::{Action, Diff, Refusal},
};
use tokio::time::Instant;

use super::LastRun;
use crate::Test;

pub struct Game {
    test: Arc<Test>,
    /// Asked for in place of `start` until a run has come of it.
    race: Option<Request>,
    start: Request,
    replica: Option<Replica>,
    /// Whether the socket has the run, so that moves may be sent.
    is_open: bool,
    wants_to_reconnect: bool,
    /// The solver's moves that are still to be played, last first.
    line: Vec<Ints>,
    /// The number and due time of each move that awaits its first answer.
    in_flight: VecDeque<(u32, Instant)>,
}

impl Game {
    pub fn new(test: Arc<Test>, race: Option<Request>, start: Request) -> Self {
        let (line, in_flight) = (Vec::new(), VecDeque::new());
        Self {
            test,
            race,
            start,
            replica: None,
            is_open: false,
            wants_to_reconnect: false,
            line,
            in_flight,
        }
    }

    pub fn is_settled(&self) -> bool {
        let is_idle = |replica: &Replica| {
            replica.unanswered().next().is_none() && !replica.confirmed().is_over()
        };
        self.is_open && self.replica.as_ref().is_some_and(is_idle)
    }

    pub fn unanswered(&self) -> usize {
        self.in_flight.len()
    }

    pub fn confirmed_run(&self) -> LastRun {
        self.replica.as_ref().map(|replica| (replica.info().id, replica.confirmed().clone()))
    }

    pub fn take_wish_to_reconnect(&mut self) -> bool {
        std::mem::take(&mut self.wants_to_reconnect)
    }

    /// The request that opens the present run, or a new one if there is none.
    pub fn reopen(&mut self) -> Request {
        self.is_open = false;
        let resume = self.replica.as_ref().map(|replica| replica.tail().resume());
        resume.or_else(|| self.race.clone()).unwrap_or_else(|| self.start.clone())
    }

    /// `None` while the server has to answer first.
    pub fn next_move(&mut self, due: Instant) -> Option<ClientMessage> {
        let replica = self
            .replica
            .as_mut()
            .filter(|replica| self.is_open && !replica.predicted().is_over())?;
        if self.line.is_empty()
            && let Advice::Line { moves, .. } = replica.predicted().board().advise()
        {
            self.line = moves.into_iter().rev().collect();
        }
        let action = match self.line.last() {
            Some(mv) => Action::Move(mv.clone()),
            // The answer may reveal more to play with.
            None if replica.unanswered().next().is_some() => return None,
            None => Action::Resign,
        };
        let (_, message) = replica.act(&action, replica.predicted().tally().time_ms).ok()?;
        self.line.pop();
        self.in_flight.push_back((replica.predicted().seq(), due));
        Some(message)
    }

    /// Checks a message against the replica, and returns what to send.
    pub fn hear(&mut self, message: ServerMessage) -> Vec<ClientMessage> {
        match message {
            ServerMessage::Answer(answer) => self.confirm(&answer),
            ServerMessage::Seen(_) => self.distrust("a player got a watcher's diff"),
            ServerMessage::Event(event) => match *event {
                Event::Snapshot(snapshot) => return self.open(&snapshot),
                Event::Finished { result, .. } => return self.finish(&result),
                // A move that met the deadline is not at fault; the run's end follows or came first.
                Event::Refused { reason: Refusal::RunOver | Refusal::Repeated, .. }
                    if !self.is_open || self.is_timed() => {}
                Event::Refused { reason, .. } => {
                    self.distrust(&format!("a legal move was refused: {}", reason.code()))
                }
                Event::Superseded { .. } => self.distrust("a run was taken by another socket"),
                Event::Error { request, error } => {
                    // Like a lost socket, an outage shows in the latency and the reconnects.
                    if error.code != ErrorCode::Unavailable {
                        self.test.scoreboard.error(format!("{request} failed: {error}"));
                    }
                    self.wants_to_reconnect = true;
                }
                _ => {}
            },
        }
        Vec::new()
    }

    fn is_timed(&self) -> bool {
        self.replica
            .as_ref()
            .is_some_and(|replica| replica.confirmed().terms().time_limit_ms.is_some())
    }

    fn confirm(&mut self, answer: &Answer) {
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
        let Ok(replica) =
            Replica::open(CATALOG, snapshot, before.as_ref().map(|before| before.tail().clone()))
        else {
            self.distrust("a snapshot could not be read");
            return Vec::new();
        };
        if let Some(before) = before {
            self.compare(&before, &replica);
        }
        self.count_answers_through(replica.confirmed().seq());
        let resent = replica.unanswered().collect();
        (self.replica, self.is_open, self.race) = (Some(replica), true, None);
        snapshot.result.as_ref().map_or(resent, |result| self.finish(result))
    }

    /// The server may have forgotten only what it had not called saved.
    fn compare(&self, before: &Replica, after: &Replica) {
        let (ours, theirs, scoreboard) =
            (before.confirmed(), after.confirmed(), &self.test.scoreboard);
        scoreboard.lost(
            before.tail().saved().saturating_sub(theirs.seq()).into(),
            "a saved move was gone",
        );
        if ours.seq() == theirs.seq() && ours != theirs {
            scoreboard.mismatch("a stored run differed from the one that was played");
        }
    }

    fn finish(&mut self, result: &RunResult) -> Vec<ClientMessage> {
        if self.replica.take().and_then(|replica| replica.confirmed().outcome())
            != Some(result.outcome)
        {
            self.test.scoreboard.mismatch("a result differed from the replica's");
        }
        self.test.scoreboard.count(|counts| counts.runs_finished += 1);
        self.forget_run();
        vec![self.reopen().into()]
    }

    /// Starts over from the server's board, so that one fault is counted once.
    fn distrust(&mut self, problem: &str) {
        self.test.scoreboard.mismatch(problem);
        self.forget_run();
        self.wants_to_reconnect = true;
    }

    fn forget_run(&mut self) {
        (self.replica, self.is_open) = (None, false);
        self.line.clear();
        self.in_flight.clear();
    }

    fn count_answers_through(&mut self, seq: u32) {
        while let Some((_, due)) = self.in_flight.pop_front_if(|(sent, _)| *sent <= seq) {
            self.test.scoreboard.confirmed(due.elapsed());
        }
    }
}
