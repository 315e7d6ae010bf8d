//! A board's place on the page: its canvas, its controls, its pointer and its keys.

use gloo_events::{EventListener, EventListenerOptions};
use leptos::{html, prelude::*};
use parlor_shared::run::Action;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Element, Event, HtmlCanvasElement, KeyboardEvent, PointerEvent, ResizeObserver};

use super::{
    arrows, buttons::Buttons, double_tap, geometry::Point, hand::hand, model::BoardModel,
    scene::Input,
};
use crate::{
    platform::{browser, signals::set_if_changed},
    text::t,
};

#[component]
pub fn Stage(
    model: BoardModel,
    /// Whether the board takes input.
    #[prop(into)]
    is_live: Signal<bool>,
    #[prop(optional, into)] on_action: Option<Callback<Action>>,
) -> impl IntoView {
    stage(model, is_live, on_action)
}

fn stage(model: BoardModel, is_live: Signal<bool>, on_action: Option<Callback<Action>>) -> AnyView {
    let canvas = NodeRef::<html::Canvas>::new();
    let holder = NodeRef::<html::Div>::new();
    let pointer = StoredValue::new(None);
    let is_mouse_down = RwSignal::new(false);
    let buttons = StoredValue::new_local(Buttons::default());
    let handler =
        InputHandler { model, is_live, on_action, canvas, pointer, is_mouse_down, buttons };
    Effect::new(move || {
        if let Some((canvas, holder)) = canvas.get().zip(holder.get()) {
            model.attach(canvas.clone());
            StoredValue::new_local((SizeWatch::new(&canvas, model), handler.listen(&holder)));
            Effect::new(move || model.follow_settings());
        }
    });
    Effect::new(move || {
        if let Some(holder) = holder.get() {
            buttons.write_value().show(&holder, model.controls(), is_live.get());
            handler.focus(model.take_focus());
        }
    });
    view! {
        <div
            class="stage"
            role="group"
            aria-label=t!("board")
            aria-description=move || is_live.get().then(|| t!("board.keys"))
            class:takes-input=is_live
            class:pressed=is_mouse_down
        >
            <div node_ref=holder><canvas node_ref=canvas aria-hidden="true" /></div>
            {hand(model, is_live)}
            <p class="unseen" aria-live="polite">{model.words}</p>
        </div>
    }
    .into_any()
}

/// Turns the page's events into a scene's [`Input`].
#[derive(Clone, Copy)]
struct InputHandler {
    model: BoardModel,
    is_live: Signal<bool>,
    on_action: Option<Callback<Action>>,
    canvas: NodeRef<html::Canvas>,
    /// The one that is down, and where the canvas then lay: measuring it again would be slow.
    pointer: StoredValue<Option<(i32, Point)>>,
    /// For its cursor.
    is_mouse_down: RwSignal<bool>,
    buttons: StoredValue<Buttons, LocalStorage>,
}

impl InputHandler {
    fn listen(self, holder: &Element) -> Vec<EventListener> {
        const EVENTS: &str = "pointerdown pointermove pointerup pointercancel mouseover \
                              touchmove touchend contextmenu click keydown focusin";
        let options = EventListenerOptions::enable_prevent_default();
        let listen = |name| {
            EventListener::new_with_options(holder, name, options, move |e| {
                _ = self.handle_message(name, e)
            })
        };
        EVENTS.split(' ').map(listen).collect()
    }

