//! A bot's runs, one after another, on the same replica that the browser uses. It has no I/O.

use std::{collections::VecDeque, sync::Arc, time::Duration};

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

use super::{LastRun, programme::Programme};
use crate::Test;

pub struct Game {
    test: Arc<Test>,
    bot: usize,
    programme: Programme,
    countdown_ends: Instant,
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
    pub fn new(test: Arc<Test>, bot: usize) -> Self {
        let (line, in_flight) = (Vec::new(), VecDeque::new());
        Self {
            programme: Programme::new(bot, test.drill.is_some()),
            test,
            bot,
            countdown_ends: Instant::now(),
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

    /// In the past, unless the bot is waiting for a race.
    pub fn countdown_ends(&self) -> Instant {
        self.countdown_ends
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
        resume.unwrap_or_else(|| self.programme.request())
    }

    /// `None` while the server has to answer first.
    pub fn next_move(&mut self, due: Instant) -> Option<ClientMessage> {
        let replica = self
            .replica
            .as_mut()
            .filter(|replica| self.is_open && !replica.predicted().is_over())?;
        // A resent move that needs a piece which is not yet revealed holds up all after it.
        if replica.predicted().seq()
            < replica.confirmed().seq() + replica.unanswered().count() as u32
        {
            return None;
        }
        if self.line.is_empty()
            && let Advice::Line { moves, .. } = replica.predicted().board().advise()
        {
            self.line = moves.into_iter().rev().collect();
        }
        let detour = self.programme.detour(replica.predicted());
        let action = match detour.or_else(|| self.line.pop().map(Action::Move)) {
            Some(action) => action,
            // The answer may reveal more to play with.
            None if replica.unanswered().next().is_some() => return None,
            None => Action::Resign,
        };
        let (_, message) = replica.act(&action, replica.predicted().tally().time_ms).ok()?;
        self.test.record(|record| record.run(replica.info().id).actions.push(action));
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
                Event::Countdown { run, now } => {
                    let left = Duration::from_millis((run.starts_at - now).max(0).unsigned_abs());
                    self.countdown_ends = Instant::now() + left;
                    self.test.record(|record| record.note_play(self.bot, self.countdown_ends));
                }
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
        if let Some(replica) = &self.replica {
            self.test.record(|record| {
                record.run(replica.info().id).note_saved(answer.saved);
                record.note_play(self.bot, Instant::now());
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
        if self.test.drill.as_ref().is_some_and(|drill| drill.drops_unsaved_moves) {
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
        let resent = replica.unanswered().collect();
        (self.replica, self.is_open) = (Some(replica), true);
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
        if let Some(replica) = &self.replica {
            self.test.record(|record| record.run(replica.info().id).result = Some(result.clone()));
        }
        self.programme.finish(result);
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
