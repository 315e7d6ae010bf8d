//! Routes for the list of barred words.

use std::sync::Arc;

use aide::axum::routing::{delete_with, get_with};
use axum::{Json, extract::State};
use parlor_shared::protocol::api::BarredWord;

use super::store;
use crate::{
    features::staff::Moderator,
    platform::{
        http::{Answer, Body, Done, Path, Routes, about, done},
        node::Node,
    },
};

pub fn routes() -> Routes {
    let words = get_with(words, about("The words that no name may have"))
        .post_with(bar, about("Bar a word"));
    Routes::new()
        .api_route("/admin/barred-words", words)
        .api_route("/admin/barred-words/{word}", delete_with(allow, about("Allow it again")))
}

async fn words(State(node): State<Arc<Node>>, _: Moderator) -> Answer<Vec<String>> {
    store::words(&node.db).await.map(Json)
}

async fn bar(State(node): State<Arc<Node>>, by: Moderator, Body(new): Body<BarredWord>) -> Done {
    super::bar(&node.db, &by, &new.word).await.map(done)
}

async fn allow(State(node): State<Arc<Node>>, by: Moderator, Path(path): Path<BarredWord>) -> Done {
    super::allow(&node.db, &by, &path.word).await.map(done)
}
