//! Routes for load balancers and monitoring.

use std::sync::Arc;

use axum::{
    Json,
    extract::{RawQuery, State},
    http::header::CONTENT_TYPE,
    response::IntoResponse,
};
use parlor_shared::protocol::ErrorCode;
use serde_json::{Value, json};

use super::credentials::Operator;
use crate::{
    app::App,
    error::{Error, Result},
    health::Health,
};

/// For a proxy that would otherwise cut a full node off from the players whom it has.
const EVEN_IF_FULL: &str = "even_if_full";

pub async fn health() -> &'static str {
    "ok\n"
}

/// Play goes on without Redis, so its loss is reported but does not turn players away.
pub async fn readiness(
    State(app): State<Arc<App>>,
    RawQuery(query): RawQuery,
) -> Result<Json<Value>> {
    let unready = |why| Error::denied(ErrorCode::Unavailable, why);
    if app.sockets.is_closing() {
        return Err(unready("the server is shutting down"));
    }
    let mut options = url::form_urlencoded::parse(query.as_deref().unwrap_or("").as_bytes());
    if app.node.limiter.is_full() && !options.any(|(name, _)| name == EVEN_IF_FULL) {
        return Err(unready("the server is full"));
    }
    let Health { database, live, .. } = Health::of(&app.node).await;
    if !database.is_up {
        return Err(unready("the database cannot be reached"));
    }
    Ok(Json(json!({ "database": "up", "live": if live.is_up { "up" } else { "down" } })))
}

pub async fn metrics(State(app): State<Arc<App>>, _: Operator) -> impl IntoResponse {
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let (metrics, health) = (&app.node.metrics, Health::of(&app.node).await);
    metrics.note_back_end("database", health.database.is_up);
    metrics.note_back_end("redis", health.live.is_up);
    ([(CONTENT_TYPE, format)], metrics.to_text())
}
