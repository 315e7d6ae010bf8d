//! The pause menu. Where the terms allow it, opening it stops the run's clock.

use leptos::{html, prelude::*};
use parlor_shared::{protocol::RunInfo, run::Action};
use web_sys::KeyboardEvent;

use super::focused;
use crate::{
    address,
    features::play::{Play, driver::Phase},
    games::{Game, day_of, emblem},
    settings::Switch,
    text::t,
    ui::{self, Gauge, Icon, home_button},
};

#[derive(Clone, Copy)]
pub struct Menu {
    play: Play,
    /// Open without a pause, over a run that has no clock or cannot stop it.
    is_raised: RwSignal<bool>,
    opener: NodeRef<html::Button>,
}

impl Menu {
    pub fn new(play: Play) -> Self {
        Self { play, is_raised: RwSignal::new(false), opener: NodeRef::new() }
    }

    pub fn is_open(self) -> bool {
        let is_playing =
            self.play.phase.get() == Phase::Playing && self.play.result.read().is_none();
        is_playing && (self.is_raised.get() || self.play.is_paused())
    }

    pub fn button(self) -> AnyView {
        let is_timed = Memo::new(move |_| self.is_timed());
        view! {
            <button
                class="button round"
                node_ref=self.opener
                aria-label=move || if is_timed.get() { t!("menu") } else { t!("tool.pause") }
                on:click=move |_| self.open()
            >
                {move || if is_timed.get() { Icon::Menu } else { Icon::Pause }.view()}
            </button>
        }
        .into_any()
    }

    pub fn sheet(self, game: Game, run: &RunInfo, gauges: Memo<Vec<Gauge>>) -> AnyView {
        let is_open = Memo::new(move |_| self.is_open());
        let title = game.full_title(run);
        let lesson = game.lesson(&run.mode, day_of(run));
        let sheet = move || {
            let (heading, detail) = match (self.is_timed(), self.play.is_paused()) {
                (true, _) => (t!("menu"), t!("menu.clock_runs")),
                (false, true) => (t!("paused"), t!("paused.detail")),
                (false, false) => (t!("paused"), title.clone()),
            };
            let close_on_escape = move |event: KeyboardEvent| {
                if event.key() == "Escape" {
                    self.close();
                }
            };
            view! {
                <div class="overlay menu" on:keydown=close_on_escape>
                    <div class="sheet" role="dialog" aria-labelledby="menu" tabindex="-1" node_ref=focused()>
                        <header><h2 id="menu">{heading}</h2> <small>{detail}</small></header>
                        <div class="sheet-body">
                            {self.play.is_paused().then(|| ui::gauges(gauges))}
                            <div class="intro">{emblem(game)} <p>{lesson.clone()}</p></div>
                            {ui::switch(Switch::Sound)}
                            {ui::switch(Switch::Vibration)}
                        </div>
                        <div class="actions">
                            <button class="button primary onward" on:click=move |_| self.close()>
                                {Icon::Play.view()} {t!("paused.resume")}
                            </button>
                            {home_button()}
                            <a class="button" href=address::game(game.name())>
                                {Icon::Grid.view()} {game.text("title")}
                            </a>
                        </div>
                    </div>
                </div>
            }
            .into_any()
        };
        (move || is_open.get().then(|| untrack(&sheet))).into_any()
    }

    fn is_timed(self) -> bool {
        self.play.model.with_phase(|run| run.terms().time_limit_ms.is_some()) == Some(true)
    }

    fn open(self) {
        match self.play.model.with_run(|run| run.terms().pause) {
            Some(true) => self.play.act(&Action::Pause),
            _ => self.is_raised.set(true),
        }
    }

    fn close(self) {
        self.is_raised.set(false);
        if self.play.is_paused() {
            self.play.act(&Action::Resume);
        }
        // Until then the button is inert.
        request_animation_frame(move || {
            if let Some(opener) = self.opener.try_get_untracked().flatten() {
                _ = opener.focus();
            }
        });
    }
}
