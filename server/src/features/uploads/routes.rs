//! The route by which a device hands in a run.

use std::sync::Arc;

use aide::axum::routing::post_with;
use axum::{Extension, Json, extract::DefaultBodyLimit};
use parlor_shared::{protocol::api::FinishedRun, upload::Upload};

use super::Uploads;
use crate::{
    features::players::Account,
    platform::http::{Answer, Body, MAX_UPLOAD_BYTES, Routes, about},
};

pub fn routes(uploads: &Arc<Uploads>) -> Routes {
    Routes::new()
        .api_route("/me/runs", post_with(upload, about("Hand in a run that was played offline")))
        .layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
        .layer(Extension(uploads.clone()))
}

async fn upload(
    Extension(uploads): Extension<Arc<Uploads>>,
    player: Account,
    Body(upload): Body<Upload>,
) -> Answer<FinishedRun> {
    uploads.take(&player, upload).await.map(Json)
}
