//! Routes for browsers, whose tokens go only into cookies, where scripts never see them.

use aide::axum::routing::{get_with, post_with};
use axum::{
    Extension, Json,
    extract::State,
    http::HeaderMap,
    response::{IntoResponse, NoContent, Response},
};
use parlor_shared::protocol::api::{Code, MergeOffer, Session};

use super::{newcomer, user_agent};
use crate::{
    features::{
        App,
        players::{browser::Browser, credentials, refuse_if_banned, store::Account},
    },
    platform::{
        error::Result,
        http::{
            Answer, AnyAccount, Body, Done, OfPlayer, Path, Query, Routes, Shared, SignOut, about,
            done,
        },
        limits::Address,
    },
};

pub fn routes() -> Routes {
    let session = post_with(open, |operation| {
        operation.summary("Be the cookie's player, or a new guest").response::<200, Json<Session>>()
    })
    .put_with(sign_in, |operation| {
        operation
            .summary("Be a code's player, and set the present one aside")
            .response::<200, Json<Session>>()
    })
    .delete_with(close, |operation| {
        operation.summary("Sign this device out").response::<204, ()>()
    });
    let offers = get_with(merge_offers, about("The guests set aside who can be merged"));
    let merge = post_with(merge, about("Merge a guest who is set aside into the player"));
    Routes::new()
        .api_route("/session", session)
        .api_route("/session/guests", offers)
        .api_route("/session/guests/{player}/merge", merge)
}

async fn browser(app: &App, request: &HeaderMap) -> Result<Browser> {
    app.players.browser(credentials::held_tokens(app, request)?).await
}

fn with_cookies(
    app: &App,
    request: &HeaderMap,
    browser: &Browser,
    session: Result<Session>,
) -> Response {
    let current = browser.current().map(|(_, token)| token);
    let cookies = credentials::cookies(app, request, current, &browser.tokens());
    (cookies, session.map(Json)).into_response()
}

async fn open(
    State(app): Shared,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
) -> Result<Response> {
    let mut browser = browser(&app, &headers).await?;
    let session = match browser.current() {
        // A banned player still gets the cookie, with which to take their data or erase it.
        Some((account, _)) => refuse_if_banned(account).map(|()| account.session()),
        None => {
            app.node.limiter.admit_guest(address)?;
            Ok(app.players.add_guest_to(&mut browser, newcomer(&app, &headers)).await?)
        }
    };
    Ok(with_cookies(&app, &headers, &browser, session))
}

async fn sign_in(
    State(app): Shared,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
    Body(key): Body<Code>,
) -> Result<Response> {
    let mut browser = browser(&app, &headers).await?;
    let attempt = app.players.sign_in(&mut browser, &key.code, user_agent(&headers));
    let session = app.node.limiter.attempt_recovery(address, attempt).await?;
    Ok(with_cookies(&app, &headers, &browser, Ok(session)))
}

async fn close(
    State(app): Shared,
    AnyAccount(player): AnyAccount,
    Query(terms): Query<SignOut>,
    headers: HeaderMap,
) -> Result<Response> {
    app.players.sign_out(&player, player.device, terms.unless_last).await?;
    Ok((credentials::forget_token(&app, &headers)?, NoContent).into_response())
}

async fn merge_offers(
    State(app): Shared,
    player: Account,
    headers: HeaderMap,
) -> Answer<Vec<MergeOffer>> {
    app.players.merge_offers(&player, &browser(&app, &headers).await?).await.map(Json)
}

async fn merge(
    State(app): Shared,
    player: Account,
    Path(guest): Path<OfPlayer>,
    headers: HeaderMap,
) -> Done {
    app.players.merge(&player, &browser(&app, &headers).await?, guest.player).await.map(done)
}
