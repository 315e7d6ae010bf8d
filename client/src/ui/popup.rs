//! The sheet and the passing message that any screen can raise.

use std::{cell::Cell, sync::Arc};

use leptos::{html, prelude::*};
use web_sys::MouseEvent;

pub use super::toast::say;
use super::{
    icon::Icon,
    parts::{button_look, div, each, nothing, paragraph},
    toast,
};
use crate::{platform::navigation, text::t};

#[derive(Clone)]
struct Sheet {
    /// Tells it from the sheet before.
    number: u32,
    title: String,
    content: Arc<dyn Fn() -> AnyView + Send + Sync>,
}

thread_local! {
    static RAISED: Cell<u32> = const { Cell::new(0) };
    /// How many sheets a press has closed.
    static PRESSED_SHUT: ArcRwSignal<u32> = ArcRwSignal::new(0);
    static SHEET: ArcRwSignal<Option<Sheet>> = ArcRwSignal::new(None);
}

/// Shows a sheet in place of any other, until it is closed or the address changes.
pub fn open(title: String, content: impl Fn() -> AnyView + Send + Sync + 'static) {
    raise(title, Arc::new(content));
}

fn raise(title: String, content: Arc<dyn Fn() -> AnyView + Send + Sync>) {
    let number = RAISED.replace(RAISED.get() + 1);
    SHEET.with(|sheet| sheet.set(Some(Sheet { number, title, content })));
}

pub fn close() {
    SHEET.with(|sheet| sheet.set(None));
}

/// Also keeps the second half of a double tap from the screen that was under the sheet.
pub fn close_after_press() {
    close();
    PRESSED_SHUT.with(|count| *count.write() += 1);
}

/// Asks before something that cannot be taken back.
pub fn confirm(question: String, detail: String, yes: String, go: Arc<dyn Fn() + Send + Sync>) {
    open(question, move || {
        let go = go.clone();
        let agree = button_look("accent", Icon::Check, yes.clone()).on_press(move || {
            close_after_press();
            go();
        });
        let cancel = button_look("", Icon::Close, t!("cancel")).on_press(close_after_press);
        div("stacked", vec![paragraph("", detail.clone()), div("actions", vec![cancel, agree])])
    });
}

/// Where both appear. The page has one.
pub fn place() -> AnyView {
    Effect::new(|is_later: Option<()>| {
        navigation::path();
        if is_later.is_some() {
            close();
        }
    });
    let toast = toast::start();
    // An open sheet hides all that is not in it, also from a screen reader.
    let toast_place = |is_in_sheet: bool| {
        let line = move || toast().filter(|_| sheet().is_some() == is_in_sheet);
        let lines = each(move || Vec::from_iter(line()), |line| paragraph("", line));
        view! { <div class="toast" role="status">{lines}</div> }.into_any()
    };
    let presses = || PRESSED_SHUT.with(|count| count.get());
    let shield = each(
        move || Vec::from_iter((presses() > 0).then(|| presses().to_string())),
        |_| div("tap-shield", Vec::new()),
    );
    vec![dialog(toast_place(true)), toast_place(false), shield].into_any()
}

fn sheet() -> Option<Sheet> {
    SHEET.with(|sheet| sheet.get())
}

fn dialog(toast: AnyView) -> AnyView {
    let node = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (node.get(), sheet()) {
        // After its content is there, so that the focus moves into it.
        (Some(dialog), Some(_)) => request_animation_frame(move || {
            if untrack(sheet).is_some() {
                _ = dialog.show_modal();
            }
        }),
        (Some(dialog), None) => dialog.close(),
        (None, _) => {}
    });
    let close_on_backdrop = |event: MouseEvent| {
        if event.target() == event.current_target() {
            close();
        }
    };
    let content = |_| {
        let Some(Sheet { title, content, .. }) = sheet() else { return nothing() };
        let close = button_look("round", Icon::Close, t!("close")).on_press(close);
        view! {
            <div>
                <header><h2 id="popup-title"><bdi>{title}</bdi></h2> {close}</header>
                {content()}
            </div>
        }
        .into_any()
    };
    view! {
        <dialog
            class="sheet popup"
            class:odd=|| sheet().is_some_and(|sheet| sheet.number % 2 == 1)
            node_ref=node
            aria-labelledby="popup-title"
            on:cancel=|_: web_sys::Event| close()
            on:click=close_on_backdrop
        >
            {each(|| Vec::from_iter(sheet().map(|sheet| sheet.number.to_string())), content)}
            {toast}
        </dialog>
    }
    .into_any()
}
