//! What a bot makes of the server's messages, each of which must fit its replica.

use std::time::Duration;

use parlor_shared::{
    game::Refusal,
    games::CATALOG,
    protocol::{
        Answer, ClientMessage, ErrorCode, Event, Request, RunResult, ServerMessage, Snapshot,
        api::FinishedRun,
    },
    replica::{Confirmation, Replica},
    run::{Action, Diff},
};
use tokio::time::Instant;

use super::{Entrant, Game, Stage, solve};

impl Game {
    /// Checks a message against the replica, and returns what to send.
    pub fn handle_message(&mut self, message: ServerMessage) -> Vec<ClientMessage> {
        match message {
            ServerMessage::Answer(answer) => self.confirm(&answer),
            ServerMessage::Seen(_) => self.distrust("a player got a watcher's diff"),
            ServerMessage::Event(event) => match *event {
                Event::Snapshot(snapshot) => return self.open(&snapshot),
                Event::Countdown { run, now } => {
                    let left = Duration::from_millis((run.starts_at - now).max(0).unsigned_abs());
                    let ends = Instant::now() + left;
                    self.arrive(Stage::Countdown { ends });
                    self.test.record(|record| record.note_play(self.bot, ends));
                    self.test.stats.note_server_time(now);
                    let follow = self.follower.as_mut().and_then(|follower| follower.open(&run));
                    return follow.into_iter().map(Into::into).collect();
                }
                Event::Standings { top: rows, .. } | Event::Neighbours { rows, .. } => {
                    if let Some(delay) = self.follower.as_mut().and_then(|it| it.see(&rows)) {
                        self.test.stats.count(|counts| counts.standings.add(delay));
                        return vec![Request::Unfollow.into()];
                    }
                }
                Event::Lobby(lobby) => {
                    self.entrant.iter_mut().for_each(|entrant| entrant.see(&lobby));
                    if self.stage == Stage::Idle {
                        return self.open_next();
                    }
                }
                // The round ended before the request arrived.
                Event::Error { error, .. }
                    if error.code == ErrorCode::NotReady && self.entrant.is_some() =>
                {
                    self.entrant.iter_mut().for_each(Entrant::finish_round);
                    return self.open_next();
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
                        self.test.stats.error(format!("{request} failed: {error}"));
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
            self.test.stats.count(|counts| counts.join.add(since.elapsed()));
        }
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
                let due = self.in_flight.front().map_or_else(Instant::now, |&(_, due)| due);
                record.note_play(self.bot, due);
            });
        }
        match self.replica.as_mut().map(|replica| replica.confirm(answer)) {
            Some(Ok(Confirmation::AsPredicted)) => self.count_answers_through(answer.seq),
            Some(Ok(Confirmation::Corrected)) if answer.diff == Diff::Expire => {
                self.in_flight.clear()
            }
            // The host has ended the round.
            Some(Ok(Confirmation::Corrected))
                if answer.diff == Diff::Resign && self.entrant.is_some() =>
            {
                self.in_flight.clear();
                let Some(run) = self.info().map(|run| run.id) else { return };
                self.test.record(|record| {
                    let actions = &mut record.run(run).actions;
                    actions.truncate(answer.seq as usize - 1);
                    actions.push(Action::Resign);
                });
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
        if let Stage::Countdown { .. } = self.stage {
            self.test.stats.note_server_time(snapshot.now);
            self.test.stats.board_arrived(snapshot.run.starts_at);
        }
        let before = self.replica.take();
        let mut tail = before.as_ref().map(|before| before.tail().clone());
        if self
            .test
            .fault_recorder
            .as_ref()
            .is_some_and(|fault_recorder| fault_recorder.drops_unsaved_moves)
        {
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
        if self.line.is_empty() && self.workload.needs_the_solver() && replica.tail().is_empty() {
            self.line = solve(&self.test, &replica);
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
        let ours = before.confirmed();
        let theirs = after.confirmed();
        let stats = &self.test.stats;
        stats.lost(
            before.tail().saved().saturating_sub(theirs.seq()).into(),
            "a saved move was gone",
        );
        if ours.seq() == theirs.seq() && ours != theirs {
            stats.mismatch("a stored run differed from the one that was played");
        }
    }

    fn finish(&mut self, result: &RunResult) -> Vec<ClientMessage> {
        if let Some(run) = self.replica.as_ref().map(Replica::info) {
            self.test.record(|record| record.run(run.id).result = Some(result.clone()));
            if let Some(follower) = &mut self.follower {
                follower.finish(run, result);
            }
            self.finished.push(FinishedRun { run: run.clone(), result: result.clone() });
        }
        if let Some(expected) = &self.expected {
            *expected.finished_run.lock() = self.confirmed_run();
        }
        self.workload.finish(result);
        if self.replica.take().and_then(|replica| replica.confirmed().outcome())
            != Some(result.outcome)
        {
            self.test.stats.mismatch("a result differed from the replica's");
        }
        self.test.stats.count(|counts| counts.runs_finished += 1);
        self.forget_run();
        self.entrant.iter_mut().for_each(Entrant::finish_round);
        if self.is_done() { Vec::new() } else { self.open_next() }
    }

    fn open_next(&mut self) -> Vec<ClientMessage> {
        self.reopen().into_iter().map(Into::into).collect()
    }

    /// Starts over from the server's board, so that one fault is counted once.
    fn distrust(&mut self, problem: &str) {
        self.test.stats.mismatch(problem);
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
            self.test.stats.confirmed(due, self.whereabouts.node_at(due));
        }
    }
}
