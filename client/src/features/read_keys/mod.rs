//! Read-only keys for scripts: the site's on the owner's page, and a club's in its settings.

use gloo_net::http::Method;
use leptos::prelude::*;
use parlor_shared::protocol::{
    ErrorCode,
    api::{MAX_KEY_NOTE, NewReadKey, ReadKey},
};

use crate::{
    address,
    net::{Remote, api},
    text::{self, format, t},
    ui::{
        self, CopyField, Icon,
        form::{self, Calls, Need},
        popup,
    },
};

const CALLS: Calls = Calls { name: "read_key", explain };

#[derive(Clone, Copy)]
struct Keys {
    route: StoredValue<String>,
    list: Remote<Vec<ReadKey>>,
    /// The one that was just made, whose token is never given again.
    made: RwSignal<Option<ReadKey>>,
}

fn explain(code: ErrorCode) -> String {
    match code {
        ErrorCode::Full => t!("read_keys.full"),
        ErrorCode::TooLarge => t!("read_keys.too_long", count = MAX_KEY_NOTE),
        ErrorCode::NotFound => t!("read_keys.gone"),
        code => text::error(code),
    }
}

/// `route` lists and makes the keys, and `example` is one that they read.
pub fn view(route: String, example: String) -> AnyView {
    ui::with_feature_files("read_keys", move || {
        let route = StoredValue::new(route);
        let list = Remote::new(move || {
            let route = route.get_value();
            async move { api::read(api::get(&route).await?) }
        });
        let keys = Keys { route, list, made: RwSignal::new(None) };
        let rows = ui::when_loaded(list, move |all: Vec<ReadKey>| {
            ui::div("rows", all.iter().map(|key| row(keys, key)).collect())
        });
        let next = ui::live(move || match keys.made.get().and_then(|key| key.token) {
            Some(token) => new_token(keys, token, &example),
            None => making(keys),
        });
        ui::div("stacked read-keys", vec![next, rows])
    })
}

fn making(keys: Keys) -> AnyView {
    let note = RwSignal::new(String::new());
    let field = form::name_field("key-note", t!("read_keys.note"), note, Need::Required);
    CALLS.form(vec![field], t!("read_keys.make"), move || {
        let route = keys.route.get_value();
        let wanted = api::json(&NewReadKey { note: note.get_untracked() });
        async move {
            let made = api::call(Method::POST, &route, wanted).await;
            keys.list.refetch();
            keys.made.try_set(Some(api::read(made?)?));
            Ok(())
        }
    })
}

fn new_token(keys: Keys, token: String, example: &str) -> AnyView {
    let url = address::in_full(&format!("/api/v1/{example}"));
    let command = format!("curl -H 'Authorization: Bearer {token}' {url}");
    let field = view! {
        <CopyField id="new-key" icon=Icon::Key label=t!("read_keys.new") purpose=t!("read_keys.once") text=Signal::stored(token) />
    };
    let done = ui::button_look("", Icon::Check, t!("read_keys.saved"))
        .on_press(move || keys.made.set(None));
    vec![field.into_any(), ui::paragraph("key-example", command), done].into_any()
}

fn row(keys: Keys, key: &ReadKey) -> AnyView {
    let id = key.id;
    let title = if key.note.is_empty() { t!("read_keys.unnamed") } else { key.note.clone() };
    let withdraw = form::after_asking(Icon::Bin, "read_keys.withdraw", &title, move || {
        let Some(route) = keys.route.try_get_value() else { return };
        CALLS.send(async move {
            let withdrawn = api::execute(Method::DELETE, &format!("{route}/{id}"), None).await;
            keys.list.refetch();
            withdrawn?;
            if keys.made.try_get_untracked().flatten().is_some_and(|made| made.id == id) {
                keys.made.set(None);
            }
            popup::say(t!("read_keys.withdrawn"));
            Ok(())
        });
    });
    ui::div("row", vec![ui::captioned(title, format::moment(key.created_at)), withdraw])
}
