//! Routes for load balancers and monitoring.

use std::sync::Arc;

use aide::axum::routing::get_with;
use axum::{
    Extension, Json, Router,
    extract::{RawQuery, State},
    http::header::CONTENT_TYPE,
    response::IntoResponse,
    routing::get,
};
use parlor_shared::protocol::{ErrorCode, api::Queue};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::health::{Health, HealthCheck, PROBE_TIMEOUT, Saving};
use crate::features::{
    leaderboards, moderation,
    read_keys::{KnownKeys, Monitor},
    staff::Owner,
};
use crate::platform::{
    error::{Error, Result},
    http::{Routes, about},
    node::Node,
};

/// For a proxy, which must not cut a node off from the players whom it has.
const EVEN_IF_FULL: &str = "even_if_full";

type Service = Extension<Arc<HealthCheck>>;

pub fn router(health: &Arc<HealthCheck>) -> Router<Arc<Node>> {
    Router::new()
        .route("/healthz", get(liveness))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
        .layer(Extension(health.clone()))
        .layer(Extension(KnownKeys::default()))
}

pub fn api_routes(health: &Arc<HealthCheck>) -> Routes {
    Routes::new()
        .api_route("/admin/status", get_with(status, about("How the node is doing")))
        .layer(Extension(health.clone()))
}

async fn status(Extension(health): Service, _: Owner) -> Json<Health> {
    Json(health.run().await)
}

async fn liveness() -> &'static str {
    "ok\n"
}

/// Play goes on without Redis, so its loss is reported but does not turn players away.
async fn readiness(
    State(node): State<Arc<Node>>,
    Extension(health): Service,
    RawQuery(query): RawQuery,
) -> Result<Json<Value>> {
    let unready = |why| Error::denied(ErrorCode::Unavailable, why);
    if health.is_shutting_down() {
        return Err(unready("the server is shutting down"));
    }
    let mut options = url::form_urlencoded::parse(query.as_deref().unwrap_or("").as_bytes());
    let is_for_proxy = options.any(|(name, _)| name == EVEN_IF_FULL);
    if node.limiter.is_full() && !is_for_proxy {
        return Err(unready("the server is full"));
    }
    let Health { database, live, saving, journal_lag_ms, .. } = health.run().await;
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

async fn metrics(
    State(node): State<Arc<Node>>,
    Extension(health): Service,
    _: Monitor,
) -> impl IntoResponse {
    // Together, so that a database in trouble does not keep a monitor waiting twice.
    let (health, _) = tokio::join!(health.run(), timeout(PROBE_TIMEOUT, count_queues(&node)));
    health.set_gauges(&node.metrics);
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], node.metrics.to_text())
}

async fn count_queues(Node { db, metrics, .. }: &Node) -> Result<()> {
    metrics.leaderboard_backlog.set(leaderboards::store::count_outbox(db).await?);
    let Queue { names, results, held_runs } = moderation::store::queue(db).await?;
    for (kind, count) in [("name", names), ("result", results), ("held_run", held_runs)] {
        metrics.moderation_queue.get_or_create(&[("kind", kind)]).set(count.into());
    }
    Ok(())
}
