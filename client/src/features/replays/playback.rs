//! Plays a replay on a board.

use leptos::prelude::*;
use parlor_shared::{games::CATALOG, replay::Replay, run::Run};

use super::cursor::Cursor;
use crate::{board::BoardModel, games::Game, platform::browser};

const TICK_MS: u32 = 40;
/// A hidden tab's timers are slowed, and it must not race ahead when it returns.
const LONGEST_TICK_MS: u64 = 250;
const FASTEST: u64 = 8;

#[derive(Clone, Copy)]
pub struct Playback {
    pub model: BoardModel,
    pub cursor: RwSignal<Cursor>,
    pub is_playing: RwSignal<bool>,
    pub speed: RwSignal<u64>,
    game: Game,
    replay: StoredValue<Replay>,
}

impl Playback {
    pub fn start(game: Game, replay: Replay) -> Self {
        let playback = Self {
            model: BoardModel::aloud(),
            cursor: RwSignal::new(Cursor::new(
                replay.steps.iter().map(|step| step.time_ms).collect(),
            )),
            is_playing: RwSignal::new(true),
            speed: RwSignal::new(1),
            game,
            replay: StoredValue::new(replay),
        };
        playback.seek(0);
        let mut last = browser::now();
        browser::every(TICK_MS, move || {
            let now = browser::now();
            let passed_ms = (now - std::mem::replace(&mut last, now)) as u64;
            if playback.is_playing.get_untracked() {
                untrack(|| playback.advance(passed_ms.min(LONGEST_TICK_MS)));
            }
        });
        playback
    }

    /// Speeds it up as much as it takes to be over in about this time.
    pub fn fit_into(self, ms: u64) {
        self.speed.set(self.cursor.read_untracked().length_ms().div_ceil(ms).max(1));
    }

    pub fn toggle(self) {
        if self.cursor.read_untracked().is_over() {
            self.seek(0);
        }
        self.is_playing.update(|is_playing| *is_playing = !*is_playing);
    }

    pub fn speed_up(self) {
        self.speed.update(|speed| *speed = if *speed < FASTEST { *speed * 2 } else { 1 });
    }

    /// Shows the board after this many actions.
    pub fn seek(self, shown: usize) {
        let rules = CATALOG.find(self.game.name());
        if let Some(run) =
            rules.and_then(|rules| self.replay.read_value().run_after(rules, shown).ok())
        {
            self.cursor.write().seek(shown);
            self.model.show(&run, None, &|run| self.game.scene(run));
            self.model.forget_words();
        }
    }

    fn advance(self, passed_ms: u64) {
        let due = self.cursor.write().advance(passed_ms * self.speed.get());
        for step in &self.replay.read_value().steps[due] {
            let Some(mut run) = self.model.with_run(Run::clone) else { return };
            let Ok(diff) = step.apply_to(&mut run) else { return self.is_playing.set(false) };
            self.model.show(&run, Some(&diff), &|run| self.game.scene(run));
        }
        if self.cursor.read().is_over() {
            self.is_playing.set(false);
        }
    }
}
