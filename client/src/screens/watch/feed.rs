//! A watched player, kept up to date.

use leptos::prelude::*;
use parlor_shared::{
    games::CATALOG,
    protocol::{Event, Request, Seen, ServerMessage, View, Watched},
    run::{Diff, Run},
};

use crate::{
    board::Table,
    games::{self, Game},
    net::{Heard, Link, Topic, api::Reply},
};

#[derive(Clone, Copy)]
pub struct Feed {
    pub table: Table,
    /// `None` until the first answer. A board in its view is as it was then: see `table`.
    pub watched: RwSignal<Option<Reply<Watched>>>,
    code: StoredValue<String>,
    link: Link,
}

impl Feed {
    pub fn open(code: String) -> Self {
        let feed = Self {
            table: Table::new(),
            watched: RwSignal::new(None),
            code: StoredValue::new(code.clone()),
            link: Link::get(),
        };
        feed.link.subscribe(Topic::Player { code }, move |heard| match heard {
            Heard::Connected => feed.ask(false),
            Heard::Message(ServerMessage::Seen(seen)) => feed.see(seen),
            Heard::Message(ServerMessage::Event(event)) => feed.hear(event),
            Heard::Message(ServerMessage::Answer(_)) => {}
        });
        feed
    }

    pub fn ask(self, give_up_rank: bool) {
        self.link.send(Request::Watch { code: self.code.get_value(), give_up_rank });
    }

    pub fn with<T>(self, read: impl FnOnce(&Watched) -> Option<T>) -> Option<T> {
        read(self.watched.read().as_ref()?.as_ref().ok()?)
    }

    pub fn game(self) -> Option<Game> {
        self.with(|watched| games::find(&watched.run.as_ref()?.game))
    }

    fn hear(self, event: &Event) {
        match event {
            Event::Watching(watched) if watched.code == *self.code.read_value() => {
                let id = |watched: &Watched| watched.run.as_ref().map(|run| run.id);
                let run = board_of(watched);
                if run.is_none() || self.with(id) != id(watched) {
                    self.table.clear();
                }
                self.watched.set(Some(Ok(watched.clone())));
                run.inspect(|run| self.show(run, None));
            }
            &Event::Progress { player, progress, moves } => {
                if let Some(Ok(watched)) = &mut *self.watched.write()
                    && watched.player.id == player
                {
                    watched.view = View::Progress { progress, moves };
                }
            }
            Event::Error { request, error } if request == "watch" => {
                self.watched.set(Some(Err(error.code)));
            }
            _ => {}
        }
    }

    fn see(self, seen: &Seen) {
        let is_ours = self.with(|watched| Some(watched.player.id)) == Some(seen.player);
        let run = self.table.with_run(Run::clone).filter(|run| is_ours && seen.seq > run.seq());
        let Some(mut run) = run else { return };
        if seen.seq == run.seq() + 1 && run.apply(&seen.diff, seen.time_ms).is_ok() {
            self.show(&run, Some(&seen.diff));
        } else {
            self.ask(false);
        }
    }

    fn show(self, run: &Run, cause: Option<&Diff>) {
        self.table.show(run, cause, &|run| self.game()?.scene(run));
    }
}

fn board_of(watched: &Watched) -> Option<Run> {
    let View::Board { state } = &watched.view else { return None };
    let game = games::find(&watched.run.as_ref()?.game)?;
    Run::restore(CATALOG.find(game.name())?, state).ok()
}