    fn handle_message(self, kind: &str, event: &Event) -> Option<()> {
        let pointer: &PointerEvent = event.unchecked_ref();
        let place_if_ours = || {
            let (id, corner) = self.pointer.get_value()?;
            (id == pointer.pointer_id()).then(|| Point::in_window(pointer) - corner)
        };
        let button = || self.buttons.read_value().target_of(event);
        let is_live = self.is_live.try_get_untracked()?;
        match kind {
            "pointermove" => self.touch(Input::Drag(place_if_ours()?)),
            "pointerup" => self.end_press(Input::Release(place_if_ours()?)),
            "pointercancel" => self.end_press(place_if_ours().and(Some(Input::Cancel))?),
            _ if !is_live => {}
            "pointerdown" if double_tap::is_second_half(pointer) => {}
            "pointerdown" if pointer.button() == 0 => self.press(pointer),
            "mouseover" => {
                let has_selection = self.buttons.read_value().has_selection();
                self.give(Input::Consider(button().filter(|_| has_selection)?));
            }
            // The browser would go on to mimic a mouse, at more cost than the tap itself.
            "touchend" if event.cancelable() => event.prevent_default(),
            // Chromium would take a quick drag for a fling, and swallow the next tap to stop it.
            "touchmove" if event.cancelable() && !lets_page_scroll(event) => {
                event.prevent_default()
            }
            "contextmenu" => event.prevent_default(),
            // A pointer's click has a count, and has been handled already.
            "click" if pointer.detail() == 0 => self.give(Input::Activate(button()?)),
            "keydown" => self.type_key(event.unchecked_ref(), button()?),
            "focusin" => {
                let index = button()?;
                self.buttons.write_value().stop_at(index);
                let target: Element = event.target()?.unchecked_into();
                if target.matches(":focus-visible") == Ok(true) {
                    self.give(Input::Consider(index));
                }
            }
            _ => {}
        }
        Some(())
    }

    fn press(self, event: &PointerEvent) {
        // Two thumbs may overlap: the later one takes over.
        if self.pointer.get_value().is_some() {
            self.end_press(Input::Cancel);
        }
        let corner = self.model.corner();
        let is_touch = event.pointer_type() == "touch";
        if self.model.takes_drags() {
            self.pointer.set_value(Some((event.pointer_id(), corner)));
            set_if_changed(self.is_mouse_down, !is_touch);
            // A finger is captured already.
            if let Some(canvas) = self.canvas.get_untracked().filter(|_| !is_touch) {
                _ = canvas.set_pointer_capture(event.pointer_id());
            }
        }
        self.touch(Input::Press { at: Point::in_window(event) - corner, is_touch });
    }

    fn end_press(self, input: Input) {
        self.pointer.set_value(None);
        set_if_changed(self.is_mouse_down, false);
        self.touch(input);
    }

    fn type_key(self, event: &KeyboardEvent, index: usize) {
        let key = event.key();
        if key == "Escape" {
            self.give(Input::PutBack);
        } else if let Some(direction) = arrows::direction(&key).filter(|_| !event.alt_key()) {
            event.prevent_default();
            let neighbour = self.buttons.read_value().neighbour(index, direction);
            self.focus(neighbour);
        }
    }

    fn focus(self, index: Option<usize>) {
        // The buttons must be free again by the time that `focusin` fires.
        let button = index.and_then(|index| self.buttons.read_value().get(index));
        if let Some(button) = button {
            _ = button.focus();
        }
    }

    fn touch(self, input: Input) {
        self.model.touch(&|| self.give(input));
    }

    fn give(self, input: Input) {
        let input = if self.is_live.get_untracked() { input } else { Input::Cancel };
        if let Some((action, on_action)) = self.model.input(input).zip(self.on_action) {
            on_action.run(action);
        }
    }
}

/// The style sheet decides, by the `touch-action` of whatever was touched.
fn lets_page_scroll(event: &Event) -> bool {
    let style = event
        .target()
        .and_then(|target| window().get_computed_style(target.unchecked_ref()).ok()?);
    style.is_some_and(|style| {
        style.get_property_value("touch-action").is_ok_and(|way| way != "none")
    })
}

/// Measures the board whenever its canvas, the pixel ratio or a font changes, until it is dropped.
struct SizeWatch {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _listeners: [EventListener; 2],
}

impl SizeWatch {
    fn new(canvas: &HtmlCanvasElement, model: BoardModel) -> Option<Self> {
        let on_resize = Closure::<dyn Fn()>::new(move || model.measure());
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
        observer.observe(canvas);
        let on_zoom = EventListener::new(&window(), "resize", move |_| model.measure());
        let fonts = browser::property(&document(), "fonts");
        let on_font =
            EventListener::new(fonts.unchecked_ref(), "loadingdone", move |_| model.measure());
        Some(Self { observer, _on_resize: on_resize, _listeners: [on_zoom, on_font] })
    }
}

impl Drop for SizeWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
