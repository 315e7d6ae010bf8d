//! A bot that plays: it joins, moves on a schedule, and has its run read back at the end.

mod entrant;
mod follower;
mod game;
mod whereabouts;
mod workload;

use std::{future::pending, pin::Pin, sync::Arc};

use parlor_shared::protocol::{
    ClientMessage, Event, ServerMessage,
    api::{Entering, FinishedRun, Guest},
};
use tokio::time::{Instant, Sleep, sleep, timeout, timeout_at};

use self::game::Game;
use super::connection::Connection;
use crate::{
    api::Api,
    context::{Expected, Joining, LoadTest, SILENCE_TIMEOUT},
    plan::Scenario,
};

pub struct Player {
    test: Arc<LoadTest>,
    number: usize,
    connection: Connection,
    game: Game,
    expected: Option<Arc<Expected>>,
    /// When the server last spoke, or was first owed an answer since.
    waiting_since: Instant,
    /// Set again only when it rings, which is cheaper than a timer for each move.
    watchdog: Pin<Box<Sleep>>,
}

impl Player {
    pub fn new(
        test: Arc<LoadTest>,
        connection: Connection,
        number: usize,
        expected: Option<Arc<Expected>>,
    ) -> Self {
        let game = Game::new(test.clone(), number, expected.clone());
        Self {
            test,
            number,
            connection,
            game,
            expected,
            waiting_since: Instant::now(),
            watchdog: Box::pin(sleep(SILENCE_TIMEOUT)),
        }
    }

    pub async fn play(mut self, joining: Joining, guest: Guest) -> Option<PlayerResults> {
        if timeout(self.test.timeout(), self.join(&guest)).await.is_ok() {
            drop(joining);
            self.play_to_the_end().await;
        } else {
            self.connection.give_up("a player could not join");
        }
        if let Some(expected) = &self.expected {
            expected.last_run.set(None).ok();
        }
        Some(PlayerResults { guest, finished: self.game.into_finished() })
    }

    async fn join(&mut self, guest: &Guest) {
        let test = self.test.clone();
        let permit = test.permits.acquire().await;
        if let Some(browser) = &self.connection.browser {
            browser.show_home(workload::favourite_game(self.number)).await;
        }
        if let Some(tournament) = &test.tournament {
            let mut api = Api::at_any(&test.plan.endpoints, self.number);
            let door = format!("/races/{}/entrants", tournament.code);
            let entering = Entering { name: format!("Bot {}", self.number + 1) };
            if let Err(cause) = Box::pin(api.order(&door, &guest.token, &entering)).await {
                test.stats.error(format!("a player could not enter: {cause:#}"));
            }
        }
        if test.plan.scenario == Scenario::Rush {
            return self.connect().await;
        }
        while !self.game.has_joined() {
            self.listen().await;
        }
        drop(permit);
        self.settle().await;
    }

    async fn play_to_the_end(&mut self) -> Option<()> {
        let test = self.test.clone();
        let began = self.await_beginning().await?;
        let ends = began + test.plan.duration;
        let played = timeout_at(ends + test.timeout(), async {
            if test.plan.scenario == Scenario::Rush {
                self.reopen().await;
            }
            self.make_moves(began, ends).await;
            self.settle().await;
            if let Some(expected) = &self.expected {
                expected.last_run.set(self.game.confirmed_run()).ok();
            }
            while self.game.awaits_standings() || self.game.awaits_the_table() {
                self.listen().await;
            }
            if test.plan.audits && !self.game.is_done() && test.tournament.is_none() {
                // Opening the run again makes the server read it back from its database.
                let _permit = test.permits.acquire().await;
                self.reopen().await;
                self.settle().await;
            }
        });
        if played.await.is_err() {
            test.stats.lost(self.game.unanswered() as u64, "a move was never answered");
            self.connection.give_up(if self.game.awaits_standings() {
                "a result never reached the live standings"
            } else {
                "a player could not finish"
            });
        }
        Some(())
    }

    async fn await_beginning(&mut self) -> Option<Instant> {
        let mut began = self.test.began.subscribe();
        loop {
            if let Some(began) = *began.borrow_and_update() {
                return Some(began);
            }
            tokio::select! {
                changed = began.changed() => changed.ok()?,
                () = self.listen(), if self.connection.is_connected() => {}
            }
        }
    }

