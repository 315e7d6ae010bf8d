//! Routes for a name, for who may watch, and for the profile page.

use std::sync::Arc;

use aide::axum::routing::{get_with, patch_with, post_with, put_with};
use axum::{Extension, Json};
use parlor_shared::protocol::{
    Me,
    api::{Privacy, Profile, Rename},
};

use super::Profiles;
use crate::{
    features::players::Account,
    platform::http::{Answer, Body, OfPlayer, Path, Routes, about},
};

type Service = Extension<Arc<Profiles>>;

pub fn routes(profiles: &Arc<Profiles>) -> Routes {
    Routes::new()
        .api_route("/me", patch_with(rename, about("Change the player's name")))
        .api_route("/me/privacy", put_with(set_privacy, about("Choose who may watch")))
        .api_route("/me/watch-code", post_with(replace_watch_code, about("Replace the watch code")))
        .api_route("/players/{player}", get_with(profile, about("One's own profile or a friend's")))
        .layer(Extension(profiles.clone()))
}

async fn rename(
    Extension(profiles): Service,
    player: Account,
    Body(wanted): Body<Rename>,
) -> Answer<Me> {
    profiles.rename(player.id, &wanted.name).await.map(Json)
}

async fn set_privacy(
    Extension(profiles): Service,
    player: Account,
    Body(wanted): Body<Privacy>,
) -> Answer<Me> {
    profiles.set_audience(player.id, wanted.audience).await.map(Json)
}

async fn replace_watch_code(Extension(profiles): Service, player: Account) -> Answer<Me> {
    profiles.replace_watch_code(player.id).await.map(Json)
}

async fn profile(
    Extension(profiles): Service,
    viewer: Account,
    Path(path): Path<OfPlayer>,
) -> Answer<Profile> {
    profiles.profile(&viewer, path.player).await.map(Json)
}
