//! A watched player, kept up to date.

use leptos::prelude::*;
use parlor_shared::{
    day::Day,
    games::CATALOG,
    protocol::{ErrorCode, Event, Request, Seen, ServerMessage, View, Watched},
    run::{Diff, Run},
};

use crate::{
    board::BoardModel,
    games::{self, Game},
    net::{Connection, SocketUpdate, Subject, Topic, api::Reply},
    text::{self, t},
    ui::popup,
};

#[derive(Clone, Copy)]
pub struct Feed {
    pub model: BoardModel,
    /// `None` until the first answer. A board in its view is as it was then: see `model`.
    pub watched: RwSignal<Option<Reply<Watched>>>,
    subject: StoredValue<Subject>,
    /// The code of the race whose big screen this is on.
    race: StoredValue<Option<String>>,
    is_unanswered: StoredValue<bool>,
    connection: Connection,
}

impl Feed {
    pub fn open(subject: Subject, model: BoardModel) -> Self {
        Self::through(None, subject, model)
    }

    pub fn through(race: Option<String>, subject: Subject, model: BoardModel) -> Self {
        let feed = Self {
            model,
            watched: RwSignal::new(None),
            subject: StoredValue::new(subject.clone()),
            race: StoredValue::new(race),
            is_unanswered: StoredValue::new(false),
            connection: Connection::get(),
        };
        feed.connection.subscribe(Topic::Player(subject), move |update| match update {
            SocketUpdate::Connected => feed.ask(false),
            SocketUpdate::Message(ServerMessage::Seen(seen)) => feed.see(seen),
            SocketUpdate::Message(ServerMessage::Event(event)) => feed.handle_message(event),
            SocketUpdate::Message(ServerMessage::Answer(_)) => {}
        });
        Effect::new(move || {
            feed.connection.refetches();
            feed.ask_again_if_failed();
        });
        feed
    }

    /// Access may have returned.
    pub fn ask_again_if_failed(self) {
        if matches!(*self.watched.read_untracked(), Some(Err(_))) {
            self.ask(false);
        }
    }

    pub fn ask(self, give_up_rank: bool) {
        self.is_unanswered.set_value(true);
        self.connection.send(match self.subject.get_value() {
            Subject::Code(code) => Request::Watch { code, give_up_rank },
            Subject::Id(player) => {
                Request::WatchPlayer { player, race: self.race.get_value(), give_up_rank }
            }
        });
    }

    pub fn with<T>(self, read: impl FnOnce(&Watched) -> Option<T>) -> Option<T> {
        read(self.watched.read().as_ref()?.as_ref().ok()?)
    }

    /// The game and day of the daily that the player is on.
    pub fn daily(self) -> Option<(Game, Day)> {
        self.game().zip(self.with(|watched| watched.run.as_ref()?.day))
    }

    pub fn game(self) -> Option<Game> {
        self.with(|watched| games::find(&watched.run.as_ref()?.game))
    }

    /// Whether the player's board is on show, and not hidden by a pause.
    pub fn has_board(self) -> bool {
        self.model.with_run(|run| run.tally().paused_at_ms.is_none()) == Some(true)
    }

    /// How far the player has come, while that is all that may be shown.
    pub fn hidden_progress(self) -> Option<(u64, u32)> {
        self.with(|watched| match watched.view {
            View::Progress { progress, moves } => Some((progress, moves)),
            _ => None,
        })
    }

    fn handle_message(self, event: &Event) {
        let is_ours = |player| self.with(|watched| Some(watched.player.id)) == Some(player);
        match event {
            Event::Watching(watched) if self.subject.read_value().names(watched) => {
                let id = |watched: &Watched| watched.run.as_ref().map(|run| run.id);
                let run = board_of(watched);
                self.is_unanswered.set_value(false);
                if run.is_none() || self.with(id) != id(watched) {
                    self.model.clear();
                }
                self.watched.set(Some(Ok(watched.clone())));
                if let Some(run) = &run {
                    self.show(run, None);
                }
            }
            &Event::Progress { player, progress, moves } if is_ours(player) => {
                if let Some(Ok(watched)) = &mut *self.watched.write() {
                    watched.view = View::Progress { progress, moves };
                }
            }
            &Event::WatchEnded { player } if is_ours(player) => self.fail(ErrorCode::Forbidden),
            Event::Error { request, error } if request == "cheer" => {
                popup::say(t!("cheer.failed", reason = text::error(error.code)));
            }
            // An error does not say whom it is about, so every feed that waits takes it.
            Event::Error { request, error }
                if request.starts_with("watch") && self.is_unanswered.get_value() =>
            {
                self.fail(error.code);
            }
            _ => {}
        }
    }

    fn fail(self, code: ErrorCode) {
        self.model.clear();
        self.watched.set(Some(Err(code)));
    }

    fn see(self, seen: &Seen) {
        let is_ours = self.with(|watched| Some(watched.player.id)) == Some(seen.player);
        let is_news = |run: &Run| (is_ours && seen.seq > run.seq()).then(|| run.clone());
        let Some(mut run) = self.model.with_run(is_news).flatten() else { return };
        if seen.seq == run.seq() + 1 && run.apply(&seen.diff, seen.time_ms).is_ok() {
            self.show(&run, Some(&seen.diff));
        } else {
            self.ask(false);
        }
    }

    fn show(self, run: &Run, cause: Option<&Diff>) {
        self.model.show(run, cause, &|run| self.game()?.scene(run));
    }
}

fn board_of(watched: &Watched) -> Option<Run> {
    let View::Board { state } = &watched.view else { return None };
    let game = games::find(&watched.run.as_ref()?.game)?;
    Run::restore(CATALOG.find(game.name())?, state).ok()
}
