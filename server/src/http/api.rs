//! `/api/v1`: JSON for all that is not live.

use std::sync::Arc;

use axum::{
    Extension, Json, Router,
    extract::{
        Path, Query, State,
        rejection::{JsonRejection, PathRejection, QueryRejection},
    },
    http::{
        HeaderMap, HeaderValue, StatusCode,
        header::{CACHE_CONTROL, SET_COOKIE},
    },
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use parlor_shared::protocol::{
    ErrorCode, Me, RunId,
    api::{
        BotOrder, Dailies, Guest, Leaderboard, MAX_BOTS_PER_REQUEST, Puzzle, Record, Rename,
        RunPage, Solution,
    },
};
use serde::Deserialize;

use super::credentials::{self, Operator};
use crate::{
    app::App,
    error::{Error, Result},
    league::League,
    limits::Address,
    live::Ranks,
    store::Account,
};

const DEFAULT_PAGE: u32 = 20;
const MAX_PAGE: u32 = 100;

type Shared = State<Arc<App>>;
type Body<T> = Result<Json<T>, JsonRejection>;
type Answer<T> = Result<Json<T>>;

pub fn router() -> Router<Arc<App>> {
    let wrong_method = || async {
        let error = Error::denied(ErrorCode::BadRequest, "this route does not take that method");
        (StatusCode::METHOD_NOT_ALLOWED, error)
    };
    Router::new()
        .route("/v1/session", post(open_session))
        .route("/v1/guests", post(add_guest))
        .route("/v1/bots", post(add_bots))
        .route("/v1/me", get(me).patch(rename))
        .route("/v1/me/runs", get(finished_runs))
        .route("/v1/me/games/{game}", get(record))
        .route("/v1/dailies", get(dailies))
        .route("/v1/leaderboards/{game}/{board}", get(leaderboard))
        .route("/v1/solve", post(solve))
        .method_not_allowed_fallback(wrong_method)
        .fallback(|| async { Error::not_found("route") })
        .layer(map_response(forbid_caching))
}

async fn forbid_caching(mut response: Response) -> Response {
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

#[derive(Deserialize)]
struct Paging {
    limit: Option<u32>,
    offset: Option<u32>,
    before: Option<i64>,
}

fn within(what: &str, value: u32, max: u32) -> Result<u32> {
    let out_of_range =
        || Error::denied(ErrorCode::BadRequest, format!("{what} must be from 1 to {max}"));
    (1..=max).contains(&value).then_some(value).ok_or_else(out_of_range)
}

impl Paging {
    fn limit(&self) -> Result<u32> {
        within("limit", self.limit.unwrap_or(DEFAULT_PAGE), MAX_PAGE)
    }
}

/// For browsers: the cookie's player, or a new guest. Scripts never see the token.
async fn open_session(
    State(app): Shared,
    address: Extension<Address>,
    headers: HeaderMap,
) -> Result<Response> {
    let mut known = None;
    if let Some(token) = credentials::token(&app, &headers)? {
        known =
            app.players.with_token(&token).await?.map(|account| Guest { me: account.me(), token });
    }
    let Guest { me, token } = match known {
        Some(guest) => guest,
        None => add_guest(State(app.clone()), address).await?.0,
    };
    Ok(([(SET_COOKIE, credentials::cookie(&app, &headers, token))], Json(me)).into_response())
}

async fn add_guest(State(app): Shared, Extension(address): Extension<Address>) -> Answer<Guest> {
    app.node.limiter.admit_guest(address)?;
    app.players.add_guest().await.map(Json)
}

async fn add_bots(State(app): Shared, _: Operator, order: Body<BotOrder>) -> Answer<Vec<Guest>> {
    app.players
        .add(League::Bots, within("count", order?.count, MAX_BOTS_PER_REQUEST)?)
        .await
        .map(Json)
}

async fn me(player: Account) -> Json<Me> {
    Json(player.me())
}

async fn rename(State(app): Shared, player: Account, wanted: Body<Rename>) -> Answer<Me> {
    app.players.rename(&player, &wanted?.name).await.map(Json)
}

async fn finished_runs(
    State(app): Shared,
    player: Account,
    paging: Result<Query<Paging>, QueryRejection>,
) -> Answer<RunPage> {
    let paging = paging?;
    app.players.finished_runs(&player, paging.before.map(RunId), paging.limit()?).await.map(Json)
}

async fn record(
    State(app): Shared,
    player: Account,
    game: Result<Path<String>, PathRejection>,
) -> Answer<Record> {
    app.players.record(&player, &game?).await.map(Json)
}

async fn dailies(State(app): Shared, player: Account) -> Answer<Dailies> {
    app.leaderboards.dailies(&player).await.map(Json)
}

async fn leaderboard(
    State(app): Shared,
    player: Account,
    path: Result<Path<(String, String)>, PathRejection>,
    paging: Result<Query<Paging>, QueryRejection>,
) -> Answer<Leaderboard> {
    let (Path((game, board)), paging) = (path?, paging?);
    let page =
        Ranks::From { offset: paging.offset.unwrap_or(0).into(), limit: paging.limit()?.into() };
    app.leaderboards.page(&player, &game, &board, page).await.map(Json)
}

async fn solve(State(app): Shared, player: Account, puzzle: Body<Puzzle>) -> Answer<Solution> {
    app.free_play.solve(&player, puzzle?.0).await.map(Json)
}
