//! Routes for friends, blocks, reports and private races.

use aide::axum::routing::{delete_with, get_with, post_with, put_with};
use axum::{Json, extract::State};
use parlor_shared::protocol::{
    Circle, Lobby,
    api::{Acquaintance, Block, Code, RaceOrder, Someone},
};

use crate::{
    features::players::store::Account,
    platform::http::{
        Answer, Body, Done, OfPlayer, OptionalBody, Path, Routes, Shared, about, done,
    },
};

pub fn routes() -> Routes {
    let friends = get_with(circle, about("Friends, requests, blocks and invitations"))
        .post_with(ask, about("Ask a code's player to be friends, or accept if they have asked"));
    let friend = put_with(accept, about("Accept a request"))
        .delete_with(remove, about("End a friendship, or decline or withdraw a request"));
    let block = put_with(block, about("Block a player")).delete_with(unblock, about("Unblock"));
    Routes::new()
        .api_route("/me/friends", friends)
        .api_route("/me/friends/{player}", friend)
        .api_route("/friend-codes/{code}", get_with(look_up, about("Whose friend code this is")))
        .api_route("/me/blocks/{player}", block)
        .api_route("/reports", post_with(report, about("Report a player's name")))
        .api_route("/races", post_with(create_race, about("Make a private race")))
        .api_route("/races/{code}", get_with(lobby, about("A private race as it stands")))
        .api_route("/races/{code}/invitations", post_with(invite, about("Invite a friend")))
        .api_route("/me/invitations/{code}", delete_with(decline, about("Decline an invitation")))
}

async fn circle(State(app): Shared, player: Account) -> Answer<Circle> {
    app.friends.circle(player.id).await.map(Json)
}

async fn ask(
    State(app): Shared,
    player: Account,
    Body(friend): Body<Code>,
) -> Answer<Acquaintance> {
    app.friends.ask(&player, &friend.code).await.map(Json)
}

async fn look_up(
    State(app): Shared,
    player: Account,
    Path(friend): Path<Code>,
) -> Answer<Acquaintance> {
    app.friends.look_up(&player, &friend.code).await.map(Json)
}

async fn accept(State(app): Shared, player: Account, Path(other): Path<OfPlayer>) -> Done {
    app.friends.accept(&player, other.player).await.map(done)
}

async fn remove(State(app): Shared, player: Account, Path(other): Path<OfPlayer>) -> Done {
    app.friends.remove(&player, other.player).await.map(done)
}

async fn block(
    State(app): Shared,
    player: Account,
    Path(other): Path<OfPlayer>,
    OptionalBody(block): OptionalBody<Block>,
) -> Done {
    app.friends.block(&player, other.player, block.name.as_deref()).await.map(done)
}

async fn unblock(State(app): Shared, player: Account, Path(other): Path<OfPlayer>) -> Done {
    app.friends.unblock(&player, other.player).await.map(done)
}

async fn report(State(app): Shared, player: Account, Body(other): Body<Someone>) -> Done {
    app.moderation.report(&player, other.player).await.map(done)
}

async fn create_race(
    State(app): Shared,
    host: Account,
    Body(order): Body<RaceOrder>,
) -> Answer<Lobby> {
    app.private_races.create(&host, &order).await.map(Json)
}

async fn lobby(State(app): Shared, player: Account, Path(race): Path<Code>) -> Answer<Lobby> {
    app.private_races.lobby(&player, &race.code).await.map(Json)
}

async fn invite(
    State(app): Shared,
    player: Account,
    Path(race): Path<Code>,
    Body(friend): Body<Someone>,
) -> Done {
    app.private_races.invite(&player, &race.code, friend.player).await.map(done)
}

async fn decline(State(app): Shared, player: Account, Path(race): Path<Code>) -> Done {
    app.private_races.drop_invitations(&player, &race.code).await.map(done)
}
