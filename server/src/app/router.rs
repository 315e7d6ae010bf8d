//! Every address that the server answers at.

use std::sync::Arc;

use axum::{Extension, Router, extract::DefaultBodyLimit};

use super::{api, health::HealthCheck, monitoring};
use crate::{
    features::Features,
    platform::http::MAX_BODY_BYTES,
    transport::{
        http::{self, Assets},
        socket::{self, SocketRegistry},
    },
};

pub fn router(features: &Arc<Features>, sockets: &Arc<SocketRegistry>, assets: Assets) -> Router {
    let health = Arc::new(HealthCheck::new(features.clone(), sockets.clone()));
    let api = features.routes().merge(monitoring::api_routes(&health));
    let router = Router::new()
        .merge(socket::router(features, sockets))
        .merge(monitoring::router(&health))
        .nest("/api", api::router(api))
        .merge(http::router(features, assets))
        .layer(Extension(features.players.clone()))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(features.node.clone());
    http::protect(router, &features.node)
}
