//! The listener, what holds for every request, and the pages.

mod assets;
mod guard;
mod listener;
mod page;
mod previews;

use std::sync::Arc;

use axum::{Extension, Router, routing::get};

pub use self::{
    assets::Assets,
    guard::protect,
    listener::{listen, serve},
};
use crate::{features::Features, platform::node::Node};

/// The browser client's files, and its one page at every address that nothing else has.
pub fn router(features: &Arc<Features>, assets: Assets) -> Router<Arc<Node>> {
    Router::new()
        .route("/assets/{name}", get(assets::asset))
        .route("/worker.js", get(assets::worker))
        .merge(previews::router().layer(Extension(features.clone())))
        .fallback(get(page::any))
        .layer(Extension(Arc::new(assets)))
}
