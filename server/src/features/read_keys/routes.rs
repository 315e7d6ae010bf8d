//! An owner's routes for the site's keys.

use std::sync::Arc;

use aide::axum::routing::{delete_with, get_with};
use axum::{Json, extract::State};
use parlor_shared::protocol::api::{Act, NewReadKey, ReadKey};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Scope, store};
use crate::{
    features::staff::{Object, Owner},
    platform::{
        http::{Answer, Done, OptionalBody, Path, Routes, about, done},
        node::Node,
    },
};

pub fn routes() -> Routes {
    let keys = get_with(list, about("The site's read-only keys"))
        .post_with(make, about("Make a key that reads the metrics and the leaderboards"));
    Routes::new()
        .api_route("/admin/keys", keys)
        .api_route("/admin/keys/{key}", delete_with(withdraw, about("Withdraw it")))
}

#[derive(Deserialize, JsonSchema)]
struct OfKey {
    /// Its id.
    key: i64,
}

async fn list(State(node): State<Arc<Node>>, _: Owner) -> Answer<Vec<ReadKey>> {
    store::list(&node.db, Scope::Site).await.map(Json)
}

async fn make(
    State(node): State<Arc<Node>>,
    Owner(by): Owner,
    OptionalBody(wanted): OptionalBody<NewReadKey>,
) -> Answer<ReadKey> {
    let maker = by.account.as_ref().map(|owner| owner.id);
    let entry = |note: &str| Some(by.log_entry(Act::MakeKey, Object::Text(note)));
    super::make(&node, Scope::Site, maker, wanted, entry).await.map(Json)
}

async fn withdraw(
    State(node): State<Arc<Node>>,
    Owner(by): Owner,
    Path(path): Path<OfKey>,
) -> Done {
    let entry = move |note: &str| Some(by.log_entry(Act::WithdrawKey, Object::Text(note)));
    store::remove(&node.db, Scope::Site, path.key, entry).await.map(done)
}
