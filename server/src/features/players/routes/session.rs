//! Routes for browsers, whose tokens go only into cookies, where scripts never see them.

use aide::axum::routing::post_with;
use axum::{
    Extension, Json,
    http::HeaderMap,
    response::{IntoResponse, NoContent, Response},
};
use parlor_shared::protocol::api::{Code, Session};

use super::{Service, SignOut, newcomer, user_agent};
use crate::{
    features::players::{
        browser::Browser,
        credentials::{self, AnyAccount},
    },
    platform::{
        error::Result,
        http::{Body, Query, Routes},
        limits::Address,
        node::Node,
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
    Routes::new().api_route("/session", session)
}

pub fn with_cookies(
    node: &Node,
    request: &HeaderMap,
    browser: &Browser,
    session: Result<Session>,
) -> Response {
    let current = browser.current().map(|(_, token)| token);
    let cookies = credentials::cookies(node, request, current, &browser.tokens());
    (cookies, session.map(Json)).into_response()
}

async fn open(
    Extension(players): Service,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
) -> Result<Response> {
    let mut browser = players.browser_of(&headers).await?;
    let session = match browser.current() {
        // A banned player still gets the cookie, with which to take their data or erase it.
        Some((account, _)) => account.refuse_if_banned().map(|()| account.session()),
        None => {
            players.refuse_if_members_only()?;
            players.node.limiter.admit_guest(address)?;
            Ok(players.add_guest_to(&mut browser, newcomer(&players.node, &headers)).await?)
        }
    };
    Ok(with_cookies(&players.node, &headers, &browser, session))
}

async fn sign_in(
    Extension(players): Service,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
    Body(key): Body<Code>,
) -> Result<Response> {
    let mut browser = players.browser_of(&headers).await?;
    let attempt = players.sign_in(&mut browser, &key.code, user_agent(&headers));
    let session = players.node.limiter.attempt_recovery(address, attempt).await?;
    Ok(with_cookies(&players.node, &headers, &browser, Ok(session)))
}

async fn close(
    Extension(players): Service,
    AnyAccount(player): AnyAccount,
    Query(terms): Query<SignOut>,
    headers: HeaderMap,
) -> Result<Response> {
    players.sign_out(&player, player.device, terms.unless_last).await?;
    Ok((credentials::forget_token(&players.node, &headers)?, NoContent).into_response())
}
