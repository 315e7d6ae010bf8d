//! The run on show, whether played or watched, and its frames.

use leptos::prelude::*;
use parlor_shared::run::{Action, Diff, Run};
use web_sys::HtmlCanvasElement;

use super::{Control, Frame, Input, Painter, Rect, Scene, motion::LONG_AGO};
use crate::{browser, settings::Switch};

#[derive(Default)]
struct Easel {
    scene: Option<Box<dyn Scene>>,
    painter: Option<Painter>,
    area: Rect,
    is_frame_requested: bool,
}

#[derive(Clone, Copy)]
pub struct Table {
    run: RwSignal<Option<Run>>,
    /// Notified when the controls may have changed.
    rearranged: Trigger,
    easel: StoredValue<Easel, LocalStorage>,
}

impl Table {
    pub fn new() -> Self {
        let easel = StoredValue::new_local(Easel::default());
        Self { run: RwSignal::new(None), rearranged: Trigger::new(), easel }
    }

    /// Reads the run on show, if there is one.
    pub fn with_run<T>(self, read: impl FnOnce(&Run) -> T) -> Option<T> {
        self.run.read().as_ref().map(read)
    }

    /// `set_scene` makes the scene for the first run that is shown.
    pub fn show(
        self,
        run: &Run,
        cause: Option<&Diff>,
        set_scene: &dyn Fn(&Run) -> Option<Box<dyn Scene>>,
    ) {
        let frame = self.frame_for_change();
        self.easel.update_value(|easel| {
            easel.scene = easel.scene.take().or_else(|| set_scene(run));
            if let Some(scene) = &mut easel.scene {
                scene.show(run, cause, frame);
            }
        });
        self.run.set(Some(run.clone()));
        self.rearranged.notify();
        self.request_frame();
    }

    /// Makes way for another run, which may be of another game.
    pub fn clear(self) {
        self.easel.write_value().scene = None;
        self.run.set(None);
        self.rearranged.notify();
        self.request_frame();
    }

    /// Paints again, after the tokens around the canvas have changed.
    pub fn recolour(self) {
        self.easel.read_value().painter.iter().for_each(Painter::forget_colours);
        self.request_frame();
    }

    pub(super) fn controls(self) -> Vec<Control> {
        self.rearranged.track();
        let easel = self.easel.read_value();
        easel.scene.as_ref().map(|scene| scene.controls(easel.area)).unwrap_or_default()
    }

    pub(super) fn input(self, input: Input) -> Option<Action> {
        let frame = self.frame_for_change();
        let action = self.easel.write_value().scene.as_mut()?.input(input, frame);
        if !matches!(input, Input::Drag(_)) {
            self.rearranged.notify();
        }
        self.request_frame();
        action
    }

    pub(super) fn attach(self, canvas: HtmlCanvasElement) {
        self.easel.write_value().painter = Painter::new(canvas);
    }

    pub(super) fn measure(self) {
        self.easel.update_value(|easel| {
            easel.area = easel.painter.as_ref().map(Painter::area).unwrap_or_default();
        });
        self.rearranged.notify();
        self.request_frame();
    }

    fn frame_for_change(self) -> Frame {
        let now = if untrack(|| Switch::ReducedMotion.is_on()) { LONG_AGO } else { browser::now() };
        Frame { area: self.easel.read_value().area, now }
    }

    fn request_frame(self) {
        if !std::mem::replace(&mut self.easel.write_value().is_frame_requested, true) {
            request_animation_frame(move || {
                // The screen may be gone by now.
                if self.easel.try_update_value(Easel::paint) == Some(true) {
                    self.request_frame();
                }
            });
        }
    }
}

impl Easel {
    /// Returns whether another frame is needed.
    fn paint(&mut self) -> bool {
        self.is_frame_requested = false;
        let Some(painter) = self.painter.as_ref().filter(|_| self.area.height > 0.0) else {
            return false;
        };
        painter.clear(self.area);
        let Some(scene) = &self.scene else { return false };
        let now = browser::now();
        scene.paint(painter, Frame { area: self.area, now });
        scene.is_moving(now)
    }
}
