//! The route of a run's analysis.

use std::sync::Arc;

use aide::axum::routing::get_with;
use axum::{Extension, Json};
use parlor_shared::protocol::api::Analysis;

use super::Analyses;
use crate::{
    features::players::Account,
    platform::http::{Answer, Link, OfRun, Path, Query, Routes, about},
};

pub fn routes(analyses: &Arc<Analyses>) -> Routes {
    Routes::new()
        .api_route(
            "/runs/{run}/analysis",
            get_with(analysis, about("A finished run, move by move")),
        )
        .layer(Extension(analyses.clone()))
}

async fn analysis(
    Extension(analyses): Extension<Arc<Analyses>>,
    viewer: Account,
    Path(path): Path<OfRun>,
    Query(link): Query<Link>,
) -> Answer<Analysis> {
    analyses.of_run(&viewer, link.code.as_deref(), path.run).await.map(Json)
}
