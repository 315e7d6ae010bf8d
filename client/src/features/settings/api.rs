//! Calls for the settings that a player's devices share.

use gloo_net::http::Request;

use crate::net::api::{Reply, get, send};

/// A JSON object.
pub async fn settings() -> Reply<String> {
    get("me/settings").await
}

pub async fn keep_settings(json: String) -> Reply<()> {
    send(Request::put("/api/v1/me/settings"), Some(json)).await.map(drop)
}
