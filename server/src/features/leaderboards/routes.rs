//! Routes for dailies, leaderboards and the solver.

use aide::axum::routing::{get_with, post_with};
use axum::{Json, extract::State};
use parlor_shared::protocol::api::{Dailies, Leaderboard, Puzzle, Record, Solution};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Choice, live::Ranks};
use crate::{
    features::players::store::Account,
    platform::http::{Answer, Body, Path, Query, Routes, Shared, about, page_size},
};

pub fn routes() -> Routes {
    let leaderboard = get_with(leaderboard, about("A page of a leaderboard, and one's neighbours"));
    Routes::new()
        .api_route("/dailies", get_with(dailies, about("Today's attempts, ranks and streak")))
        .api_route("/me/games/{game}", get_with(record, about("Coins, bests and open runs")))
        .api_route("/leaderboards/{game}/{board}", leaderboard)
        .api_route("/solve", post_with(solve, about("Solve a board of the player's own")))
}

#[derive(Deserialize, JsonSchema)]
struct OfGame {
    game: String,
}

#[derive(Deserialize, JsonSchema)]
struct OfBoard {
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

async fn dailies(State(app): Shared, player: Account) -> Answer<Dailies> {
    app.leaderboards.dailies(&player).await.map(Json)
}

async fn record(State(app): Shared, player: Account, Path(path): Path<OfGame>) -> Answer<Record> {
    app.history.record(&player, &path.game).await.map(Json)
}

async fn leaderboard(
    State(app): Shared,
    player: Account,
    Path(OfBoard { game, board }): Path<OfBoard>,
    Query(window): Query<Window>,
) -> Answer<Leaderboard> {
    let choice = Choice { game: &game, board: &board, among_friends: window.friends };
    let page = Ranks::From { offset: window.offset.into(), limit: page_size(window.limit)?.into() };
    app.leaderboards.page(&player, choice, page).await.map(Json)
}

async fn solve(
    State(app): Shared,
    player: Account,
    Body(puzzle): Body<Puzzle>,
) -> Answer<Solution> {
    app.free_play.solve(&player, puzzle).await.map(Json)
}
