//! A host's routes for the club's read-only keys.

use std::sync::Arc;

use aide::axum::routing::{delete_with, get_with};
use axum::{Json, extract::State};
use parlor_shared::protocol::{
    ClubId, ClubRole,
    api::{NewReadKey, ReadKey},
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::store;
use crate::{
    features::{
        players::Account,
        read_keys::{self, Scope},
        staff::forbidden,
    },
    platform::{
        error::Result,
        http::{Answer, Done, OfClub, OptionalBody, Path, Routes, about, done},
        node::Node,
    },
};

pub fn routes() -> Routes {
    let keys = get_with(list, about("The club's read-only keys"))
        .post_with(make, about("Make a key that reads the club's tables"));
    Routes::new()
        .api_route("/clubs/{club}/keys", keys)
        .api_route("/clubs/{club}/keys/{key}", delete_with(withdraw, about("Withdraw it")))
}

#[derive(Deserialize, JsonSchema)]
struct OfClubKey {
    club: ClubId,
    /// Its id.
    key: i64,
}

async fn hosted_by(node: &Node, club: ClubId, host: &Account) -> Result<Scope> {
    if store::role_in(&node.db, club, host.id).await? < ClubRole::Host {
        return Err(forbidden("a club's keys are for its hosts"));
    }
    Ok(Scope::Club(club))
}

async fn list(
    State(node): State<Arc<Node>>,
    host: Account,
    Path(path): Path<OfClub>,
) -> Answer<Vec<ReadKey>> {
    read_keys::store::list(&node.db, hosted_by(&node, path.club, &host).await?).await.map(Json)
}

async fn make(
    State(node): State<Arc<Node>>,
    host: Account,
    Path(path): Path<OfClub>,
    OptionalBody(wanted): OptionalBody<NewReadKey>,
) -> Answer<ReadKey> {
    let scope = hosted_by(&node, path.club, &host).await?;
    read_keys::make(&node, scope, Some(host.id), wanted, |_| None).await.map(Json)
}

async fn withdraw(
    State(node): State<Arc<Node>>,
    host: Account,
    Path(path): Path<OfClubKey>,
) -> Done {
    let scope = hosted_by(&node, path.club, &host).await?;
    read_keys::store::remove(&node.db, scope, path.key, |_| None).await.map(done)
}
