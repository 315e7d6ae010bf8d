//! The operator's routes, which `parlor admin` calls. Lists are newest first, and `before` is an id.

use aide::axum::routing::{delete_with, get_with, put_with};
use axum::{Json, extract::State};
use parlor_shared::protocol::{
    Player,
    api::{Case, Dossier, NewName},
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    app::Health,
    platform::http::{
        Answer, Body, Done, OfPlayer, OfRun, Operator, Page, Path, Query, Routes, Shared, about,
        done,
    },
};

type Paged = Query<Page<i64>>;

pub fn routes() -> Routes {
    let ban = put_with(ban, about("Ban a player")).delete_with(unban, about("Lift the ban"));
    let review = put_with(strike, about("Strike a result"))
        .delete_with(clear, about("Let a held or struck result count"));
    Routes::new()
        .api_route("/admin/status", get_with(status, about("How the node is doing")))
        .api_route("/admin/players", get_with(search, about("Find players by name")))
        .api_route("/admin/players/{player}/name", put_with(rename, about("Rename a player")))
        .api_route("/admin/players/{player}/ban", ban)
        .api_route("/admin/players/{player}/runs", get_with(runs, about("Their finished runs")))
        .api_route("/admin/reports", get_with(reported, about("Players whose names are reported")))
        .api_route("/admin/reports/{player}", delete_with(dismiss, about("Let the name stand")))
        .api_route("/admin/flagged", get_with(flagged, about("Runs that are held as too fast")))
        .api_route("/admin/runs/{run}/review", review)
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// A part of the name.
    #[serde(default)]
    name: String,
}

fn cursor(page: &Page<i64>) -> i64 {
    page.before.unwrap_or(i64::MAX)
}

async fn status(State(app): Shared, _: Operator) -> Json<Health> {
    Json(Health::of(&app).await)
}

async fn search(
    State(app): Shared,
    _: Operator,
    Query(search): Query<Search>,
    Query(page): Paged,
) -> Answer<Vec<Dossier>> {
    app.moderation.search(&search.name, cursor(&page), page.limit()?).await.map(Json)
}

async fn rename(
    State(app): Shared,
    _: Operator,
    Path(path): Path<OfPlayer>,
    Body(wanted): Body<NewName>,
) -> Answer<Player> {
    let renamed = app.players.rename(path.player, wanted.name.as_deref()).await?;
    Ok(Json(Player { id: renamed.id, name: renamed.name }))
}

async fn ban(State(app): Shared, _: Operator, Path(path): Path<OfPlayer>) -> Done {
    app.players.ban(path.player).await.map(done)
}

async fn unban(State(app): Shared, _: Operator, Path(path): Path<OfPlayer>) -> Done {
    app.players.lift_ban(path.player).await.map(done)
}

async fn runs(
    State(app): Shared,
    _: Operator,
    Path(path): Path<OfPlayer>,
    Query(page): Paged,
) -> Answer<Vec<Case>> {
    app.moderation.runs_of(path.player, cursor(&page), page.limit()?).await.map(Json)
}

async fn reported(State(app): Shared, _: Operator, Query(page): Paged) -> Answer<Vec<Dossier>> {
    app.moderation.reported(cursor(&page), page.limit()?).await.map(Json)
}

async fn dismiss(State(app): Shared, _: Operator, Path(path): Path<OfPlayer>) -> Done {
    app.moderation.dismiss_reports(path.player).await.map(done)
}

async fn flagged(State(app): Shared, _: Operator, Query(page): Paged) -> Answer<Vec<Case>> {
    app.moderation.flagged(cursor(&page), page.limit()?).await.map(Json)
}

async fn strike(State(app): Shared, _: Operator, Path(path): Path<OfRun>) -> Done {
    app.moderation.strike(path.run).await.map(done)
}

async fn clear(State(app): Shared, _: Operator, Path(path): Path<OfRun>) -> Done {
    app.moderation.clear(path.run).await.map(done)
}
