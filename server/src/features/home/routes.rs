//! The route of the home screen.

use std::sync::Arc;

use aide::axum::routing::get_with;
use axum::{Extension, Json};
use parlor_shared::protocol::api::Dailies;

use super::Home;
use crate::{
    features::players::Account,
    platform::http::{Answer, Routes, about},
};

type Service = Extension<Arc<Home>>;

pub fn routes(home: &Arc<Home>) -> Routes {
    Routes::new()
        .api_route("/dailies", get_with(dailies, about("Today's attempts, ranks and streak")))
        .layer(Extension(home.clone()))
}

async fn dailies(Extension(home): Service, player: Account) -> Answer<Dailies> {
    home.dailies(&player).await.map(Json)
}