    /// Open loop: a move that cannot be sent when it is due keeps its due time.
    async fn make_moves(&mut self, began: Instant, ends: Instant) {
        let test = self.test.clone();
        let (Some(scheduler), Some(interval)) = (&test.scheduler, test.plan.interval()) else {
            return self.answer_each_with_a_move(ends).await;
        };
        let mut due = began + scheduler.phase(self.number);
        // Whether nothing but this process stands between the due time and the move.
        let mut is_unhindered = false;
        while due < ends && !test.stop.is_cancelled() && !self.game.is_done() {
            let now = Instant::now();
            if now < due {
                self.listen_or(scheduler.wait_for_tick(self.number)).await;
                is_unhindered = self.connection.is_connected();
            } else if self.game.is_waiting_for_a_race() {
                due += interval;
            } else if self.make_move(due).await {
                if std::mem::take(&mut is_unhindered) {
                    test.stats.sent(due, now);
                }
                due += interval;
            } else {
                is_unhindered = false;
                self.listen().await;
            }
        }
    }

    async fn answer_each_with_a_move(&mut self, ends: Instant) {
        while Instant::now() < ends && !self.test.stop.is_cancelled() {
            if self.game.is_settled() {
                self.make_move(Instant::now()).await;
            }
            self.listen().await;
        }
    }

    /// Returns false if the server has to answer first.
    async fn make_move(&mut self, due: Instant) -> bool {
        if self.game.is_settled() {
            self.waiting_since = Instant::now();
        }
        let message = self.connection.is_connected().then(|| self.game.next_move(due)).flatten();
        let Some(message) = message else { return false };
        self.connection.send(message).await;
        // The worst moment: the move is neither answered nor saved.
        self.connection.churn();
        true
    }

    async fn reopen(&mut self) {
        if let Some(request) = self.game.reopen() {
            self.connection.send(request).await;
        }
        self.waiting_since = Instant::now();
    }

    /// Waits until the run is open and every move is answered.
    async fn settle(&mut self) {
        self.waiting_since = Instant::now();
        while !(self.connection.is_connected() && self.game.is_settled()) {
            self.listen().await;
        }
    }

    async fn connect(&mut self) {
        self.connection.connect().await;
        self.game.whereabouts.move_to(self.connection.node());
    }

    async fn listen(&mut self) {
        self.listen_or(pending()).await;
    }

    /// Handles one message or one lost socket, or returns on `interruption`.
    async fn listen_or(&mut self, interruption: impl Future<Output = ()>) {
        if !self.connection.is_connected() {
            self.test.record(|record| record.note_lost_socket(self.number));
            self.game.lose_socket();
            self.connect().await;
            if let Some(request) = self.game.rejoin() {
                self.connection.send(request).await;
            }
            return self.reopen().await;
        }
        tokio::select! {
            biased;
            message = self.connection.receive() => {
                self.waiting_since = Instant::now();
                for reply in message.map(|message| self.handle_message(message)).unwrap_or_default() {
                    self.connection.send(reply).await;
                }
                if self.game.take_wish_to_reconnect() {
                    self.connection.disconnect();
                }
            }
            () = interruption => {}
            () = &mut self.watchdog => self.check_for_silence(),
        }
    }

    fn handle_message(&mut self, message: ServerMessage) -> Vec<ClientMessage> {
        if let (Some(browser), ServerMessage::Event(event)) =
            (&mut self.connection.browser, &message)
        {
            match (&**event, self.game.info()) {
                (Event::Countdown { run, .. }, _) => browser.show_run(run),
                (Event::Snapshot(snapshot), _) => browser.show_run(&snapshot.run),
                (Event::Finished { .. }, Some(run)) => browser.show_ending(run),
                _ => {}
            }
        }
        self.game.handle_message(message)
    }

    fn check_for_silence(&mut self) {
        let now = Instant::now();
        let owed_since = self.game.owed_since(self.waiting_since).unwrap_or(now);
        let silent_at = owed_since + SILENCE_TIMEOUT;
        if silent_at <= now {
            self.test.note_silence();
            self.connection.disconnect();
        }
        self.watchdog.as_mut().reset(silent_at);
    }
}

/// A player's own record.
pub struct PlayerResults {
    pub guest: Guest,
    /// Oldest first.
    pub finished: Vec<FinishedRun>,
}
