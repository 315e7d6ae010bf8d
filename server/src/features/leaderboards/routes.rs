//! The route of a leaderboard.

use std::sync::Arc;

use aide::axum::routing::get_with;
use axum::{Extension, Json};
use parlor_shared::protocol::api::Leaderboard;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Choice, Leaderboards, live::Ranks};
use crate::{
    features::read_keys::Reader,
    platform::http::{Answer, MAX_PAGE, Path, Query, Routes, about, page_size},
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
    /// `2030-03-01`, `moves-2030-03-01`, `week-2030-02-25` (a Monday), or a mode. `today` can stand for the date.
    board: String,
}

#[derive(Deserialize, JsonSchema)]
struct Window {
    #[serde(default)]
    offset: u32,
    /// 20 by default.
    #[schemars(range(min = 1, max = MAX_PAGE))]
    limit: Option<u32>,
    /// Ranks only the player and their friends.
    #[serde(default)]
    friends: bool,
}

async fn leaderboard(
    Extension(leaderboards): Service,
    reader: Reader,
    Path(OfLeaderboard { game, board }): Path<OfLeaderboard>,
    Query(window): Query<Window>,
) -> Answer<Leaderboard> {
    let choice = Choice { game: &game, leaderboard: &board, among_friends: window.friends };
    let page = Ranks::From { offset: window.offset.into(), limit: page_size(window.limit)?.into() };
    leaderboards.page(reader.of_the_site()?.as_ref(), choice, page).await.map(Json)
}
