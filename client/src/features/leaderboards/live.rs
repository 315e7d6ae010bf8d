//! A leaderboard that keeps itself up to date.

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, Event, Request, ServerMessage, Standing};

use crate::net::{Connection, SocketUpdate, Topic, api::Reply};

#[derive(Clone, PartialEq, Eq)]
pub struct LeaderboardId {
    pub game: &'static str,
    /// A day, or a mode's name.
    pub board: String,
}

#[derive(Clone, Copy)]
pub struct LiveLeaderboard {
    pub id: Memo<Option<LeaderboardId>>,
    /// How many players are on it; `None` until the first answer.
    pub total: RwSignal<Option<Reply<u64>>>,
    pub top: RwSignal<Vec<Standing>>,
    pub neighbours: RwSignal<Vec<Standing>>,
    /// Ranks only the player and their friends.
    pub friends_only: RwSignal<bool>,
    /// The server cannot reach its live rankings.
    pub is_stale: RwSignal<bool>,
    retry: Trigger,
}

impl LiveLeaderboard {
    pub fn follow(id: impl Fn() -> Option<LeaderboardId> + Send + Sync + 'static) -> Self {
        let connection = Connection::get();
        let live = Self {
            id: Memo::new(move |_| id()),
            total: RwSignal::new(None),
            top: RwSignal::default(),
            neighbours: RwSignal::default(),
            friends_only: RwSignal::new(false),
            is_stale: RwSignal::new(false),
            retry: Trigger::new(),
        };
        Effect::new(move || {
            live.retry.track();
            live.total.set(None);
            live.top.set(Vec::new());
            live.neighbours.set(Vec::new());
            let Some(id) = live.id.get() else { return };
            let friends = live.friends_only.get();
            connection.subscribe(Topic::Leaderboard, move |update| match update {
                SocketUpdate::Connected => {
                    connection.send(Request::Follow {
                        game: id.game.into(),
                        board: id.board.clone(),
                        friends,
                    });
                }
                SocketUpdate::Message(ServerMessage::Event(event)) => live.take(&id, event),
                SocketUpdate::Message(_) => {}
            });
        });
        Effect::new(move || {
            if connection.is_lost() && live.total.read().is_none() {
                live.total.set(Some(Err(ErrorCode::Unavailable)));
            }
        });
        live
    }

    pub fn retry(self) {
        self.retry.notify();
    }

    fn take(self, id: &LeaderboardId, event: &Event) {
        let is_ours = |game: &str, board: &str| game == id.game && board == id.board;
        match event {
            Event::Standings { game, board, total, top, stale } if is_ours(game, board) => {
                self.total.set(Some(Ok(*total)));
                self.top.set(top.clone());
                self.is_stale.set(*stale);
            }
            Event::Neighbours { game, board, rows } if is_ours(game, board) => {
                self.neighbours.set(rows.clone());
            }
            Event::Error { request, error } if request == "follow" => {
                self.total.set(Some(Err(error.code)));
            }
            _ => {}
        }
    }
}
