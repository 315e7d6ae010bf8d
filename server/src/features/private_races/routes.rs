//! Routes under `/races`, and for invitations to races.

use std::sync::Arc;

use aide::axum::routing::{delete_with, get_with, patch_with, post_with};
use axum::{Extension, Json, response::Response};
use parlor_shared::protocol::{
    Lobby, PlayerId, RaceSummary,
    api::{
        Code, Entering, EntrantChange, EntrantRow, PlayerRef, RaceChange, RaceRequest, RaceResults,
        RoundPlan, RoundResults,
    },
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    PrivateRaces, results,
    store::{self, entrants},
};
use crate::{
    features::players::Account,
    platform::{
        error::Result,
        http::{Answer, Body, CSV, Done, Path, Routes, about, about_file, done},
        spreadsheet,
    },
};

type Service = Extension<Arc<PrivateRaces>>;

#[derive(Deserialize, JsonSchema)]
struct OfRound {
    code: String,
    round: u32,
}

#[derive(Deserialize, JsonSchema)]
struct OfEntrant {
    code: String,
    player: PlayerId,
}

pub fn routes(races: &Arc<PrivateRaces>) -> Routes {
    let race = get_with(lobby, about("A private race as it stands"))
        .patch_with(change, about("Change its doors, its pacing or what its big screen shows"));
    let all_entrants = get_with(list_entrants, about("All its entrants, for a host"))
        .post_with(enter, about("Enter under a name, or change it"));
    let entrant = patch_with(change_entrant, about("Rename or remove an entrant"));
    let round = get_with(round_results, about("A round's results, once it is scored"))
        .put_with(replan, about("Change a round that has not been called"));
    let sheet = get_with(sheet, about_file("Every round's results as CSV", CSV));
    Routes::new()
        .api_route("/races", post_with(create, about("Make a private race")))
        .api_route("/races/{code}", race)
        .api_route(
            "/races/{code}/end",
            post_with(end_race, about("End it after the present round")),
        )
        .api_route("/races/{code}/entrants", all_entrants)
        .api_route("/races/{code}/entrants/{player}", entrant)
        .api_route("/races/{code}/invitations", post_with(invite, about("Invite a friend")))
        .api_route(
            "/races/{code}/results",
            get_with(race_results, about("Its whole table, and its rounds")),
        )
        .api_route("/races/{code}/results.csv", sheet)
        .api_route("/races/{code}/rounds/{round}", round)
        .api_route(
            "/races/{code}/rounds/{round}/end",
            post_with(end_round, about("End a round now")),
        )
        .api_route("/me/races", get_with(own_races, about("The player's latest tournaments")))
        .api_route("/me/invitations/{code}", delete_with(decline, about("Decline an invitation")))
        .layer(Extension(races.clone()))
}

async fn create(
    Extension(races): Service,
    host: Account,
    Body(wanted): Body<RaceRequest>,
) -> Answer<Lobby> {
    races.create(&host, wanted).await.map(Json)
}

async fn own_races(Extension(races): Service, player: Account) -> Answer<Vec<RaceSummary>> {
    store::of_player(&races.node.db, player.id, races.node.clock.now()).await.map(Json)
}

async fn lobby(
    Extension(races): Service,
    player: Account,
    Path(race): Path<Code>,
) -> Answer<Lobby> {
    races.lobby(&player, &race.code).await.map(Json)
}

async fn change(
    Extension(races): Service,
    host: Account,
    Path(race): Path<Code>,
    Body(change): Body<RaceChange>,
) -> Done {
    races.change(&host, &race.code, &change).await.map(done)
}

async fn end_race(Extension(races): Service, host: Account, Path(race): Path<Code>) -> Done {
    races.end_race(&host, &race.code).await.map(done)
}

async fn list_entrants(
    Extension(races): Service,
    host: Account,
    Path(race): Path<Code>,
) -> Answer<Vec<EntrantRow>> {
    races.entrants(&host, &race.code).await.map(Json)
}

async fn enter(
    Extension(races): Service,
    player: Account,
    Path(race): Path<Code>,
    Body(entering): Body<Entering>,
) -> Done {
    races.enter_as(&player, &race.code, &entering.name).await.map(done)
}

async fn change_entrant(
    Extension(races): Service,
    host: Account,
    Path(path): Path<OfEntrant>,
    Body(change): Body<EntrantChange>,
) -> Done {
    races.change_entrant(&host, (&path.code, path.player), change).await.map(done)
}

async fn race_results(
    Extension(races): Service,
    player: Account,
    Path(race): Path<Code>,
) -> Answer<RaceResults> {
    let (race, _) = races.open_to(&player, &race.code).await?;
    results::of_race(&races.node, race).await.map(Json)
}

async fn sheet(
    Extension(races): Service,
    player: Account,
    Path(race): Path<Code>,
) -> Result<Response> {
    let (race, _) = races.open_to(&player, &race.code).await?;
    let name = format!("race-{}.csv", race.code);
    Ok(spreadsheet::as_download(&name, results::sheet(&races.node, race).await?))
}

async fn round_results(
    Extension(races): Service,
    player: Account,
    Path(path): Path<OfRound>,
) -> Answer<RoundResults> {
    let (race, _) = races.open_to(&player, &path.code).await?;
    let entries = entrants::entries(&races.node.db, &race.code).await?;
    let results = results::of_round(&races.node, &race, &entries, path.round).await?;
    Ok(Json(RoundResults { results }))
}

async fn replan(
    Extension(races): Service,
    host: Account,
    Path(path): Path<OfRound>,
    Body(plan): Body<RoundPlan>,
) -> Done {
    races.replan(&host, &path.code, path.round, plan).await.map(done)
}

async fn end_round(Extension(races): Service, host: Account, Path(path): Path<OfRound>) -> Done {
    races.end_round(&host, &path.code, path.round).await.map(done)
}

async fn invite(
    Extension(races): Service,
    player: Account,
    Path(race): Path<Code>,
    Body(friend): Body<PlayerRef>,
) -> Done {
    races.invite(&player, &race.code, friend.player).await.map(done)
}

async fn decline(Extension(races): Service, player: Account, Path(race): Path<Code>) -> Done {
    races.drop_invitations(&player, &race.code).await.map(done)
}
