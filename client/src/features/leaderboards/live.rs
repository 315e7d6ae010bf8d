//! A leaderboard that keeps itself up to date.

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, Event, Request, ServerMessage, Standing};

use crate::net::{Heard, Link, Topic, api::Reply};

#[derive(Clone, PartialEq, Eq)]
pub struct BoardId {
    pub game: &'static str,
    /// A day, or a mode's name.
    pub board: String,
}

#[derive(Clone, Copy)]
pub struct LiveBoard {
    pub id: Memo<Option<BoardId>>,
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

impl LiveBoard {
    pub fn follow(id: impl Fn() -> Option<BoardId> + Send + Sync + 'static) -> Self {
        let link = Link::get();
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
            link.subscribe(Topic::Leaderboard, move |heard| match heard {
                Heard::Connected => {
                    link.send(Request::Follow {
                        game: id.game.into(),
                        board: id.board.clone(),
                        friends,
                    });
                }
                Heard::Message(ServerMessage::Event(event)) => live.take(&id, event),
                Heard::Message(_) => {}
            });
        });
        Effect::new(move || {
            if link.is_lost() && live.total.read().is_none() {
                live.total.set(Some(Err(ErrorCode::Unavailable)));
            }
        });
        live
    }

    pub fn retry(self) {
        self.retry.notify();
    }

    fn take(self, id: &BoardId, event: &Event) {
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
