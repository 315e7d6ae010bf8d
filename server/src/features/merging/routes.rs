//! Routes that offer and make a merge.

use std::sync::Arc;

use aide::axum::routing::{get_with, post_with};
use axum::{Extension, Json, http::HeaderMap};
use parlor_shared::protocol::api::MergeOffer;

use super::Merging;
use crate::{
    features::players::Account,
    platform::http::{Answer, Done, OfPlayer, Path, Routes, about, done},
};

type Service = Extension<Arc<Merging>>;

pub fn routes(merging: &Arc<Merging>) -> Routes {
    let offers = get_with(offers, about("The guests set aside who can be merged"));
    let merge = post_with(merge, about("Merge a guest who is set aside into the player"));
    Routes::new()
        .api_route("/session/guests", offers)
        .api_route("/session/guests/{player}/merge", merge)
        .layer(Extension(merging.clone()))
}

async fn offers(
    Extension(merging): Service,
    player: Account,
    headers: HeaderMap,
) -> Answer<Vec<MergeOffer>> {
    let browser = merging.players.browser_of(&headers).await?;
    merging.offers(&player, &browser).await.map(Json)
}

async fn merge(
    Extension(merging): Service,
    player: Account,
    Path(guest): Path<OfPlayer>,
    headers: HeaderMap,
) -> Done {
    let browser = merging.players.browser_of(&headers).await?;
    merging.merge(&player, &browser, guest.player).await.map(done)
}
