//! The listener, what holds for every request, and the pages.

mod assets;
mod branding;
mod guard;
mod listener;
mod metering;
mod page;
mod previews;

use std::sync::Arc;

use axum::{Extension, Router, routing::get};

pub use self::{
    assets::Assets,
    guard::protect,
    listener::{Endpoint, listen},
};
use crate::{features::Features, platform::node::Node};

/// The browser client's files, and its one page at every address that nothing else has.
pub fn router(features: &Arc<Features>, assets: Assets) -> Router<Arc<Node>> {
    Router::new()
        .route("/assets/{name}", get(assets::asset))
        .route("/worker.js", get(assets::worker))
        .route("/app.webmanifest", get(branding::manifest))
        .route("/logo/{name}", get(branding::logo))
        .merge(previews::router())
        .fallback(get(page::any))
        .layer(Extension(features.clone()))
        .layer(Extension(Arc::new(assets)))
}
