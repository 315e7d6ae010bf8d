//! A bot that watches one player, and must end on that player's board.

use std::sync::Arc;

use parlor_shared::{
    games::CATALOG,
    protocol::{ErrorCode, Event, Request, RunId, Seen, ServerMessage, View, Watched},
    run::Run,
};
use tokio::time::timeout;

use super::connection::Link;
use crate::context::{Joining, Picture, SILENCE_PATIENCE, Sightline, Trial};

pub struct Spectator {
    trial: Arc<Trial>,
    link: Link,
    player: Arc<Sightline>,
    seen: Option<(RunId, Picture)>,
    /// Whether `seen` came over this socket.
    is_watching: bool,
}

impl Spectator {
    pub fn new(trial: Arc<Trial>, link: Link, player: Arc<Sightline>) -> Self {
        Self { trial, link, player, seen: None, is_watching: false }
    }

    pub async fn watch(mut self, joining: Joining) -> Option<()> {
        let (trial, player) = (self.trial.clone(), self.player.clone());
        let join = async {
            let _turn = trial.turns.acquire().await;
            self.listen_until(|spectator| spectator.is_watching).await;
        };
        if timeout(trial.patience(), join).await.is_err() {
            self.link.give_up("a spectator could not join");
            return None;
        }
        drop(joining);
        let last_run = tokio::select! {
            biased;
            () = self.listen_until(|_| false) => return None,
            last_run = player.last_run.wait() => last_run,
        };
        // A player who never finished has counted that already.
        let (id, run) = last_run.as_ref()?;
        let catch_up = self.listen_until(|spectator| spectator.shows(*id, run));
        if timeout(trial.patience(), catch_up).await.is_err() {
            trial.scoreboard.mismatch("a spectator did not end on the player's board");
        }
        trial.record(|record| record.last_sights.push(self.seen.take()))
    }

    fn shows(&self, id: RunId, run: &Run) -> bool {
        self.seen.as_ref().is_some_and(|(seen, picture)| *seen == id && picture.shows(run))
    }

    async fn listen_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            if !self.link.is_connected() {
                self.is_watching = false;
                self.link.connect().await;
                let code = self.player.watch_code.clone();
                self.link.send(Request::Watch { code, give_up_rank: false }).await;
            }
            if let Some(message) = self.receive().await
                && let Err(problem) = self.hear(message)
            {
                self.trial.scoreboard.mismatch(problem);
                self.link.disconnect();
            }
            self.link.churn();
        }
    }

    /// A player may rest, so only silence after a ping shows that the socket is dead.
    async fn receive(&mut self) -> Option<ServerMessage> {
        if let Ok(message) = timeout(SILENCE_PATIENCE, self.link.receive()).await {
            return message;
        }
        self.link.send(Request::Ping { sent: 0 }).await;
        timeout(SILENCE_PATIENCE, self.link.receive()).await.unwrap_or_else(|_| {
            self.trial.note_silence();
            self.link.disconnect();
            None
        })
    }

    fn hear(&mut self, message: ServerMessage) -> Result<(), &'static str> {
        match (message, &mut self.seen) {
            (
                ServerMessage::Seen(Seen { seq, time_ms, diff, .. }),
                Some((id, Picture::Board(run))),
            ) => {
                if seq != run.seq() + 1 || run.apply(&diff, time_ms).is_err() {
                    return Err("a watched diff was out of order or did not fit the board");
                }
                self.trial.scoreboard.watched(self.player.due_time(*id, seq));
            }
            (ServerMessage::Seen(_) | ServerMessage::Answer(_), _) => {
                return Err("a spectator got a diff for a board that it does not have");
            }
            (ServerMessage::Event(event), seen) => match (*event, seen) {
                (Event::Watching(watched), _) => return self.look_at(watched),
                (Event::Progress { progress, moves, .. }, Some((id, picture))) => {
                    *picture = Picture::Progress { progress, moves };
                    // In a race, a bot's only actions are moves.
                    self.trial.scoreboard.watched(self.player.due_time(*id, moves));
                }
                (Event::Error { error, .. }, _) => {
                    if error.code != ErrorCode::Unavailable {
                        self.trial.scoreboard.error(format!("watch failed: {error}"));
                    }
                    self.link.disconnect();
                }
                _ => {}
            },
        }
        Ok(())
    }

    fn look_at(&mut self, watched: Watched) -> Result<(), &'static str> {
        let before = self.seen.take().filter(|_| self.is_watching);
        self.is_watching = true;
        let Some(info) = watched.run else { return Ok(()) };
        let picture = match watched.view {
            View::Board { state } => {
                let run = CATALOG.find(&info.game).and_then(|game| Run::restore(game, &state).ok());
                Picture::Board(Box::new(run.ok_or("a watched board could not be read")?))
            }
            View::Progress { progress, moves } => Picture::Progress { progress, moves },
            View::Nothing => return Ok(()),
        };
        // A fresh snapshot must not paper over a board that the diffs had led astray.
        let has_strayed = match (&before, &picture, &*self.player.finished_run.lock()) {
            (Some((id, old)), Picture::Board(new), _) if *id == info.id => old.contradicts(new),
            (Some((id, old)), _, Some((finished, played))) if id == finished => {
                old.contradicts(played)
            }
            _ => false,
        };
        self.seen = Some((info.id, picture));
        if has_strayed { Err("a watched board had strayed from the player's") } else { Ok(()) }
    }
}
