//! Reporting a name, and the routes that `parlor admin` calls.
//!
//! Lists are newest first, and `before` is an id.

use std::sync::Arc;

use aide::axum::routing::{delete_with, get_with, post_with, put_with};
use axum::{Extension, Json};
use parlor_shared::protocol::{
    Player,
    api::{NewName, PlayerRef, PlayerRun, PlayerSummary},
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Moderation;
use crate::{
    features::players::Account,
    platform::http::{
        Answer, Body, Done, OfPlayer, OfRun, Operator, Page, Path, Query, Routes, about, done,
    },
};

type Service = Extension<Arc<Moderation>>;

pub fn routes(moderation: &Arc<Moderation>) -> Routes {
    let ban = put_with(ban, about("Ban a player")).delete_with(unban, about("Lift the ban"));
    let review = put_with(strike, about("Strike a result"))
        .delete_with(clear, about("Let a held or struck result count"));
    Routes::new()
        .api_route("/reports", post_with(report, about("Report a player's name")))
        .api_route("/admin/players", get_with(search, about("Find players by name")))
        .api_route("/admin/players/{player}/name", put_with(rename, about("Rename a player")))
        .api_route("/admin/players/{player}/ban", ban)
        .api_route("/admin/players/{player}/runs", get_with(runs, about("Their finished runs")))
        .api_route("/admin/reports", get_with(reported, about("Players whose names are reported")))
        .api_route("/admin/reports/{player}", delete_with(dismiss, about("Let the name stand")))
        .api_route("/admin/flagged", get_with(flagged, about("Runs that are held as too fast")))
        .api_route("/admin/runs/{run}/review", review)
        .layer(Extension(moderation.clone()))
}

type Paged = Query<Page<i64>>;

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// A part of the name.
    #[serde(default)]
    name: String,
}

fn cursor(page: &Page<i64>) -> i64 {
    page.before.unwrap_or(i64::MAX)
}

async fn search(
    Extension(moderation): Service,
    _: Operator,
    Query(search): Query<Search>,
    Query(page): Paged,
) -> Answer<Vec<PlayerSummary>> {
    moderation.search(&search.name, cursor(&page), page.limit()?).await.map(Json)
}

async fn rename(
    Extension(moderation): Service,
    _: Operator,
    Path(path): Path<OfPlayer>,
    Body(wanted): Body<NewName>,
) -> Answer<Player> {
    moderation.rename(path.player, wanted.name.as_deref()).await.map(Json)
}

async fn ban(Extension(moderation): Service, _: Operator, Path(path): Path<OfPlayer>) -> Done {
    moderation.ban(path.player).await.map(done)
}

async fn unban(Extension(moderation): Service, _: Operator, Path(path): Path<OfPlayer>) -> Done {
    moderation.lift_ban(path.player).await.map(done)
}

async fn runs(
    Extension(moderation): Service,
    _: Operator,
    Path(path): Path<OfPlayer>,
    Query(page): Paged,
) -> Answer<Vec<PlayerRun>> {
    moderation.runs_of(path.player, cursor(&page), page.limit()?).await.map(Json)
}

async fn reported(
    Extension(moderation): Service,
    _: Operator,
    Query(page): Paged,
) -> Answer<Vec<PlayerSummary>> {
    moderation.reported(cursor(&page), page.limit()?).await.map(Json)
}

async fn dismiss(Extension(moderation): Service, _: Operator, Path(path): Path<OfPlayer>) -> Done {
    moderation.dismiss_reports(path.player).await.map(done)
}

async fn flagged(
    Extension(moderation): Service,
    _: Operator,
    Query(page): Paged,
) -> Answer<Vec<PlayerRun>> {
    moderation.flagged(cursor(&page), page.limit()?).await.map(Json)
}

async fn strike(Extension(moderation): Service, _: Operator, Path(path): Path<OfRun>) -> Done {
    moderation.strike(path.run).await.map(done)
}

async fn clear(Extension(moderation): Service, _: Operator, Path(path): Path<OfRun>) -> Done {
    moderation.clear(path.run).await.map(done)
}

async fn report(
    Extension(moderation): Service,
    player: Account,
    Body(other): Body<PlayerRef>,
) -> Done {
    moderation.report(&player, other.player).await.map(done)
}
