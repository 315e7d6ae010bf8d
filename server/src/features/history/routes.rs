//! Routes for past runs and their replays.

use std::sync::Arc;

use aide::axum::routing::get_with;
use axum::{Extension, Json, response::Response};
use parlor_shared::{
    day::Day,
    protocol::{
        RunId,
        api::{Archive, Record, RunPage},
    },
    replay::{Replay, file},
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::History;
use crate::{
    features::{access::Viewer, players::Account},
    platform::{
        error::Result,
        http::{
            Answer, Link, OfPlayer, OfRun, Page, Path, Query, Routes, TEXT, about, about_file,
            download,
        },
    },
};

type Service = Extension<Arc<History>>;

pub fn routes(history: &Arc<History>) -> Routes {
    let file = get_with(replay_file, about_file("A replay as a file for `parlor replay`", TEXT));
    Routes::new()
        .api_route("/me/runs", get_with(own_runs, about("The player's finished runs")))
        .api_route("/me/games/{game}", get_with(record, about("Coins, bests and open runs")))
        .api_route("/players/{player}/runs", get_with(runs, about("Their finished runs")))
        .api_route("/archive", get_with(archive, about("Past days, and what was played of them")))
        .api_route("/runs/{run}", get_with(replay, about("A finished run's replay")))
        .api_route("/runs/{run}/file", file)
        .layer(Extension(history.clone()))
}

async fn own_runs(history: Service, player: Account, page: Query<Page<RunId>>) -> Answer<RunPage> {
    let path = Path(OfPlayer { player: player.id });
    runs(history, player, path, page).await
}

async fn runs(
    Extension(history): Service,
    viewer: Account,
    Path(path): Path<OfPlayer>,
    Query(page): Query<Page<RunId>>,
) -> Answer<RunPage> {
    history.finished_runs(&viewer, path.player, page.before, page.limit()?).await.map(Json)
}

async fn archive(
    Extension(history): Service,
    player: Account,
    Query(page): Query<Page<Day>>,
) -> Answer<Archive> {
    history.archive(&player, page.before, page.limit()?).await.map(Json)
}

async fn replay(
    Extension(history): Service,
    viewer: Account,
    Path(path): Path<OfRun>,
    Query(link): Query<Link>,
) -> Answer<Replay> {
    let viewer = Viewer { account: Some(&viewer), link: link.code.as_deref() };
    history.replay(viewer, path.run).await.map(Json)
}

async fn replay_file(
    history: Service,
    viewer: Account,
    path: Path<OfRun>,
    link: Query<Link>,
) -> Result<Response> {
    let Json(replay) = replay(history, viewer, path, link).await?;
    let name = format!("parlor-{}-{}.jsonl", replay.run.game, replay.run.id);
    Ok(download(&name, TEXT, file::write(&replay)))
}

#[derive(Deserialize, JsonSchema)]
struct OfGame {
    game: String,
}

async fn record(
    Extension(history): Service,
    player: Account,
    Path(path): Path<OfGame>,
) -> Answer<Record> {
    history.record(&player, &path.game).await.map(Json)
}
