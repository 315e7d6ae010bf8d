//! A button may give way to a board, which must not take the second half of a double tap on it.

use std::cell::Cell;

use gloo_events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

use super::{geometry::Point, stage::in_window};
use crate::platform::browser::Millis;

const MOST_DELAY_MS: Millis = 350.0;
const MOST_DISTANCE: f64 = 24.0;

thread_local! {
    /// The last one outside a board.
    static CLICK: Cell<Option<(Millis, Point)>> = const { Cell::new(None) };
}

pub fn watch_clicks() {
    let note = |event: &Event| {
        let stage =
            event.target().and_then(|it| it.unchecked_ref::<Element>().closest(".stage").ok()?);
        CLICK.set(stage.is_none().then(|| (event.time_stamp(), in_window(event.unchecked_ref()))));
    };
    EventListener::new(&window(), "click", note).forget();
}

pub(super) fn is_second_half(press: &MouseEvent) -> bool {
    CLICK.get().is_some_and(|(time, place)| {
        press.time_stamp() - time < MOST_DELAY_MS
            && in_window(press).distance(place) < MOST_DISTANCE
    })
}
