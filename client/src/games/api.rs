//! Calls that a game's own screens make.

use gloo_net::http::Request;
use js_sys::{Array, JSON, Reflect, futures::JsFuture};
use parlor_shared::protocol::{
    ErrorCode,
    api::{Puzzle, Record, Solution},
};
use wasm_bindgen::JsCast;

use crate::{
    net::api::{Reply, answer, get, read, send},
    platform::browser::property,
};

pub async fn record(game: &str) -> Reply<Record> {
    read(get(&format!("me/games/{game}")).await?)
}

/// With no best but this mode's. The browser reads the answer and the others are dropped there,
/// since wasm's memory would grow with every level won, and it never shrinks.
pub async fn record_in(game: &str, mode: String) -> Reply<Record> {
    let response = answer(Request::get(&format!("/api/v1/me/games/{game}")), None).await?;
    let unreadable = |_| ErrorCode::Unavailable;
    let json = web_sys::Response::from(response).json().map_err(unreadable)?;
    let record = JsFuture::from(json).await.map_err(unreadable)?;
    let bests: Array = property(&record, "bests").dyn_into().map_err(unreadable)?;
    let own: Array = bests.iter().filter(|best| property(best, "mode") == mode).collect();
    Reflect::set(&record, &"bests".into(), &own).map_err(unreadable)?;
    read(JSON::stringify(&record).map_err(unreadable)?.into())
}

pub async fn solve(puzzle: &Puzzle) -> Reply<Solution> {
    read(send(Request::post("/api/v1/solve"), serde_json::to_string(puzzle).ok()).await?)
}
