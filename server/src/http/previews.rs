//! What a chat shows of a link. Whoever fetches it is nobody, and so is never shown a board.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, Query, State},
    http::{HeaderMap, Uri},
    response::Response,
    routing::{MethodRouter, get},
};
use futures_util::future::BoxFuture;
use parlor_shared::protocol::RunId;
use serde::Deserialize;

use super::page::{self, Preview};
use crate::{
    access::Viewer,
    app::App,
    error::{Error, Result},
};

/// Takes the last part of the address, and the watch code in its query.
type Describe = for<'a> fn(&'a App, &'a str, Option<&'a str>) -> BoxFuture<'a, Result<Preview>>;

#[derive(Deserialize)]
struct Link {
    code: Option<String>,
}

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/watch/{code}", previewed(|app, code, _| Box::pin(watch(app, code))))
        .route("/friend/{code}", previewed(|app, code, _| Box::pin(friend(app, code))))
        .route("/race/{code}", previewed(|app, code, _| Box::pin(race(app, code))))
        .route("/replay/{run}", previewed(|app, run, link| Box::pin(replay(app, run, link))))
}

/// A link that leads nowhere, or may not be followed, looks like any other page.
fn previewed(describe: Describe) -> MethodRouter<Arc<App>> {
    get(
        move |app: State<Arc<App>>, name: Result<Path<String>, _>, uri: Uri, request: HeaderMap| async move {
            let link = Query::<Link>::try_from_uri(&uri).ok().and_then(|query| query.0.code);
            let name = name.map(|name| name.0).unwrap_or_default();
            let page: Result<Response> = match describe(&app, &name, link.as_deref()).await {
                Ok(preview) => page::about(&app, &request, &preview).await,
                Err(_) => page::any(app, request).await,
            };
            page
        },
    )
}

async fn titled(app: &App, key: &str, values: &[(&str, &str)]) -> Preview {
    let title = app.assets.message(key, values).await;
    Preview { title, description: app.assets.message("page.description", &[]).await }
}

async fn game_title(app: &App, game: &str) -> String {
    app.assets.message(&format!("{game}.title"), &[]).await
}

async fn watch(app: &App, code: &str) -> Result<Preview> {
    let player = app.players.with_watch_code(code).await?.id;
    let player = app.access.player(Viewer { account: None, link: Some(code) }, player).await?;
    Ok(titled(app, "page.watch", &[("name", &player.name)]).await)
}

async fn friend(app: &App, code: &str) -> Result<Preview> {
    Ok(titled(app, "page.friend", &[("name", &app.friends.owner_of(code).await?.name)]).await)
}

async fn race(app: &App, code: &str) -> Result<Preview> {
    let game = game_title(app, &app.private_races.find(code).await?.game).await;
    Ok(titled(app, "page.race", &[("game", &game)]).await)
}

async fn replay(app: &App, run: &str, link: Option<&str>) -> Result<Preview> {
    let run = RunId(run.parse().map_err(|_| Error::not_found("replay"))?);
    let (player, game, result) = app.history.result(Viewer { account: None, link }, run).await?;
    let game = game_title(app, &game).await;
    let (key, name, figure) = match result.outcome.merit.score {
        Some(score) => ("page.replay_score", "score", score),
        None => ("page.replay_moves", "moves", result.outcome.moves.into()),
    };
    Ok(Preview {
        title: app.assets.message("page.replay", &[("name", &player.name), ("game", &game)]).await,
        description: app.assets.message(key, &[(name, &figure.to_string())]).await,
    })
}
