//! The server's last answers about the player, for when it cannot be asked.
//!
//! They stay JavaScript's strings, since wasm's memory would grow with every level won, and it
//! never shrinks.

use gloo_net::http::Request;
use js_sys::{Array, JSON, JsString, Reflect, futures::JsFuture};
use parlor_shared::protocol::{ErrorCode, api::Record};
use wasm_bindgen::{JsCast, JsValue, prelude::wasm_bindgen};

use crate::{
    net::{
        Connection,
        api::{Reply, answer, read},
    },
    platform::browser::{self, property},
    settings::owner,
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON, js_name = parse, catch)]
    fn parse(text: &JsString) -> Result<JsValue, JsValue>;
}

pub enum Answer {
    Fresh(JsString),
    Kept(JsString),
}

fn key(path: &str) -> String {
    format!("parlor.kept.{path}")
}

pub fn record_path(game: &str) -> String {
    format!("me/games/{game}")
}

pub fn copy_of(path: &str) -> Option<JsString> {
    property(&browser::local_storage()?.into(), &key(path)).dyn_into().ok()
}

/// Asks the server, and keeps its answer.
pub async fn fetch(path: &str) -> Reply<JsString> {
    let response = answer(Request::get(&format!("/api/v1/{path}")), None).await?;
    let cut_off = |_| ErrorCode::Unavailable;
    let text = web_sys::Response::from(response).text().map_err(cut_off)?;
    let text: JsString = JsFuture::from(text).await.map_err(cut_off)?.unchecked_into();
    // A hotspot's sign-in page is no answer.
    parse(&text).map_err(cut_off)?;
    if let Some(storage) = browser::local_storage().filter(|_| !owner::is_page_outdated()) {
        _ = Reflect::set(&storage, &key(path).into(), &text);
    }
    Ok(text)
}

/// A network that leads nowhere would take long to say so, and so is not asked once it is known.
pub async fn get(connection: Connection, path: &str) -> Reply<Answer> {
    let fresh =
        if connection.is_online() { fetch(path).await } else { Err(ErrorCode::Unavailable) };
    match fresh {
        Err(ErrorCode::Unavailable) => {
            copy_of(path).map(Answer::Kept).ok_or(ErrorCode::Unavailable)
        }
        fresh => fresh.map(Answer::Fresh),
    }
}

pub(super) async fn record(
    connection: Connection,
    game: &str,
    only: Option<&str>,
) -> Reply<Record> {
    match get(connection, &record_path(game)).await? {
        Answer::Fresh(text) => read_record(&text, only),
        // The server's open runs cannot be opened without it.
        Answer::Kept(text) => Ok(Record { open: Vec::new(), ..read_record(&text, only)? }),
    }
}

pub(super) fn read_record(text: &JsString, only: Option<&str>) -> Reply<Record> {
    let unreadable = |_| ErrorCode::Unavailable;
    let record = parse(text).map_err(unreadable)?;
    if let Some(mode) = only {
        let bests: Array = property(&record, "bests").dyn_into().map_err(unreadable)?;
        let own: Array = bests.iter().filter(|best| property(best, "mode") == mode).collect();
        Reflect::set(&record, &"bests".into(), &own).map_err(unreadable)?;
    }
    read(JSON::stringify(&record).map_err(unreadable)?.into())
}
