//! Routes for making and reading a challenge's link.

use std::sync::Arc;

use aide::axum::routing::get_with;
use axum::{Extension, Json};
use parlor_shared::protocol::api::{Challenge, Code};

use super::Challenges;
use crate::{
    features::players::Account,
    platform::http::{Answer, OfRun, Path, Routes, about},
};

type Service = Extension<Arc<Challenges>>;

pub fn routes(challenges: &Arc<Challenges>) -> Routes {
    Routes::new()
        .api_route(
            "/runs/{run}/challenge",
            get_with(code, about("The code that dares others to beat the player's result")),
        )
        .api_route("/challenges/{code}", get_with(describe, about("The result that a code names")))
        .layer(Extension(challenges.clone()))
}

async fn code(
    Extension(challenges): Service,
    player: Account,
    Path(path): Path<OfRun>,
) -> Answer<Code> {
    Ok(Json(Code { code: challenges.code(&player, path.run).await? }))
}

async fn describe(
    Extension(challenges): Service,
    viewer: Account,
    Path(path): Path<Code>,
) -> Answer<Challenge> {
    challenges.describe(Some(&viewer), &path.code).await.map(Json)
}
