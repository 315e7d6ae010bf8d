//! The route that downloads a player's data.

use std::sync::Arc;

use aide::axum::routing::get_with;
use axum::{Extension, Json, response::Response};
use futures_util::TryStreamExt;
use serde_json::{Map, Value};

use super::Export;
use crate::{
    features::players::AnyAccount,
    platform::http::download,
    platform::{
        error::{Error, Result},
        http::Routes,
    },
};

type Service = Extension<Arc<Export>>;

pub fn routes(export: &Arc<Export>) -> Routes {
    let file = get_with(download_all, |operation| {
        operation.summary("All of the player's data").response::<200, Json<Map<String, Value>>>()
    });
    Routes::new().api_route("/me/export", file).layer(Extension(export.clone()))
}

async fn download_all(
    Extension(export): Service,
    AnyAccount(player): AnyAccount,
) -> Result<Response> {
    let pieces = export.pieces(player).await?;
    let body = axum::body::Body::from_stream(pieces.map_err(Error::into_problem));
    Ok(download("parlor-data.json", "application/json", body))
}
