//! The route of the solver.

use std::sync::Arc;

use aide::axum::routing::post_with;
use axum::{Extension, Json};
use parlor_shared::protocol::api::{Puzzle, Solution};

use super::FreePlay;
use crate::{
    features::players::Account,
    platform::http::{Answer, Body, Routes, about},
};

type Service = Extension<Arc<FreePlay>>;

pub fn routes(free_play: &Arc<FreePlay>) -> Routes {
    Routes::new()
        .api_route("/solve", post_with(solve, about("Solve a board of the player's own")))
        .layer(Extension(free_play.clone()))
}

async fn solve(
    Extension(free_play): Service,
    player: Account,
    Body(puzzle): Body<Puzzle>,
) -> Answer<Solution> {
    free_play.solve(&player, puzzle).await.map(Json)
}
