//! A button may give way to a board, which must not take the second half of a double tap on it.

use std::cell::Cell;

use gloo_events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

use super::geometry::Point;
use crate::platform::browser::Millis;

const MOST_DELAY_MS: Millis = 350.0;
const MOST_DISTANCE: f64 = 24.0;

thread_local! {
    /// The last one outside a board.
    static CLICK: Cell<Option<(Millis, Point)>> = const { Cell::new(None) };
}

pub fn watch_clicks() {
    let note = |event: &Event| {
        let target = event.target().map(JsCast::unchecked_into::<Element>);
        let is_on_board = target.is_some_and(|it| matches!(it.closest(".stage"), Ok(Some(_))));
        let click = (event.time_stamp(), Point::in_window(event.unchecked_ref()));
        CLICK.set((!is_on_board).then_some(click));
    };
    EventListener::new(&window(), "click", note).forget();
}

pub(super) fn is_second_half(press: &MouseEvent) -> bool {
    CLICK.get().is_some_and(|(time, place)| {
        press.time_stamp() - time < MOST_DELAY_MS
            && Point::in_window(press).distance(place) < MOST_DISTANCE
    })
}
