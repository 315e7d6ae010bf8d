//! The part of a board's model that no view follows: its scene, its painter and its frames.

use std::mem::take;

use super::{
    cue::Cue,
    deferred::{Deferred, DeferredQueue},
    frames::Frames,
    geometry::Rect,
    painter::Painter,
    scene::{Frame, Scene},
};
use crate::platform::browser;

#[derive(Default)]
pub struct Canvas {
    pub scene: Option<Box<dyn Scene>>,
    pub painter: Option<Painter>,
    pub area: Rect,
    pub frames: Option<Frames>,
    /// Whether it sounds and speaks.
    pub is_aloud: bool,
    pub is_motion_reduced: bool,
    pub focus: Option<usize>,
    pub deferred: DeferredQueue,
    /// While a touch is being handled.
    pub is_touched: bool,
    /// The next frame has had a touch to handle already.
    pub is_hurried: bool,
}

impl Canvas {
    /// Paints. Returns the deferred task that there is time for, and whether it has asked for another frame.
    pub fn take_frame(&mut self) -> (Option<(Deferred, Vec<Cue>)>, bool) {
        let is_hurried = take(&mut self.is_hurried);
        let is_busy = is_hurried || !self.deferred.is_empty();
        let is_moving = self.paint(is_busy);
        let task = if is_hurried { None } else { self.deferred.take_one() };
        let goes_on = is_moving || is_busy;
        if let Some(frames) = &mut self.frames {
            frames.arrived();
            if goes_on {
                frames.request();
            }
        }
        (task, goes_on)
    }

    /// Returns whether a later frame would differ.
    fn paint(&self, is_busy: bool) -> bool {
        let Some(painter) = self.painter.as_ref().filter(|_| self.area.height > 0.0) else {
            return false;
        };
        painter.cache.is_busy.set(is_busy);
        painter.clear(self.area);
        let Some(scene) = &self.scene else { return false };
        let now = browser::now();
        scene.paint(painter, Frame { area: self.area, now });
        // A window can move to a sharper screen without any event.
        scene.is_moving(now) || painter.follow_ratio()
    }
}
