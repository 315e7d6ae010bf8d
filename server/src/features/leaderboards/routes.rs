//! The route of a leaderboard.

use std::sync::Arc;

use aide::axum::routing::get_with;
use axum::{Extension, Json};
use parlor_shared::protocol::api::Leaderboard;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Choice, Leaderboards, live::Ranks};
use crate::{
    features::players::Account,
    platform::http::{Answer, Path, Query, Routes, about, page_size},
};

type Service = Extension<Arc<Leaderboards>>;

pub fn routes(leaderboards: &Arc<Leaderboards>) -> Routes {
    let page = get_with(leaderboard, about("A page of a leaderboard, and one's neighbours"));
    Routes::new()
        .api_route("/leaderboards/{game}/{board}", page)
        .layer(Extension(leaderboards.clone()))
}

#[derive(Deserialize, JsonSchema)]
struct OfLeaderboard {
    game: String,
    /// `2030-03-01`, `moves-2030-03-01`, `week-2030-02-25`, or a mode.
    board: String,
}

#[derive(Deserialize, JsonSchema)]
struct Window {
    #[serde(default)]
    offset: u32,
    /// From 1 to 100; 20 by default.
    limit: Option<u32>,
    /// Ranks only the player and their friends.
    #[serde(default)]
    friends: bool,
}

async fn leaderboard(
    Extension(leaderboards): Service,
    player: Account,
    Path(OfLeaderboard { game, board }): Path<OfLeaderboard>,
    Query(window): Query<Window>,
) -> Answer<Leaderboard> {
    let choice = Choice { game: &game, leaderboard: &board, among_friends: window.friends };
    let page = Ranks::From { offset: window.offset.into(), limit: page_size(window.limit)?.into() };
    leaderboards.page(&player, choice, page).await.map(Json)
}
