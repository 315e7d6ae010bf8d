//! The words that no name may have.

use gloo_net::http::Method;
use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, api::BarredWord};

use super::{
    api::{self, Change},
    parts::{self, Field, after_asking, page},
};
use crate::{
    net::api::{escaped, json},
    text::{self, t},
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let bar = Change::new(Method::POST, "barred-words".into(), t!("admin.words.barred"));
    let field = Field {
        id: "word",
        label: t!("admin.words.new"),
        action: t!("admin.words.go"),
        purpose: t!("admin.words.detail"),
        value: Signal::stored(String::new()),
        draft: None,
    };
    let form = field.view(move |word| {
        let bar = bar.clone().with(json(&BarredWord { word }));
        async move { bar.send().await.map(|_| String::new()).map_err(refusal) }
    });
    let words = ui::when_loaded(api::remote("barred-words"), |words: Vec<String>| {
        if words.is_empty() {
            return ui::paragraph("caption", t!("admin.words.none"));
        }
        ui::div("rows", words.into_iter().map(row).collect())
    });
    let bearers =
        parts::players("players?only=barred_name&".into(), t!("admin.words.bearers.none"));
    let bearers = ui::section(t!("admin.words.bearers"), ui::nothing(), vec![bearers]);
    page(t!("admin.words"), vec![form, words, bearers])
}

fn refusal(code: ErrorCode) -> String {
    match code {
        ErrorCode::BadRequest | ErrorCode::TooLarge => t!("admin.words.refused"),
        code => text::error(code),
    }
}

fn row(word: String) -> AnyView {
    let path = format!("barred-words/{}", escaped(&word));
    let allow = Change::new(Method::DELETE, path, t!("admin.words.allowed"));
    let allow = after_asking("small", Icon::Undo, "admin.words.allow", &word, allow);
    ui::div("row", vec![ui::span("tile-text admin-name", word), allow])
}
