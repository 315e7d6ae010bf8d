//! Reporting a name or a result, and the routes of moderators.
//!
//! Lists are newest first, and `before` is an id.

use std::sync::Arc;

use aide::axum::routing::{delete_with, get_with, post_with, put_with};
use axum::{Extension, Json};
use parlor_shared::protocol::{
    Player, PlayerId, RunId,
    api::{NewName, PlayerRun, PlayerSummary, Queue, Report, RunDetails},
};
use parlor_shared::replay::RunCase;

use super::{
    Moderation,
    names::Search,
    store::{
        names::{self, NameChange},
        results,
    },
};
use crate::{
    features::{players::Account, staff::Moderator},
    platform::http::{Answer, Body, Done, OfPlayer, OfRun, Page, Path, Query, Routes, about, done},
};

type Service = Extension<Arc<Moderation>>;
type Paged = Query<Page<i64>>;

pub fn routes(moderation: &Arc<Moderation>) -> Routes {
    let name = put_with(replace_name, about("Replace a player's name, and lock it"))
        .delete_with(restore_name, about("Put the replaced name back"));
    let ban = put_with(ban, about("Ban a player")).delete_with(unban, about("Lift the ban"));
    let review = put_with(strike, about("Strike a result"))
        .delete_with(clear, about("Let a held or struck result count"));
    Routes::new()
        .api_route("/reports", post_with(report, about("Report a player's name or result")))
        .api_route("/admin/queue", get_with(queue, about("How much waits for a moderator")))
        .api_route("/admin/players", get_with(search, about("Find players by name")))
        .api_route("/admin/players/{player}", get_with(player, about("One player")))
        .api_route("/admin/players/{player}/name", name)
        .api_route("/admin/players/{player}/name-lock", delete_with(unlock, about("Unlock it")))
        .api_route("/admin/players/{player}/ban", ban)
        .api_route("/admin/players/{player}/runs", get_with(runs, about("Their finished runs")))
        .api_route(
            "/admin/players/{player}/details",
            get_with(all_details, about("What became of each of their runs, also the open ones")),
        )
        .api_route("/admin/runs/{run}/details", get_with(details, about("What became of a run")))
        .api_route("/admin/reports", get_with(reported, about("Players whose names are reported")))
        .api_route("/admin/reports/{player}", delete_with(keep_name, about("Let the name stand")))
        .api_route("/admin/flagged", get_with(flagged, about("Runs that are held as too fast")))
        .api_route("/admin/reported-runs", get_with(reported_runs, about("Reported results")))
        .api_route("/admin/reported-runs/{run}", delete_with(keep_result, about("Let it stand")))
        .api_route("/admin/runs/{run}", get_with(case, about("A run's pace and replay")))
        .api_route("/admin/runs/{run}/review", review)
        .layer(Extension(moderation.clone()))
}

fn cursor(page: &Page<i64>) -> i64 {
    page.before.unwrap_or(i64::MAX)
}

async fn report(Extension(moderation): Service, by: Account, Body(report): Body<Report>) -> Done {
    moderation.report(&by, report).await.map(done)
}

async fn queue(Extension(moderation): Service, _: Moderator) -> Answer<Queue> {
    super::store::queue(&moderation.node.db).await.map(Json)
}

async fn search(
    Extension(moderation): Service,
    _: Moderator,
    Query(search): Query<Search>,
    Query(page): Paged,
) -> Answer<Vec<PlayerSummary>> {
    moderation.search(&search, PlayerId(cursor(&page)), page.limit()?).await.map(Json)
}

async fn player(
    Extension(moderation): Service,
    _: Moderator,
    Path(path): Path<OfPlayer>,
) -> Answer<PlayerSummary> {
    names::summary(&moderation.node.db, path.player).await.map(Json)
}

async fn replace_name(
    Extension(moderation): Service,
    by: Moderator,
    Path(path): Path<OfPlayer>,
    Body(wanted): Body<NewName>,
) -> Answer<Player> {
    moderation.replace_name(&by, path.player, wanted.name.as_deref()).await.map(Json)
}

async fn restore_name(
    Extension(moderation): Service,
    by: Moderator,
    Path(path): Path<OfPlayer>,
) -> Answer<Player> {
    moderation.change_name(&by, path.player, NameChange::Restore).await.map(Json)
}

async fn unlock(Extension(moderation): Service, by: Moderator, Path(path): Path<OfPlayer>) -> Done {
    moderation.change_name(&by, path.player, NameChange::Unlock).await.map(drop).map(done)
}

async fn ban(Extension(moderation): Service, by: Moderator, Path(path): Path<OfPlayer>) -> Done {
    moderation.ban(&by, path.player).await.map(done)
}

async fn unban(Extension(moderation): Service, by: Moderator, Path(path): Path<OfPlayer>) -> Done {
    moderation.lift_ban(&by, path.player).await.map(done)
}

async fn runs(
    Extension(moderation): Service,
    _: Moderator,
    Path(path): Path<OfPlayer>,
    Query(page): Paged,
) -> Answer<Vec<PlayerRun>> {
    moderation.runs_of(path.player, RunId(cursor(&page)), page.limit()?).await.map(Json)
}

async fn all_details(
    Extension(moderation): Service,
    _: Moderator,
    Path(path): Path<OfPlayer>,
    Query(page): Paged,
) -> Answer<Vec<RunDetails>> {
    moderation.details_of_player(path.player, RunId(cursor(&page)), page.limit()?).await.map(Json)
}

async fn details(
    Extension(moderation): Service,
    _: Moderator,
    Path(path): Path<OfRun>,
) -> Answer<RunDetails> {
    moderation.details_of_run(path.run).await.map(Json)
}

async fn reported(
    Extension(moderation): Service,
    _: Moderator,
    Query(page): Paged,
) -> Answer<Vec<PlayerSummary>> {
    let before = PlayerId(cursor(&page));
    names::reported_players(&moderation.node.db, before, page.limit()?).await.map(Json)
}

async fn keep_name(
    Extension(moderation): Service,
    by: Moderator,
    Path(path): Path<OfPlayer>,
) -> Done {
    moderation.keep_name(&by, path.player).await.map(done)
}

async fn flagged(
    Extension(moderation): Service,
    _: Moderator,
    Query(page): Paged,
) -> Answer<Vec<PlayerRun>> {
    results::held_runs(&moderation.node.db, RunId(cursor(&page)), page.limit()?).await.map(Json)
}

async fn reported_runs(
    Extension(moderation): Service,
    _: Moderator,
    Query(page): Paged,
) -> Answer<Vec<PlayerRun>> {
    results::reported_runs(&moderation.node.db, RunId(cursor(&page)), page.limit()?).await.map(Json)
}

async fn keep_result(
    Extension(moderation): Service,
    by: Moderator,
    Path(path): Path<OfRun>,
) -> Done {
    moderation.keep_result(&by, path.run).await.map(done)
}

async fn case(
    Extension(moderation): Service,
    by: Moderator,
    Path(path): Path<OfRun>,
) -> Answer<RunCase> {
    moderation.case(&by, path.run).await.map(Json)
}

async fn strike(Extension(moderation): Service, by: Moderator, Path(path): Path<OfRun>) -> Done {
    moderation.strike(&by, path.run).await.map(done)
}

async fn clear(Extension(moderation): Service, by: Moderator, Path(path): Path<OfRun>) -> Done {
    moderation.clear(&by, path.run).await.map(done)
}
