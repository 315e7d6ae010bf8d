//! Routes that erase a player, or the bots.

use std::sync::Arc;

use aide::axum::routing::delete_with;
use axum::{
    Extension, Json,
    http::HeaderMap,
    response::{IntoResponse, NoContent, Response},
};
use parlor_shared::protocol::api::Purge;

use super::Erasure;
use crate::{
    features::players::{self, AnyAccount},
    platform::{
        error::Result,
        http::{Answer, Operator, Routes, about},
    },
};

type Service = Extension<Arc<Erasure>>;

pub fn routes(erasure: &Arc<Erasure>) -> Routes {
    let erase = delete_with(erase, |operation| {
        operation.summary("Erase the player and all their data").response::<204, ()>()
    });
    let purge_bots =
        delete_with(purge_bots, about("Erase some bots, with all that they have played"));
    Routes::new()
        .api_route("/me", erase)
        .api_route("/bots", purge_bots)
        .layer(Extension(erasure.clone()))
}

async fn erase(
    Extension(erasure): Service,
    AnyAccount(player): AnyAccount,
    headers: HeaderMap,
) -> Result<Response> {
    erasure.erase(player.id).await?;
    Ok((players::forget_token(&erasure.node, &headers)?, NoContent).into_response())
}

async fn purge_bots(Extension(erasure): Service, _: Operator) -> Answer<Purge> {
    erasure.erase_some_bots().await.map(|erased| Json(Purge { erased }))
}
