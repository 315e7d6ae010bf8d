//! Routes for profiles, past runs and their replays.

use aide::axum::routing::get_with;
use axum::{Json, extract::State, response::Response};
use parlor_shared::{
    day::Day,
    protocol::{
        RunId,
        api::{Archive, Profile, RunPage},
    },
    replay::{Replay, file},
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    features::{access::Viewer, players::store::Account},
    platform::{
        error::Result,
        http::{Answer, OfPlayer, OfRun, Page, Path, Query, Routes, Shared, about, download},
    },
};

pub fn routes() -> Routes {
    let file = get_with(replay_file, |operation| {
        operation.summary("A replay as a file for `parlor replay`").response::<200, String>()
    });
    Routes::new()
        .api_route("/me/runs", get_with(own_runs, about("The player's finished runs")))
        .api_route("/players/{player}", get_with(profile, about("One's own profile or a friend's")))
        .api_route("/players/{player}/runs", get_with(runs, about("Their finished runs")))
        .api_route("/archive", get_with(archive, about("Past days, and what was played of them")))
        .api_route("/runs/{run}", get_with(replay, about("A finished run's replay")))
        .api_route("/runs/{run}/file", file)
}

#[derive(Deserialize, JsonSchema)]
struct Link {
    /// The watch code of the run's player, for a viewer who is not their friend.
    code: Option<String>,
}

async fn own_runs(app: Shared, player: Account, page: Query<Page<RunId>>) -> Answer<RunPage> {
    let path = Path(OfPlayer { player: player.id });
    runs(app, player, path, page).await
}

async fn runs(
    State(app): Shared,
    viewer: Account,
    Path(path): Path<OfPlayer>,
    Query(page): Query<Page<RunId>>,
) -> Answer<RunPage> {
    app.history.finished_runs(&viewer, path.player, page.before, page.limit()?).await.map(Json)
}

async fn profile(
    State(app): Shared,
    viewer: Account,
    Path(path): Path<OfPlayer>,
) -> Answer<Profile> {
    app.history.profile(&viewer, path.player).await.map(Json)
}

async fn archive(
    State(app): Shared,
    player: Account,
    Query(page): Query<Page<Day>>,
) -> Answer<Archive> {
    app.history.archive(&player, page.before, page.limit()?).await.map(Json)
}

async fn replay(
    State(app): Shared,
    viewer: Account,
    Path(path): Path<OfRun>,
    Query(link): Query<Link>,
) -> Answer<Replay> {
    let viewer = Viewer { account: Some(&viewer), link: link.code.as_deref() };
    app.history.replay(viewer, path.run).await.map(Json)
}

async fn replay_file(
    app: Shared,
    viewer: Account,
    path: Path<OfRun>,
    link: Query<Link>,
) -> Result<Response> {
    let Json(replay) = replay(app, viewer, path, link).await?;
    let name = format!("parlor-{}-{}.jsonl", replay.run.game, replay.run.id);
    Ok(download(&name, "text/plain; charset=utf-8", file::write(&replay)))
}
