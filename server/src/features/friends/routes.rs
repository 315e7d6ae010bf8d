//! Routes for friends and blocks.

use std::sync::Arc;

use aide::axum::routing::{get_with, put_with};
use axum::{Extension, Json};
use parlor_shared::protocol::{
    FriendList,
    api::{Block, Code, FriendCodeOwner},
};

use super::Friends;
use crate::{
    features::players::Account,
    platform::http::{Answer, Body, Done, OfPlayer, OptionalBody, Path, Routes, about, done},
};

type Service = Extension<Arc<Friends>>;

pub fn routes(friends: &Arc<Friends>) -> Routes {
    let list = get_with(friend_list, about("Friends, requests, blocks and invitations"))
        .post_with(ask, about("Ask a code's player to be friends, or accept if they have asked"));
    let friend = put_with(accept, about("Accept a request"))
        .delete_with(remove, about("End a friendship, or decline or withdraw a request"));
    let block = put_with(block, about("Block a player")).delete_with(unblock, about("Unblock"));
    Routes::new()
        .api_route("/me/friends", list)
        .api_route("/me/friends/{player}", friend)
        .api_route("/friend-codes/{code}", get_with(look_up, about("Whose friend code this is")))
        .api_route(
            "/me/friend-requests/{player}",
            put_with(ask_by_id, about("Ask someone who was met to be friends")),
        )
        .api_route("/me/blocks/{player}", block)
        .layer(Extension(friends.clone()))
}

async fn friend_list(Extension(friends): Service, player: Account) -> Answer<FriendList> {
    friends.friend_list(player.id).await.map(Json)
}

async fn ask(
    Extension(friends): Service,
    player: Account,
    Body(friend): Body<Code>,
) -> Answer<FriendCodeOwner> {
    friends.ask(&player, &friend.code).await.map(Json)
}

async fn look_up(
    Extension(friends): Service,
    player: Account,
    Path(friend): Path<Code>,
) -> Answer<FriendCodeOwner> {
    friends.look_up(&player, &friend.code).await.map(Json)
}

async fn accept(Extension(friends): Service, player: Account, Path(other): Path<OfPlayer>) -> Done {
    friends.accept(&player, other.player).await.map(done)
}

async fn remove(Extension(friends): Service, player: Account, Path(other): Path<OfPlayer>) -> Done {
    friends.remove(&player, other.player).await.map(done)
}

async fn block(
    Extension(friends): Service,
    player: Account,
    Path(other): Path<OfPlayer>,
    OptionalBody(block): OptionalBody<Block>,
) -> Done {
    friends.block(&player, other.player, block.name.as_deref()).await.map(done)
}

async fn unblock(
    Extension(friends): Service,
    player: Account,
    Path(other): Path<OfPlayer>,
) -> Done {
    friends.unblock(&player, other.player).await.map(done)
}

async fn ask_by_id(
    Extension(friends): Service,
    player: Account,
    Path(path): Path<OfPlayer>,
) -> Done {
    friends.ask_by_id(&player, path.player).await.map(done)
}
