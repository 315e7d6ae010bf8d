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

use super::health::{Health, Saving};
use crate::{
    features::App,
    platform::{
        error::{Error, Result},
        http::Operator,
    },
};

/// For a proxy, which must not cut a node off from the players whom it has.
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
    let is_for_proxy = options.any(|(name, _)| name == EVEN_IF_FULL);
    if app.node.limiter.is_full() && !is_for_proxy {
        return Err(unready("the server is full"));
    }
    let Health { database, live, saving, journal_lag_ms, .. } = Health::of(&app).await;
    let must_keep_players = is_for_proxy && journal_lag_ms > 0;
    if !database.is_up && !must_keep_players {
        return Err(unready("the database cannot be reached"));
    } else if saving == Saving::Down && !is_for_proxy {
        return Err(unready("the server cannot save"));
    }
    let state = |is_up| if is_up { "up" } else { "down" };
    Ok(Json(
        json!({ "database": state(database.is_up), "live": state(live.is_up), "saving": saving }),
    ))
}

pub async fn metrics(State(app): State<Arc<App>>, _: Operator) -> impl IntoResponse {
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Health::of(&app).await.set_gauges(&app.node.metrics);
    ([(CONTENT_TYPE, format)], app.node.metrics.to_text())
}
