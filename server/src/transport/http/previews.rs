//! What a chat shows of a link. Whoever fetches it is nobody, and so is never shown a board.

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::{Path, Query, rejection::PathRejection},
    http::{HeaderMap, Uri},
    response::Response,
    routing::{MethodRouter, get},
};
use futures_util::future::BoxFuture;
use parlor_shared::{
    game::Outcome,
    protocol::{Player, RunId, api::Challenge},
};

use super::{
    assets::Assets,
    page::{self, Preview},
};
use crate::{
    features::{Features, access::Viewer},
    platform::{
        error::{Error, Result},
        http::Link,
        limits::Address,
        node::Node,
    },
};

/// Takes the last part of the address, and the watch code in its query.
type Describe = for<'a> fn(
    &'a Features,
    &'a Assets,
    &'a str,
    Option<&'a str>,
) -> BoxFuture<'a, Result<Preview>>;

pub fn router() -> Router<Arc<Node>> {
    Router::new()
        .route(
            "/beat/{code}",
            previewed(|features, assets, code, _| Box::pin(challenge(features, assets, code))),
        )
        .route(
            "/club/{code}",
            previewed(|features, assets, code, _| Box::pin(club(features, assets, code))),
        )
        .route(
            "/watch/{code}",
            previewed(|features, assets, code, _| Box::pin(watch(features, assets, code))),
        )
        .route(
            "/friend/{code}",
            previewed(|features, assets, code, _| Box::pin(friend(features, assets, code))),
        )
        .route(
            "/race/{code}",
            previewed(|features, assets, code, _| Box::pin(race(features, assets, code))),
        )
        .route(
            "/replay/{run}",
            previewed(|features, assets, run, link| Box::pin(replay(features, assets, run, link))),
        )
}

fn previewed(describe: Describe) -> MethodRouter<Arc<Node>> {
    get(move |features, assets, address, name, uri, request| {
        serve(describe, features, assets, address, name, uri, request)
    })
}

/// A link that leads nowhere, or may not be followed, looks like any other page. So does one
/// from an address past its limit, since a preview reads the database and confirms a code, and
/// every link to a members-only site.
async fn serve(
    describe: Describe,
    Extension(features): Extension<Arc<Features>>,
    assets: Extension<Arc<Assets>>,
    Extension(address): Extension<Address>,
    name: Result<Path<String>, PathRejection>,
    uri: Uri,
    request: HeaderMap,
) -> Result<Response> {
    let link = Query::<Link>::try_from_uri(&uri).ok().and_then(|query| query.0.code);
    if let Ok(Path(name)) = name
        && !features.node.site().is_members_only
        && features.node.limiter.admit_request(address).is_ok()
        && let Ok(preview) = describe(&features, &assets, &name, link.as_deref()).await
    {
        return page::about(&features, &assets, &request, &preview).await;
    }
    page::any(Extension(features), assets, request).await
}

async fn titled(assets: &Assets, key: &str, values: &[(&str, &str)]) -> Preview {
    let title = assets.message(key, values).await;
    Preview { title, description: assets.message("page.description", &[]).await }
}

async fn game_title(assets: &Assets, game: &str) -> String {
    assets.message(&format!("{game}.title"), &[]).await
}

async fn watch(features: &Features, assets: &Assets, code: &str) -> Result<Preview> {
    let player = features.players.with_watch_code(code).await?.id;
    let player = features.access.player(Viewer { account: None, link: Some(code) }, player).await?;
    Ok(titled(assets, "page.watch", &[("name", &player.name)]).await)
}

async fn friend(features: &Features, assets: &Assets, code: &str) -> Result<Preview> {
    Ok(titled(assets, "page.friend", &[("name", &features.friends.owner_of(code).await?.name)])
        .await)
}

async fn club(features: &Features, assets: &Assets, code: &str) -> Result<Preview> {
    Ok(titled(assets, "page.club", &[("name", &features.clubs.look_up(None, code).await?.name)])
        .await)
}

async fn race(features: &Features, assets: &Assets, code: &str) -> Result<Preview> {
    let race = features.private_races.find(code).await?;
    let game = match race.title {
        Some(title) => title,
        None => game_title(assets, &race.round.game).await,
    };
    Ok(titled(assets, "page.race", &[("game", &game)]).await)
}

async fn replay(
    features: &Features,
    assets: &Assets,
    run: &str,
    link: Option<&str>,
) -> Result<Preview> {
    let run = RunId(run.parse().map_err(|_| Error::not_found("replay"))?);
    let (player, game, result) =
        features.history.result(Viewer { account: None, link }, run).await?;
    Ok(of_result(assets, &player, &game, &result.outcome).await)
}

async fn challenge(features: &Features, assets: &Assets, code: &str) -> Result<Preview> {
    let Challenge { run, ghost, .. } = features.challenges.describe(None, code).await?;
    Ok(of_result(assets, &ghost.player, &run.game, &ghost.outcome).await)
}

async fn of_result(assets: &Assets, player: &Player, game: &str, outcome: &Outcome) -> Preview {
    let game = game_title(assets, game).await;
    let (key, name, figure) = match (outcome.merit.race_time_ms, outcome.merit.score) {
        (Some(ms), _) => {
            let time = format!("{}:{:02}.{}", ms / 60_000, ms / 1_000 % 60, ms / 100 % 10);
            ("page.replay_time", "time", time)
        }
        (None, Some(score)) => ("page.replay_score", "score", score.to_string()),
        (None, None) => ("page.replay_moves", "moves", outcome.moves.to_string()),
    };
    Preview {
        title: assets.message("page.replay", &[("name", &player.name), ("game", &game)]).await,
        description: assets.message(key, &[(name, &figure)]).await,
    }
}

#[cfg(test)]
mod tests {
    use parlor_shared::protocol::{FriendList, api::Guest};

    use crate::{
        app::{Config, Server},
        platform::limits::Rate,
    };

    #[tokio::test]
    async fn an_address_past_its_limit_gets_the_page_without_a_preview() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("index.html"), "<title>Parlor</title>").unwrap();
        let mut config = Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
        config.web_dir = Some(folder.path().into());
        // Two to learn a friend code, and one for its preview.
        config.limits.requests_per_address = Rate::per_hour(1).with_burst(3);
        let server = Server::start(config).await.unwrap();
        let url = |path: &str| format!("http://{}{path}", server.address());
        crate::crypto_provider().install_default().ok();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let guest = http.post(url("/api/v1/guests")).send().await.unwrap();
        let Guest { token, .. } = guest.json().await.unwrap();
        let friend_list =
            http.get(url("/api/v1/me/friends")).bearer_auth(token).send().await.unwrap();
        let FriendList { friend_code, .. } = friend_list.json().await.unwrap();

        // With no catalogue, a message is its key.
        for title in ["<title>page.friend</title>", "<title>Parlor</title>"] {
            let page = http.get(url(&format!("/friend/{friend_code}"))).send().await.unwrap();
            let page = page.text().await.unwrap();
            assert!(page.starts_with(title), "{page}");
        }
    }
}
