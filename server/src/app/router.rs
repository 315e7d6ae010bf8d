//! The HTTP transport. It only translates: no rule lives here.

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::{DefaultBodyLimit, Request, State},
    http::{HeaderMap, HeaderName},
    response::Response,
    routing::get,
};

use super::monitoring;
use crate::{
    features::{App, players},
    platform::{
        error::Result,
        http,
        limits::{Address, MAX_BODY_BYTES},
    },
    transport::{self, socket},
};

pub fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/ws", get(open_socket))
        .route("/healthz", get(monitoring::health))
        .route("/readyz", get(monitoring::readiness))
        .route("/metrics", get(monitoring::metrics))
        .nest("/api", http::router())
        .route("/assets/{name}", get(transport::http::asset))
        .route("/worker.js", get(transport::http::worker))
        .merge(transport::http::router())
        .fallback(get(transport::http::any))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(app)
}

async fn open_socket(
    State(app): State<Arc<App>>,
    Extension(address): Extension<Address>,
    request: Request,
) -> Result<Response> {
    let token = players::token(&app, request.headers());
    socket::accept(app, request, address, token)
}

pub fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
