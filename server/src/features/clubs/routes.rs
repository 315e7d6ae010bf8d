//! Routes under `/clubs`.

use std::sync::Arc;

use aide::axum::routing::{get_with, patch_with, post_with};
use axum::{Extension, Json, response::Response};
use parlor_shared::{
    day::Day,
    protocol::{
        ClubId, ClubPage, ClubRole, Period, PlayerId,
        api::{ClubChange, ClubSummary, Code, HeadToHead, Joining, MemberChange, NewClub},
    },
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    CODE_LENGTH, Clubs, admin_routes, key_routes, page, spreadsheet,
    store::{self, changes::Change, results},
};
use crate::{
    features::{
        barred_words,
        players::Account,
        read_keys::{Reader, Scope},
        staff::forbidden,
    },
    platform::{
        codes,
        error::Result,
        http::{
            Answer, Body, CSV, Done, OfClub, OptionalBody, Path, Query, Routes, about, about_file,
            done,
        },
        spreadsheet::as_download,
    },
};

type Service = Extension<Arc<Clubs>>;

pub fn routes(clubs: &Arc<Clubs>) -> Routes {
    let all = get_with(list, about("The player's clubs, with their day"))
        .post_with(create, about("Make a club"));
    let by_code =
        get_with(look_up, about("Whose code this is")).post_with(join, about("Join, or ask to"));
    let club = get_with(read, about("The club's page"))
        .patch_with(change, about("Change its name, or how people join"))
        .delete_with(close, about("Close it"));
    let member = patch_with(change_member, about("Change a member's role, name or choice"))
        .delete_with(remove, about("Leave, remove a member, decline a request or lift a bar"));
    let sheet = get_with(sheet, about_file("A month's results as CSV", CSV));
    Routes::new()
        .api_route("/clubs", all)
        .api_route("/clubs/codes/{code}", by_code)
        .api_route("/clubs/{club}", club)
        .api_route("/clubs/{club}/code", post_with(replace_code, about("Replace its code")))
        .api_route("/clubs/{club}/members/{player}", member)
        .api_route(
            "/clubs/{club}/members/{player}/record",
            get_with(record, about("The player's record against them")),
        )
        .api_route("/clubs/{club}/results.csv", sheet)
        .merge(admin_routes::routes())
        .merge(key_routes::routes())
        .layer(Extension(clubs.clone()))
}

#[derive(Deserialize, JsonSchema)]
struct OfMember {
    club: ClubId,
    player: PlayerId,
}

#[derive(Deserialize, JsonSchema)]
struct Month {
    /// Any day in it; today by default.
    day: Option<Day>,
}

async fn list(Extension(clubs): Service, player: Account) -> Answer<Vec<ClubSummary>> {
    store::clubs_of(&clubs.node.db, player.id, clubs.node.today()).await.map(Json)
}

async fn create(
    Extension(clubs): Service,
    maker: Account,
    Body(wanted): Body<NewClub>,
) -> Answer<ClubSummary> {
    clubs.create(&maker, wanted).await.map(Json)
}

async fn look_up(
    Extension(clubs): Service,
    player: Account,
    Path(path): Path<Code>,
) -> Answer<ClubSummary> {
    clubs.look_up(Some(&player), &path.code).await.map(Json)
}

async fn join(
    Extension(clubs): Service,
    player: Account,
    Path(path): Path<Code>,
    OptionalBody(joining): OptionalBody<Joining>,
) -> Answer<ClubSummary> {
    clubs.join(&player, &path.code, joining).await.map(Json)
}

/// `None` for one of the club's keys.
async fn role_of(clubs: &Clubs, club: ClubId, reader: Reader) -> Result<Option<ClubRole>> {
    match reader {
        Reader::Player(player) => store::role_in(&clubs.node.db, club, player.id).await.map(Some),
        Reader::Key(scope) if scope == Scope::Club(club) => Ok(None),
        Reader::Key(_) => Err(store::no_club()),
    }
}

async fn read(
    Extension(clubs): Service,
    reader: Reader,
    Path(path): Path<OfClub>,
) -> Answer<ClubPage> {
    let role = role_of(&clubs, path.club, reader).await?;
    let page = page::read(&clubs.node, path.club).await?;
    Ok(Json(match role {
        Some(role) => page::as_seen_by(role, page),
        None => page::as_read_by_a_key(page),
    }))
}

async fn change(
    Extension(clubs): Service,
    host: Account,
    Path(path): Path<OfClub>,
    Body(mut wanted): Body<ClubChange>,
) -> Done {
    if let Some(name) = &mut wanted.name {
        *name = barred_words::allowed_name(&clubs.node.db, name).await?;
    }
    clubs.change(&host, path.club, Change::Settings(wanted)).await.map(done)
}

async fn close(Extension(clubs): Service, owner: Account, Path(path): Path<OfClub>) -> Done {
    clubs.change(&owner, path.club, Change::Close).await.map(done)
}

async fn replace_code(Extension(clubs): Service, host: Account, Path(path): Path<OfClub>) -> Done {
    clubs.change(&host, path.club, Change::Code(codes::generate(CODE_LENGTH))).await.map(done)
}

async fn change_member(
    Extension(clubs): Service,
    caller: Account,
    Path(path): Path<OfMember>,
    Body(mut wanted): Body<MemberChange>,
) -> Done {
    wanted.name = clubs.name_in_club(&caller, wanted.name).await?;
    clubs.change(&caller, path.club, Change::Member(path.player, wanted)).await.map(done)
}

async fn remove(Extension(clubs): Service, caller: Account, Path(path): Path<OfMember>) -> Done {
    clubs.change(&caller, path.club, Change::Remove(path.player)).await.map(done)
}

async fn record(
    Extension(clubs): Service,
    player: Account,
    Path(path): Path<OfMember>,
) -> Answer<Vec<HeadToHead>> {
    let db = &clubs.node.db;
    for member in [player.id, path.player] {
        store::role_in(db, path.club, member).await?;
    }
    results::head_to_head(db, player.id, path.player).await.map(Json)
}

async fn sheet(
    Extension(clubs): Service,
    reader: Reader,
    Path(path): Path<OfClub>,
    Query(month): Query<Month>,
) -> Result<Response> {
    if role_of(&clubs, path.club, reader).await?.is_some_and(|role| role < ClubRole::Host) {
        return Err(forbidden("only a host can download the results"));
    }
    let today = clubs.node.today();
    let first = Period::Month.start(month.day.map_or(today, |day| day.min(today)));
    let name = format!("club-{}-{:04}-{:02}.csv", path.club, first.year(), first.month());
    let sheet = spreadsheet::of_month(&clubs.node, path.club, first).await?;
    Ok(as_download(&name, sheet))
}
