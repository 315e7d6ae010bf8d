//! The pause menu. Opening it stops the run's clock only where that costs nothing.

use leptos::{html, prelude::*};
use parlor_shared::{
    protocol::RunInfo,
    run::{Action, Run},
};
use web_sys::KeyboardEvent;

use super::focused;
use crate::{
    address,
    features::play::{Play, driver::Phase},
    games::{Cost, Game, emblem},
    platform::navigation,
    settings::Switch,
    text::t,
    ui::{self, Gauge, Icon, home_button},
};

#[derive(Clone, Copy)]
pub struct Menu {
    play: Play,
    game: Game,
    has_heat: Memo<bool>,
    /// Open without a pause.
    is_raised: RwSignal<bool>,
    opener: NodeRef<html::Button>,
}

impl Menu {
    pub fn new(play: Play, game: Game, has_heat: Memo<bool>) -> Self {
        Self { play, game, has_heat, is_raised: RwSignal::new(false), opener: NodeRef::new() }
    }

    pub fn is_open(self) -> bool {
        let is_playing =
            self.play.phase.get() == Phase::Playing && self.play.result.read().is_none();
        is_playing && (self.is_raised.get() || self.play.is_paused())
    }

    pub fn button(self) -> AnyView {
        let clock_runs = Memo::new(move |_| self.clock_runs());
        view! {
            <button
                class="button round"
                node_ref=self.opener
                aria-label=move || if clock_runs.get() { t!("menu") } else { t!("tool.pause") }
                on:click=move |_| self.open()
            >
                {move || if clock_runs.get() { Icon::Menu } else { Icon::Pause }.view()}
            </button>
        }
        .into_any()
    }

    pub fn sheet(self, run: &RunInfo, gauges: Memo<Vec<Gauge>>) -> AnyView {
        let game = self.game;
        // Whether it is paused, while it is open.
        let state = Memo::new(move |_| self.is_open().then(|| self.play.is_paused()));
        let title = game.full_title(run);
        let sheet = move || {
            let (heading, detail) = match (self.play.is_paused(), self.clock_runs()) {
                (true, _) => (t!("paused"), t!("paused.detail")),
                (false, true) => (t!("menu"), t!("menu.clock_runs")),
                (false, false) => (t!("paused"), title.clone()),
            };
            let lesson = self.play.model.with_run(|run| game.lesson_of(run));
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
                            <div class="intro">{emblem(game)} <p>{lesson}</p></div>
                            {ui::switch(Switch::Sound)}
                            {ui::switch(Switch::Vibration)}
                            {self.pause_cost().map(|cost| self.offer_pause(cost))}
                        </div>
                        <div class="actions">
                            <button class="button primary onward" on:click=move |_| self.close()>
                                {Icon::Play.view()} {t!("paused.resume")}
                            </button>
                            {home_button()}
                            {way_up(game)}
                        </div>
                    </div>
                </div>
            }
            .into_any()
        };
        (move || state.get().map(|_| untrack(&sheet))).into_any()
    }

    fn offer_pause(self, cost: Cost) -> AnyView {
        let pause = ui::button_look("small", Icon::Pause, cost.text("yes"))
            .on_press(move || self.play.act(&Action::Pause));
        ui::div("stacked", vec![ui::span("caption", cost.text("detail")), pause])
    }

    fn pause_cost(self) -> Option<Cost> {
        let cost = |run: &Run| self.game.cost(run, &Action::Pause).filter(|_| run.terms().pause);
        self.play.model.with_phase(cost).flatten()
    }

    /// Whether time goes on counting against the player behind the menu.
    fn clock_runs(self) -> bool {
        let has_limit = self.play.model.with_phase(|run| run.terms().time_limit_ms.is_some());
        has_limit == Some(true) || self.has_heat.get() || self.pause_cost().is_some()
    }

    fn open(self) {
        let can_pause = self.play.model.with_run(|run| run.terms().pause) == Some(true);
        if can_pause && self.pause_cost().is_none() {
            self.play.act(&Action::Pause);
        } else {
            self.is_raised.set(true);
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

/// To the private race that the run is in, where its host has their tools, or else to the game.
fn way_up(game: Game) -> AnyView {
    match address::race_code(&untrack(navigation::path)) {
        Some(code) => {
            ui::button_look("", Icon::Trophy, t!("menu.race")).leads_to(address::lobby(code))
        }
        None => {
            ui::button_look("", Icon::Grid, game.text("title")).leads_to(address::game(game.name()))
        }
    }
}
