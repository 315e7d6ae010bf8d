//! The run on show, whether played or watched, and its frames.

use leptos::prelude::*;
use parlor_shared::run::{Action, Diff, Run, Tally};
use web_sys::HtmlCanvasElement;

use super::{
    canvas::Canvas,
    cue::{Cue, Prize},
    deferred::Deferred,
    frames::Frames,
    geometry::Point,
    motion::LONG_AGO,
    painter::Painter,
    scene::{Control, Frame, Gesture, Input, Scene},
};
use crate::{
    platform::{browser, signals::set_if_changed},
    settings::{Switch, Theme},
    sound::{self, Sound},
    text::t,
};

#[derive(Clone, Copy)]
pub struct BoardModel {
    run: RwSignal<Option<Run>>,
    /// Notified when a run comes, goes, ends, pauses or resumes.
    turned: Trigger,
    /// Notified when the controls may have changed.
    rearranged: Trigger,
    /// The latest words for a screen reader.
    pub(super) words: RwSignal<String>,
    prize: RwSignal<Option<Prize>>,
    is_still: RwSignal<bool>,
    canvas: StoredValue<Canvas, LocalStorage>,
}

impl BoardModel {
    /// A silent one, as for a wall of boards.
    pub fn new() -> Self {
        let is_motion_reduced = untrack(|| Switch::ReducedMotion.is_on());
        Self {
            run: RwSignal::new(None),
            turned: Trigger::new(),
            rearranged: Trigger::new(),
            words: RwSignal::new(String::new()),
            prize: RwSignal::new(None),
            is_still: RwSignal::new(true),
            canvas: StoredValue::new_local(Canvas { is_motion_reduced, ..Canvas::default() }),
        }
    }

    /// One whose moves make sounds, and are told to a screen reader.
    pub fn aloud() -> Self {
        let model = Self::new();
        model.canvas.write_value().is_aloud = true;
        model
    }

    /// Whether every animation has played out.
    pub fn is_still(self) -> bool {
        self.is_still.get()
    }

    /// The latest, with its place in the window.
    pub fn prize(self) -> Option<Prize> {
        self.prize.get()
    }

    /// Reads the run on show, if there is one.
    pub fn with_run<T>(self, read: impl FnOnce(&Run) -> T) -> Option<T> {
        self.run.read().as_ref().map(read)
    }

    /// For the run's terms, and whether it is paused or over: a mere move does not wake the reader.
    pub fn with_phase<T>(self, read: impl FnOnce(&Run) -> T) -> Option<T> {
        self.turned.track();
        self.run.read_untracked().as_ref().map(read)
    }

    /// `set_scene` makes the scene for the first run that is shown.
    pub fn show(
        self,
        run: &Run,
        cause: Option<&Diff>,
        set_scene: &dyn Fn(&Run) -> Option<Box<dyn Scene>>,
    ) {
        let is_old_news = |shown: &Run| differs_only_in_time(shown, run);
        if cause.is_none() && self.run.read_untracked().as_ref().is_some_and(is_old_news) {
            return;
        }
        let frame = self.frame_for_change();
        self.canvas.update_value(|canvas| {
            // Nothing keeps a racer from seeing the board.
            let enters =
                canvas.scene.is_none() && run.seq() == 0 && run.terms().time_limit_ms.is_none();
            canvas.scene = canvas.scene.take().or_else(|| set_scene(run));
            if let Some(scene) = &mut canvas.scene {
                scene.show(run, cause, frame);
                if enters {
                    scene.enter(frame.now);
                }
            }
        });
        let stage = |run: &Run| (*run.terms(), run.is_over(), run.tally().paused_at_ms.is_some());
        let has_turned = self.run.read_untracked().as_ref().map(stage) != Some(stage(run));
        *self.run.write_untracked() = Some(run.clone());
        self.follow_up(
            &[Deferred::Controls, Deferred::Figures],
            cause.map(tool_cues).unwrap_or_default(),
        );
        if has_turned {
            self.catch_up();
            self.turned.notify();
        }
    }

    /// Shows a scene that needs no run. It is for the caller to [`tick`](Self::tick).
    pub fn host(self, mut scene: Box<dyn Scene>) {
        scene.enter(self.frame_for_change().now);
        self.canvas.write_value().scene = Some(scene);
    }

    pub fn tick(self) {
        let frame = self.frame_for_change();
        if self.canvas.write_value().scene.as_mut().is_some_and(|scene| scene.tick(frame)) {
            self.follow_up(&[Deferred::Controls], Vec::new());
        }
    }

    /// Makes way for another run, which may be of another game.
    pub fn clear(self) {
        self.canvas.write_value().scene = None;
        self.run.set(None);
        self.turned.notify();
        self.rearranged.notify();
        self.request_frame();
    }

    /// After a jump, what was said of the last move is no longer true.
    pub fn forget_words(self) {
        self.words.set(String::new());
    }

    /// Paints again, after the tokens around the canvas have changed.
    pub fn recolour(self) {
        if let Some(painter) = &self.canvas.read_value().painter {
            painter.cache.forget();
        }
        self.request_frame();
    }

    pub(super) fn controls(self) -> Vec<Control> {
        self.rearranged.track();
        let canvas = self.canvas.read_value();
        canvas.scene.as_ref().map(|scene| scene.controls(canvas.area)).unwrap_or_default()
    }

    pub(super) fn gesture(self) -> Option<Gesture> {
        self.rearranged.track();
        let canvas = self.canvas.read_value();
        canvas.scene.as_ref().filter(|_| canvas.area.height > 0.0)?.gesture(canvas.area)
    }

