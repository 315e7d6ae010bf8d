//! A bot that plays: it joins, moves on a schedule, and has its run read back at the end.

mod follower;
mod game;
mod mix;

use std::{future::pending, pin::Pin, sync::Arc};

use parlor_shared::protocol::api::{FinishedRun, Guest};
use tokio::time::{Instant, Sleep, sleep, timeout, timeout_at};

use self::game::Game;
use super::connection::Link;
use crate::{
    context::{Joining, SILENCE_PATIENCE, Sightline, Trial},
    plan::Scenario,
};

pub struct Player {
    trial: Arc<Trial>,
    number: usize,
    link: Link,
    game: Game,
    sightline: Option<Arc<Sightline>>,
    /// When the server last spoke, or was first owed an answer since.
    waiting_since: Instant,
    /// Set again only when it rings, which is cheaper than a timer for each move.
    watchdog: Pin<Box<Sleep>>,
}

impl Player {
    pub fn new(
        trial: Arc<Trial>,
        link: Link,
        number: usize,
        sightline: Option<Arc<Sightline>>,
    ) -> Self {
        let game = Game::new(trial.clone(), number, sightline.clone());
        let (waiting_since, watchdog) = (Instant::now(), Box::pin(sleep(SILENCE_PATIENCE)));
        Self { trial, number, link, game, sightline, waiting_since, watchdog }
    }

    pub async fn play(mut self, joining: Joining, guest: Guest) -> Option<Account> {
        if timeout(self.trial.patience(), self.join()).await.is_ok() {
            drop(joining);
            self.play_to_the_end().await;
        } else {
            self.link.give_up("a player could not join");
        }
        if let Some(sightline) = &self.sightline {
            sightline.last_run.set(None).ok();
        }
        Some(Account { guest, finished: self.game.into_finished() })
    }

    async fn join(&mut self) {
        let trial = self.trial.clone();
        let turn = trial.turns.acquire().await;
        if trial.plan.scenario == Scenario::Rush {
            return self.link.connect().await;
        }
        while !self.game.has_joined() {
            self.listen().await;
        }
        drop(turn);
        self.settle().await;
    }

    async fn play_to_the_end(&mut self) -> Option<()> {
        let (trial, began) = (self.trial.clone(), self.await_beginning().await?);
        let ends = began + trial.plan.duration;
        let played = timeout_at(ends + trial.patience(), async {
            if trial.plan.scenario == Scenario::Rush {
                self.reopen().await;
            }
            self.make_moves(began, ends).await;
            self.settle().await;
            if let Some(sightline) = &self.sightline {
                sightline.last_run.set(self.game.confirmed_run()).ok();
            }
            while self.game.awaits_standings() {
                self.listen().await;
            }
            if trial.plan.audits {
                // Opening the run again makes the server read it back from its database.
                let _turn = trial.turns.acquire().await;
                self.reopen().await;
                self.settle().await;
            }
        });
        if played.await.is_err() {
            trial.scoreboard.lost(self.game.unanswered() as u64, "a move was never answered");
            self.link.give_up(match self.game.awaits_standings() {
                true => "a result never reached the live standings",
                false => "a player could not finish",
            });
        }
        Some(())
    }

    async fn await_beginning(&mut self) -> Option<Instant> {
        let mut began = self.trial.began.subscribe();
        loop {
            if let Some(began) = *began.borrow_and_update() {
                return Some(began);
            }
            tokio::select! {
                changed = began.changed() => changed.ok()?,
                () = self.listen(), if self.link.is_connected() => {}
            }
        }
    }

    /// Open loop: a move that cannot be sent when it is due keeps its due time.
    async fn make_moves(&mut self, began: Instant, ends: Instant) {
        let trial = self.trial.clone();
        let (Some(metronome), Some(interval)) = (&trial.metronome, trial.plan.interval()) else {
            return self.answer_each_with_a_move(ends).await;
        };
        let mut due = began + metronome.phase(self.number);
        // Whether nothing but this process stands between the due time and the move.
        let mut is_unhindered = false;
        while due < ends && !trial.stop.is_cancelled() {
            let now = Instant::now();
            if now < due {
                self.listen_or(metronome.beat(self.number)).await;
                is_unhindered = self.link.is_connected();
            } else if self.game.is_waiting_for_a_race() {
                due += interval;
            } else if self.make_move(due).await {
                if std::mem::take(&mut is_unhindered) {
                    trial.scoreboard.sent(due, now);
                }
                due += interval;
            } else {
                is_unhindered = false;
                self.listen().await;
            }
        }
    }

    async fn answer_each_with_a_move(&mut self, ends: Instant) {
        while Instant::now() < ends && !self.trial.stop.is_cancelled() {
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
        let message = self.link.is_connected().then(|| self.game.next_move(due)).flatten();
        let Some(message) = message else { return false };
        self.link.send(message).await;
        // The worst moment: the move is neither answered nor saved.
        self.link.churn();
        true
    }

    async fn reopen(&mut self) {
        self.link.send(self.game.reopen()).await;
        self.waiting_since = Instant::now();
    }

    /// Waits until the run is open and every move is answered.
    async fn settle(&mut self) {
        self.waiting_since = Instant::now();
        while !(self.link.is_connected() && self.game.is_settled()) {
            self.listen().await;
        }
    }

    async fn listen(&mut self) {
        self.listen_or(pending()).await;
    }

    /// Handles one message or one lost socket, or returns on `interruption`.
    async fn listen_or(&mut self, interruption: impl Future<Output = ()>) {
        if !self.link.is_connected() {
            self.trial.record(|record| record.note_lost_socket(self.number));
            self.game.lose_socket();
            self.link.connect().await;
            return self.reopen().await;
        }
        tokio::select! {
            biased;
            message = self.link.receive() => {
                self.waiting_since = Instant::now();
                for reply in message.map(|message| self.game.hear(message)).unwrap_or_default() {
                    self.link.send(reply).await;
                }
                if self.game.take_wish_to_reconnect() {
                    self.link.disconnect();
                }
            }
            () = interruption => {}
            () = &mut self.watchdog => self.check_for_silence(),
        }
    }

    fn check_for_silence(&mut self) {
        let now = Instant::now();
        let owed_since = self.game.owed_since(self.waiting_since).unwrap_or(now);
        let silent_at = owed_since + SILENCE_PATIENCE;
        if silent_at <= now {
            self.trial.note_silence();
            self.link.disconnect();
        }
        self.watchdog.as_mut().reset(silent_at);
    }
}

/// A player's own record.
pub struct Account {
    pub guest: Guest,
    /// Oldest first.
    pub finished: Vec<FinishedRun>,
}
