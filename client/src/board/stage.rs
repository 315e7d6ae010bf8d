//! A table's place on the page: its canvas, its controls and its pointer.

use gloo_events::EventListener;
use leptos::{html, prelude::*};
use parlor_shared::run::Action;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{HtmlCanvasElement, MouseEvent, PointerEvent, ResizeObserver};

use super::{Control, Input, Point, Table};
use crate::text::t;

#[component]
pub fn Stage(
    table: Table,
    /// Whether the board takes input.
    #[prop(into)]
    is_live: Signal<bool>,
    #[prop(optional, into)] on_action: Option<Callback<Action>>,
) -> impl IntoView {
    let canvas = NodeRef::<html::Canvas>::new();
    Effect::new(move || {
        if let Some(canvas) = canvas.get() {
            table.attach(canvas.clone());
            StoredValue::new_local(SizeWatch::new(&canvas, table));
        }
    });

    let give = move |input| {
        let input = if is_live.get_untracked() { input } else { Input::Cancel };
        if let Some((action, on_action)) = table.input(input).zip(on_action) {
            on_action.run(action);
        }
    };
    let pointer = RwSignal::new(None);
    let is_ours = move |event: &PointerEvent| pointer.get_untracked() == Some(event.pointer_id());
    let place = move |event: &PointerEvent| {
        let corner = canvas.get_untracked().map(|canvas| canvas.get_bounding_client_rect());
        let corner = corner.map(|rect| Point::new(rect.x(), rect.y())).unwrap_or_default();
        Point::new(event.client_x().into(), event.client_y().into()) - corner
    };
    let press = move |event: PointerEvent| {
        if event.button() != 0 || !is_live.get_untracked() {
            return;
        }
        // Two thumbs may overlap: the later one takes over.
        if pointer.get_untracked().is_some() {
            give(Input::Cancel);
        }
        pointer.set(Some(event.pointer_id()));
        if let Some(canvas) = canvas.get_untracked() {
            _ = canvas.set_pointer_capture(event.pointer_id());
        }
        give(Input::Press { at: place(&event), is_touch: event.pointer_type() == "touch" });
    };
    let finish = move |event: &PointerEvent, input| {
        if is_ours(event) {
            pointer.set(None);
            give(input);
        }
    };

    let controls = Memo::new(move |_| table.controls());
    let button = move |(index, control): (usize, Control)| {
        let px = |length: f64| format!("{}px", length.round() as i32);
        let activate = move |event: MouseEvent| {
            let is_from_pointer = event.detail() > 0;
            if !is_from_pointer {
                give(Input::Activate(index));
            }
        };
        view! {
            <button
                type="button"
                class=control.class
                aria-label=control.label
                aria-pressed=control.is_selected.map(|is_selected| is_selected.to_string())
                aria-disabled=move || (!is_live.get()).then_some("true")
                style:left=px(control.area.x)
                style:top=px(control.area.y)
                style:width=px(control.area.width)
                style:height=px(control.area.height)
                on:click=activate
            />
        }
    };

    view! {
        <div
            class="stage"
            role="group"
            aria-label=t!("board")
            class:pressed=move || pointer.get().is_some()
            on:pointerdown=press
            on:pointermove=move |event| {
                if is_ours(&event) {
                    give(Input::Drag(place(&event)));
                }
            }
            on:pointerup=move |event| finish(&event, Input::Release(place(&event)))
            on:pointercancel=move |event| finish(&event, Input::Cancel)
            // Chromium would take a quick drag for a fling, and swallow the next tap to stop it.
            on:touchmove=|event| event.prevent_default()
            on:contextmenu=|event| event.prevent_default()
        >
            <canvas node_ref=canvas />
            {move || controls.get().into_iter().enumerate().map(button).collect_view()}
        </div>
    }
    .into_any()
}

/// Measures the table whenever its canvas or the pixel ratio changes, until it is dropped.
struct SizeWatch {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _on_zoom: EventListener,
}

impl SizeWatch {
    fn new(canvas: &HtmlCanvasElement, table: Table) -> Option<Self> {
        let on_resize = Closure::<dyn Fn()>::new(move || table.measure());
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
        observer.observe(canvas);
        let on_zoom = EventListener::new(&window(), "resize", move |_| table.measure());
        Some(Self { observer, _on_resize: on_resize, _on_zoom: on_zoom })
    }
}

impl Drop for SizeWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
