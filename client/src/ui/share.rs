//! Handing a link, a code or a result to someone else.

use gloo_net::http::Method;
use js_sys::{Function, Object, Promise, Reflect, futures::JsFuture};
use leptos::{html, prelude::*, task::spawn_local};
use parlor_shared::protocol::api::{Qr, QrRequest};
use wasm_bindgen::JsCast;
use web_sys::SubmitEvent;

use super::{
    copy_field::CopyField,
    icon::Icon,
    notice::loading,
    parts::{button_look, div, live, span},
    popup,
};
use crate::{
    address,
    net::{
        Remote,
        api::{Reply, call, json, read},
    },
    platform::browser::property,
    text::t,
};

/// By the device's share sheet, or else the clipboard, or else a field to copy from.
pub fn share(text: String) {
    spawn_local(async move {
        if offer(&text).await {
            return;
        }
        let navigator = window().navigator();
        let has_clipboard = !property(&navigator, "clipboard").is_undefined();
        let is_link = !text.contains('\n');
        if has_clipboard && JsFuture::from(navigator.clipboard().write_text(&text)).await.is_ok() {
            return popup::say(if is_link { t!("copy.link") } else { t!("copy.text") });
        }
        popup::open(t!("share"), move || {
            let label = t!("share.text");
            let purpose = t!("share.by_hand");
            let text = Signal::stored(text.clone());
            let has_lines = !is_link;
            view! { <CopyField id="shared" icon=Icon::Share label purpose text has_lines /> }
                .into_any()
        });
    });
}

/// Returns whether the device's share sheet was shown.
async fn offer(text: &str) -> bool {
    let navigator = window().navigator();
    let data = Object::new();
    _ = Reflect::set(&data, &"text".into(), &text.into());
    let share = property(&navigator, "share").dyn_into::<Function>();
    let Ok(shown) = share.and_then(|share| share.call1(&navigator, &data)) else { return false };
    match JsFuture::from(shown.unchecked_into::<Promise>()).await {
        Ok(_) => true,
        // The player closed the sheet.
        Err(error) => property(&error, "name") == "AbortError",
    }
}

/// A code in large type, with its link to share or scan.
pub fn code_card(title: String, code: String, address: &str) -> AnyView {
    let connection = address::in_full(address);
    let scanned = connection.clone();
    let heading = title.clone();
    let typed = code.clone();
    let show_qr = button_look("round", Icon::Qr, t!("share.qr")).on_press(move || {
        let connection = scanned.clone();
        let code = typed.clone();
        popup::open(heading.clone(), move || {
            div("stacked", vec![qr(connection.clone()), span("code", code.clone())])
        });
    });
    let share = button_look("accent round", Icon::Share, t!("share.link"))
        .on_press(move || share(connection.clone()));
    let text = div("tile-text", vec![span("caption", title), span("code", code)]);
    div("card code-card", vec![text, show_qr, share])
}

pub fn qr(connection: String) -> AnyView {
    let drawn = Remote::new(move || fetch_qr(connection.clone()));
    live(move || {
        match drawn.reply() {
        None => div("qr", vec![loading()]),
        Some(Err(code)) => super::notice::failure(code, Callback::new(move |()| drawn.refetch())),
        Some(Ok(qr)) => view! {
            <svg class="qr" role="img" aria-label=t!("share.qr") viewBox=format!("0 0 {0} {0}", qr.size)>
                <path d=qr.path />
            </svg>
        }
        .into_any(),
    }
    })
}

/// Takes a code, typed or pasted with its link around it.
pub fn code_form(
    label: String,
    action: String,
    value: String,
    take: Box<dyn Fn(String)>,
) -> AnyView {
    let field = NodeRef::<html::Input>::new();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(field) = field.get_untracked() else { return };
        match address::code_in(&field.value()) {
            Some(code) => take(code),
            None => popup::say(t!("code.none")),
        }
    };
    view! {
        <form class="card field" on:submit=submit>
            <label for="code">{Icon::Key.view()} {label}</label>
            <input
                id="code"
                node_ref=field
                value=value
                autocomplete="off"
                autocapitalize="characters"
                spellcheck="false"
            />
            <button class="button primary">{action}</button>
        </form>
    }
    .into_any()
}

async fn fetch_qr(text: String) -> Reply<Qr> {
    read(call(Method::POST, "qr", json(&QrRequest { text })).await?)
}
