//! A bot that watches one player, and must end on that player's board.

use std::sync::Arc;

use parlor_shared::{
    games::CATALOG,
    protocol::{ErrorCode, Event, Request, RunId, Seen, ServerMessage, View, Watched},
    run::Run,
};
use tokio::time::timeout;

use super::connection::Connection;
use crate::context::{Expected, Joining, LoadTest, SpectatorView};

pub struct Spectator {
    test: Arc<LoadTest>,
    connection: Connection,
    player: Arc<Expected>,
    seen: Option<(RunId, SpectatorView)>,
    /// Whether `seen` came over this socket.
    is_watching: bool,
}

impl Spectator {
    pub fn new(test: Arc<LoadTest>, connection: Connection, player: Arc<Expected>) -> Self {
        Self { test, connection, player, seen: None, is_watching: false }
    }

    pub async fn watch(mut self, joining: Joining) -> Option<()> {
        let test = self.test.clone();
        let player = self.player.clone();
        let join = async {
            let _permit = test.permits.acquire().await;
            self.listen_until(|spectator| spectator.is_watching).await;
        };
        if timeout(test.timeout(), join).await.is_err() {
            self.connection.give_up("a spectator could not join");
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
        if timeout(test.timeout(), catch_up).await.is_err() {
            test.stats.mismatch("a spectator did not end on the player's board");
        }
        test.record(|record| record.last_views.push(self.seen.take()))
    }

    fn shows(&self, id: RunId, run: &Run) -> bool {
        self.seen.as_ref().is_some_and(|(seen, view)| *seen == id && view.shows(run))
    }

    async fn listen_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            if !self.connection.is_connected() {
                self.is_watching = false;
                self.connection.connect().await;
                let code = self.player.watch_code.clone();
                self.connection.send(Request::Watch { code, give_up_rank: false }).await;
            }
            if let Some(message) = self.connection.receive_or_ping().await
                && let Err(problem) = self.handle_message(message)
            {
                self.test.stats.mismatch(problem);
                self.connection.disconnect();
            }
            self.connection.churn();
        }
    }

    fn handle_message(&mut self, message: ServerMessage) -> Result<(), &'static str> {
        match (message, &mut self.seen) {
            (
                ServerMessage::Seen(Seen { seq, time_ms, diff, .. }),
                Some((id, SpectatorView::Board(run))),
            ) => {
                if seq != run.seq() + 1 || run.apply(&diff, time_ms).is_err() {
                    return Err("a watched diff was out of order or did not fit the board");
                }
                self.test.stats.watched(self.player.due_time(*id, seq));
            }
            (ServerMessage::Seen(_) | ServerMessage::Answer(_), _) => {
                return Err("a spectator got a diff for a board that it does not have");
            }
            (ServerMessage::Event(event), seen) => match (*event, seen) {
                (Event::Watching(watched), _) => return self.look_at(watched),
                (Event::Progress { progress, moves, .. }, Some((id, view))) => {
                    *view = SpectatorView::Progress { progress, moves };
                    // In a race, a bot's only actions are moves.
                    self.test.stats.watched(self.player.due_time(*id, moves));
                }
                (Event::Error { error, .. }, _) => {
                    if error.code != ErrorCode::Unavailable {
                        self.test.stats.error(format!("watch failed: {error}"));
                    }
                    self.connection.disconnect();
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
        let view = match watched.view {
            View::Board { state } => {
                let run = CATALOG.find(&info.game).and_then(|game| Run::restore(game, &state).ok());
                SpectatorView::Board(Box::new(run.ok_or("a watched board could not be read")?))
            }
            View::Progress { progress, moves } => SpectatorView::Progress { progress, moves },
            View::Nothing => return Ok(()),
        };
        // A fresh snapshot must not paper over a board that the diffs had led astray.
        let has_strayed = match (&before, &view, &*self.player.finished_run.lock()) {
            (Some((id, old)), SpectatorView::Board(new), _) if *id == info.id => {
                old.contradicts(new)
            }
            (Some((id, old)), _, Some((finished, played))) if id == finished => {
                old.contradicts(played)
            }
            _ => false,
        };
        self.seen = Some((info.id, view));
        if has_strayed { Err("a watched board had strayed from the player's") } else { Ok(()) }
    }
}
