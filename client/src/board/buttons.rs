//! A board's controls as buttons on the page. A move changes few of them, so only those are
//! touched. Together they are one stop for the Tab key.

use std::mem::replace;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement};

use super::{
    arrows,
    geometry::{Point, Rect},
    scene::{Control, Selection},
};
use crate::platform::browser;

const ATTRIBUTES: [&str; 5] = ["class", "aria-label", "aria-pressed", "aria-disabled", "tabindex"];

type Values<'a> = [Option<&'a str>; ATTRIBUTES.len()];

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
        self.add_missing(holder, &controls);
        let stop = self.stop.min(controls.len().saturating_sub(1));
        let old_stop = replace(&mut self.stop, stop);
        let was_live = replace(&mut self.is_live, is_live);
        for (index, ((button, shown), control)) in self.shown.iter_mut().zip(controls).enumerate() {
            if shown.area != control.area {
                place(button, control.area);
            }
            let before = attributes(shown, was_live, index == old_stop);
            set_attributes(button, &before, &attributes(&control, is_live, index == stop));
            *shown = control;
        }
    }

    /// New buttons go in ahead of the last ones that keep their places, which then need no change.
    fn add_missing(&mut self, holder: &Element, controls: &[Control]) {
        let missing = controls.len() - self.shown.len();
        if missing == 0 {
            return;
        }
        let from_end = self.shown.iter().rev().zip(controls.iter().rev());
        let kept = from_end.take_while(|((_, shown), control)| shown.area == control.area).count();
        let first = self.shown.len() - kept;
        if kept > 0 && self.stop >= first {
            self.stop += missing;
        }
        for (index, control) in controls.iter().enumerate().skip(first).take(missing) {
            let Ok(button) = document().create_element("button") else { return };
            let button: HtmlElement = button.unchecked_into();
            place(&button, control.area);
            let wanted = attributes(control, self.is_live, index == self.stop);
            set_attributes(&button, &[None; ATTRIBUTES.len()], &wanted);
            _ = holder.insert_before(&button, self.shown.get(index).map(|(next, _)| &***next));
            self.shown.insert(index, (button, control.clone()));
        }
    }

    /// The index of the button that an event happened on.
    pub fn target_of(&self, event: &Event) -> Option<usize> {
        let target = event.target()?;
        self.shown.iter().position(|(button, _)| js_sys::Object::is(button, &target))
    }

    pub fn has_selection(&self) -> bool {
        self.shown.iter().any(|(_, control)| control.selection == Selection::Selected)
    }

    pub fn stop_at(&mut self, index: usize) {
        let before = replace(&mut self.stop, index);
        for (index, is_stop) in [(before, false), (index, true)] {
            if let Some((button, control)) = self.shown.get(index) {
                let as_stop = |is_stop| attributes(control, self.is_live, is_stop);
                set_attributes(button, &as_stop(!is_stop), &as_stop(is_stop));
            }
        }
    }

    pub fn get(&self, index: usize) -> Option<HtmlElement> {
        self.shown.get(index).map(|(button, _)| button.clone())
    }

    pub fn neighbour(&self, index: usize, direction: Point) -> Option<usize> {
        let areas: Vec<_> = self.shown.iter().map(|(_, control)| control.area).collect();
        arrows::neighbour(&areas, *areas.get(index)?, direction)
    }
}

fn attributes(control: &Control, is_live: bool, is_stop: bool) -> Values<'_> {
    [
        Some(control.class),
        Some(&control.label),
        match control.selection {
            Selection::Impossible => None,
            Selection::Unselected => Some("false"),
            Selection::Selected => Some("true"),
        },
        (!is_live).then_some("true"),
        Some(if is_live && is_stop { "0" } else { "-1" }),
    ]
}

fn set_attributes(button: &HtmlElement, before: &Values<'_>, after: &Values<'_>) {
    for (index, name) in ATTRIBUTES.into_iter().enumerate() {
        match after[index] {
            value if value == before[index] => {}
            Some(value) => _ = button.set_attribute(name, value),
            None => _ = button.remove_attribute(name),
        }
    }
}

fn place(button: &HtmlElement, Rect { x, y, width, height }: Rect) {
    for (side, length) in [("left", x), ("top", y), ("width", width), ("height", height)] {
        browser::set_style(button, side, length, "px");
    }
}
