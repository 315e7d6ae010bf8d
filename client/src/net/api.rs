//! Calls to `/api/v1`. A failure is a code, for which the catalogue has words.

use gloo_net::http::{Method, Request, RequestBuilder, Response};
use js_sys::{Array, JSON, Reflect, futures::JsFuture};
use parlor_shared::protocol::{
    ErrorCode, Me,
    api::{Dailies, ErrorBody, Leaderboard, Puzzle, Record, Rename, Solution},
};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsCast;
use web_sys::AbortSignal;

use crate::{features::leaderboards::BoardId, platform::browser::property};

pub type Reply<T> = Result<T, ErrorCode>;

pub const PAGE_LENGTH: u32 = 20;
const TIMEOUT_MS: u32 = 15_000;

pub async fn rename(name: String) -> Reply<Me> {
    read(send(Request::patch("/api/v1/me"), serde_json::to_string(&Rename { name }).ok()).await?)
}

pub async fn dailies() -> Reply<Dailies> {
    read(get("dailies").await?)
}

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

pub async fn leaderboard(id: BoardId, friends: bool, offset: u64) -> Reply<Leaderboard> {
    let (BoardId { game, board }, page) = (id, format!("offset={offset}&limit={PAGE_LENGTH}"));
    read(get(&format!("leaderboards/{game}/{board}?{page}&friends={friends}")).await?)
}

pub async fn solve(puzzle: &Puzzle) -> Reply<Solution> {
    read(send(Request::post("/api/v1/solve"), serde_json::to_string(puzzle).ok()).await?)
}

/// A JSON object.
pub async fn settings() -> Reply<String> {
    get("me/settings").await
}

pub async fn keep_settings(json: String) -> Reply<()> {
    send(Request::put("/api/v1/me/settings"), Some(json)).await.map(drop)
}

pub fn json(body: &impl Serialize) -> Option<String> {
    serde_json::to_string(body).ok()
}

pub async fn call(method: Method, path: &str, json: Option<String>) -> Reply<String> {
    send(RequestBuilder::new(&format!("/api/v1/{path}")).method(method), json).await
}

/// For a call whose effect comes back over the socket.
pub async fn tell(method: Method, path: &str, json: Option<String>) -> Reply<()> {
    call(method, path, json).await.map(drop)
}

pub async fn get(path: &str) -> Reply<String> {
    send(Request::get(&format!("/api/v1/{path}")), None).await
}

async fn send(request: RequestBuilder, json: Option<String>) -> Reply<String> {
    answer(request, json).await?.text().await.map_err(|_| ErrorCode::Unavailable)
}

async fn answer(request: RequestBuilder, json: Option<String>) -> Reply<Response> {
    let request = request.abort_signal(Some(&AbortSignal::timeout_with_u32(TIMEOUT_MS)));
    let request = match json {
        Some(json) => request.header("Content-Type", "application/json").body(json),
        None => request.build(),
    };
    let unreachable = |_| ErrorCode::Unavailable;
    let response = request.map_err(unreachable)?.send().await.map_err(unreachable)?;
    if response.ok() {
        return Ok(response);
    }
    Err(read::<ErrorBody>(response.text().await.map_err(unreachable)?)?.error.code)
}

pub fn read<T: DeserializeOwned>(body: String) -> Reply<T> {
    // Whatever is not ours comes from a proxy that cannot reach the server.
    parlor_shared::lean::read_json(&body).map_err(|_| ErrorCode::Unavailable)
}
