//! A board's controls as buttons on the page. A move changes few of them, so only those are
//! touched. Together they are one stop for the Tab key.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement};

use super::{Control, Point, Rect, arrows};
use crate::browser;

#[derive(Default)]
pub struct Buttons {
    shown: Vec<(HtmlElement, Control)>,
    is_live: bool,
    /// The one that Tab leads to.
    stop: usize,
}

impl Buttons {
    pub fn show(&mut self, holder: &Element, controls: Vec<Control>, is_live: bool) {
        self.shown
            .drain(controls.len().min(self.shown.len())..)
            .for_each(|(gone, _)| gone.remove());
        let stop = self.stop.min(controls.len().saturating_sub(1));
        let has_switched = (self.stop, self.is_live) != (stop, is_live);
        (self.stop, self.is_live) = (stop, is_live);
        for (index, control) in controls.into_iter().enumerate() {
            match self.shown.get_mut(index) {
                Some((_, shown)) if *shown == control && !has_switched => continue,
                Some((button, shown)) => {
                    if shown.area != control.area {
                        place(button, control.area);
                    }
                    *shown = control;
                }
                None => {
                    let Ok(button) = document().create_element("button") else { return };
                    _ = holder.append_child(&button);
                    place(button.unchecked_ref(), control.area);
                    self.shown.push((button.unchecked_into(), control));
                }
            }
            self.dress(index);
        }
    }

    /// The index of the button that an event happened on.
    pub fn target_of(&self, event: &Event) -> Option<usize> {
        let target = event.target()?;
        self.shown.iter().position(|(button, _)| js_sys::Object::is(button, &target))
    }

    pub fn has_selection(&self) -> bool {
        self.shown.iter().any(|(_, control)| control.is_selected == Some(true))
    }

    pub fn stop_at(&mut self, index: usize) {
        let before = std::mem::replace(&mut self.stop, index);
        self.dress(before);
        self.dress(index);
    }

    pub fn get(&self, index: usize) -> Option<HtmlElement> {
        self.shown.get(index).map(|(button, _)| button.clone())
    }

    pub fn neighbour(&self, index: usize, direction: Point) -> Option<usize> {
        let areas: Vec<_> = self.shown.iter().map(|(_, control)| control.area).collect();
        arrows::neighbour(&areas, *areas.get(index)?, direction)
    }

    fn dress(&self, index: usize) {
        let Some((button, control)) = self.shown.get(index) else { return };
        let is_stop = self.is_live && index == self.stop;
        for (name, value) in [
            ("class", Some(control.class)),
            ("aria-label", Some(&control.label)),
            ("aria-pressed", control.is_selected.map(|is| if is { "true" } else { "false" })),
            ("aria-disabled", (!self.is_live).then_some("true")),
            ("tabindex", Some(if is_stop { "0" } else { "-1" })),
        ] {
            _ = match value {
                Some(value) => button.set_attribute(name, value),
                None => button.remove_attribute(name),
            };
        }
    }
}

fn place(button: &HtmlElement, Rect { x, y, width, height }: Rect) {
    for (side, length) in [("left", x), ("top", y), ("width", width), ("height", height)] {
        browser::set_style(button, side, length, "px");
    }
}