    /// The control that the scene wants the keyboard at.
    pub(super) fn take_focus(self) -> Option<usize> {
        self.canvas.write_value().focus.take()
    }

    /// The canvas's top left, in the window.
    pub(super) fn corner(self) -> Point {
        self.canvas.read_value().painter.as_ref().map(Painter::corner).unwrap_or_default()
    }

    pub(super) fn takes_drags(self) -> bool {
        self.canvas.read_value().scene.as_ref().is_some_and(|scene| scene.takes_drags())
    }

    pub(super) fn input(self, input: Input) -> Option<Action> {
        let frame = self.frame_for_change();
        let action = self.canvas.write_value().scene.as_mut()?.input(input, frame);
        let is_drag = matches!(input, Input::Drag(_));
        self.follow_up(if is_drag { &[] } else { &[Deferred::Controls] }, Vec::new());
        action
    }

    /// Whatever `handle` changes is drawn on the next frame, and its [deferred tasks](Deferred) come after.
    pub(super) fn touch(self, handle: &dyn Fn()) {
        // Where nothing moves, there is no frame to keep short.
        self.canvas.update_value(|canvas| canvas.is_touched = !canvas.is_motion_reduced);
        handle();
        self.canvas.update_value(|canvas| canvas.is_touched = false);
    }

    pub(super) fn attach(self, canvas: HtmlCanvasElement) {
        self.canvas.write_value().painter = Painter::new(canvas);
        // Otherwise the controls would lie in a heap until the next frame.
        self.measure();
    }

    /// Run it in an effect, which then follows the settings that a picture depends on.
    pub(super) fn follow_settings(self) {
        // Reading the theme is what makes the effect follow it.
        Theme::current();
        let has_symbols = Switch::Symbols.is_on();
        self.canvas.write_value().is_motion_reduced = Switch::ReducedMotion.is_on();
        if let Some(painter) = &self.canvas.read_value().painter {
            painter.cache.has_symbols.set(has_symbols);
        }
        self.recolour();
    }

    pub(super) fn measure(self) {
        self.canvas.update_value(|canvas| {
            _ = canvas.painter.as_ref().map(Painter::follow_ratio);
            canvas.area = canvas.painter.as_ref().map(Painter::area).unwrap_or_default();
        });
        self.rearranged.notify();
        self.recolour();
    }

    /// After a change. The scene's cues come after those given.
    fn follow_up(self, deferred: &[Deferred], mut cues: Vec<Cue>) {
        let is_touched = {
            let mut canvas = self.canvas.write_value();
            cues.extend(canvas.scene.iter_mut().flat_map(|scene| scene.take_cues()));
            cues.retain(|_| canvas.is_aloud);
            // A drag that brings nothing new must not hold up the deferred tasks while it lasts.
            canvas.is_hurried |= canvas.is_touched && !(deferred.is_empty() && cues.is_empty());
            canvas.deferred.add(deferred, cues);
            canvas.is_touched
        };
        if !is_touched {
            self.catch_up();
        }
        self.request_frame();
    }

    fn catch_up(self) {
        while let Some(Some(task)) =
            self.canvas.try_update_value(|canvas| canvas.deferred.take_one())
        {
            self.run_deferred(task);
        }
    }

    fn run_deferred(self, (task, cues): (Deferred, Vec<Cue>)) {
        match task {
            Deferred::Sounds => {}
            Deferred::Controls => self.rearranged.notify(),
            Deferred::Figures => self.run.notify(),
        }
        let mut said = String::new();
        for cue in cues {
            match cue {
                Cue::Sound(sound, time) => sound::play_at(sound, time),
                Cue::Words(words) => said = said + &words + " ",
                Cue::Focus(index) => self.canvas.write_value().focus = Some(index),
                Cue::Prize(Prize { place, time }) => {
                    self.prize.set(Some(Prize { place: place + self.corner(), time }));
                }
            }
        }
        if !said.is_empty() {
            // A screen reader passes over a text that has not changed.
            self.words.update(|words| *words = if *words == said { said + "\u{a0}" } else { said });
        }
    }

    fn frame_for_change(self) -> Frame {
        let Canvas { area, is_motion_reduced, .. } = *self.canvas.read_value();
        Frame { area, now: if is_motion_reduced { LONG_AGO } else { browser::now() } }
    }

    fn request_frame(self) {
        set_if_changed(self.is_still, false);
        let on_frame = move || {
            let Some((task, goes_on)) = self.canvas.try_update_value(Canvas::take_frame) else {
                return;
            };
            if let Some(task) = task {
                self.run_deferred(task);
            }
            if !goes_on {
                set_if_changed(self.is_still, true);
            }
        };
        self.canvas.write_value().frames.get_or_insert_with(|| Frames::new(on_frame)).request();
    }
}

/// As when the server confirms a move that is already on show.
fn differs_only_in_time(shown: &Run, run: &Run) -> bool {
    let retimed = Tally { time_ms: run.tally().time_ms, ..shown.tally().clone() };
    !run.is_over()
        && (&retimed, shown.terms()) == (run.tally(), run.terms())
        && shown.board() == run.board()
}

/// The tools that change any game's board.
fn tool_cues(diff: &Diff) -> Vec<Cue> {
    let words = match diff {
        Diff::Undo => t!("said.undo"),
        Diff::Restart => t!("said.restart"),
        Diff::Extra(_) => t!("said.extra"),
        _ => return Vec::new(),
    };
    vec![Cue::Words(words), Cue::Sound(Sound::Lift, LONG_AGO)]
}
