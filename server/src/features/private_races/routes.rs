//! Routes for private races and invitations to them.

use std::sync::Arc;

use aide::axum::routing::{delete_with, get_with, post_with};
use axum::{Extension, Json};
use parlor_shared::protocol::{
    Lobby,
    api::{Code, PlayerRef, RaceRequest},
};

use super::PrivateRaces;
use crate::{
    features::players::Account,
    platform::http::{Answer, Body, Done, Path, Routes, about, done},
};

type Service = Extension<Arc<PrivateRaces>>;

pub fn routes(private_races: &Arc<PrivateRaces>) -> Routes {
    Routes::new()
        .api_route("/races", post_with(create_race, about("Make a private race")))
        .api_route("/races/{code}", get_with(lobby, about("A private race as it stands")))
        .api_route("/races/{code}/invitations", post_with(invite, about("Invite a friend")))
        .api_route("/me/invitations/{code}", delete_with(decline, about("Decline an invitation")))
        .layer(Extension(private_races.clone()))
}

async fn create_race(
    Extension(private_races): Service,
    host: Account,
    Body(order): Body<RaceRequest>,
) -> Answer<Lobby> {
    private_races.create(&host, &order).await.map(Json)
}

async fn lobby(
    Extension(private_races): Service,
    player: Account,
    Path(race): Path<Code>,
) -> Answer<Lobby> {
    private_races.lobby(&player, &race.code).await.map(Json)
}

async fn invite(
    Extension(private_races): Service,
    player: Account,
    Path(race): Path<Code>,
    Body(friend): Body<PlayerRef>,
) -> Done {
    private_races.invite(&player, &race.code, friend.player).await.map(done)
}

async fn decline(
    Extension(private_races): Service,
    player: Account,
    Path(race): Path<Code>,
) -> Done {
    private_races.drop_invitations(&player, &race.code).await.map(done)
}
