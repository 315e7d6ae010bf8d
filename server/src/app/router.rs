//! Every address that the server answers at.

use std::sync::Arc;

use axum::{Extension, Router, extract::DefaultBodyLimit};

use super::{
    api,
    health::HealthCheck,
    monitoring,
    overview::{self, Overviews},
};
use crate::{
    features::Features,
    platform::http::MAX_BODY_BYTES,
    transport::{
        http::{self, Assets},
        socket::{self, SocketRegistry},
    },
};

pub fn router(
    features: &Arc<Features>,
    sockets: &Arc<SocketRegistry>,
    health: &Arc<HealthCheck>,
    overviews: &Arc<Overviews>,
    assets: Assets,
) -> Router {
    let api =
        features.routes().merge(monitoring::api_routes(health)).merge(overview::routes(overviews));
    let router = Router::new()
        .merge(socket::router(features, sockets))
        .merge(monitoring::router(health))
        .nest("/api", api::router(api))
        .merge(http::router(features, assets))
        .layer(Extension(features.players.clone()))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(features.node.clone());
    http::protect(router, &features.node)
}
