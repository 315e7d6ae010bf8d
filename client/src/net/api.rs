//! How to call `/api/v1`. A failure is a code, for which the catalogue has words.

use gloo_net::http::{Method, Request, RequestBuilder, Response};
use gloo_timers::callback::Timeout;
use parlor_shared::protocol::{ErrorCode, api::ErrorBody};
use serde::{Serialize, de::DeserializeOwned};
use web_sys::AbortController;

pub type Reply<T> = Result<T, ErrorCode>;

pub const PAGE_LENGTH: u32 = 20;
const TIMEOUT_MS: u32 = 15_000;

pub fn json(body: &impl Serialize) -> Option<String> {
    serde_json::to_string(body).ok()
}

pub async fn call(method: Method, path: &str, json: Option<String>) -> Reply<String> {
    send(RequestBuilder::new(&format!("/api/v1/{path}")).method(method), json).await
}

/// For a call whose effect comes back over the socket.
pub async fn execute(method: Method, path: &str, json: Option<String>) -> Reply<()> {
    call(method, path, json).await.map(drop)
}

pub async fn get(path: &str) -> Reply<String> {
    send(Request::get(&format!("/api/v1/{path}")), None).await
}

pub async fn send(request: RequestBuilder, json: Option<String>) -> Reply<String> {
    answer(request, json).await?.text().await.map_err(|_| ErrorCode::Unavailable)
}

pub async fn answer(request: RequestBuilder, json: Option<String>) -> Reply<Response> {
    // `AbortSignal.timeout` came with iOS 16.
    let abort = AbortController::new().map_err(|_| ErrorCode::Internal)?;
    let request = request.abort_signal(Some(&abort.signal()));
    Timeout::new(TIMEOUT_MS, move || abort.abort()).forget();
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

pub fn escaped(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}

/// `code` is the watch code of a run's player, which a stranger needs.
pub fn with_code(path: String, code: Option<&str>) -> String {
    code.map_or_else(|| path.clone(), |code| format!("{path}?code={}", escaped(code)))
}
