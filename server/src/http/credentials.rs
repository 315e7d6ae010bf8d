//! Who is asking: a bearer token, or a browser's cookie from our own pages.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{
        HeaderMap,
        header::{AUTHORIZATION, COOKIE, HOST, ORIGIN},
        request::Parts,
    },
};
use cookie::{Cookie, SameSite, time::Duration};
use parlor_shared::protocol::ErrorCode;

use super::header_text;
use crate::{
    app::App,
    error::{Error, Result},
    store::Account,
};

/// The longest that browsers allow. Each visit renews it.
const COOKIE_LIFETIME: Duration = Duration::days(400);

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// Cookies ignore ports, so two installations on one host need two names.
fn cookie_name(app: &App) -> String {
    format!("parlor_{}", app.node.installation.id)
}

/// A browser sends a bearer token to another site only with that site's leave, which we never
/// give, so a request that has one is no forgery.
pub fn refuse_other_sites(headers: &HeaderMap) -> Result<()> {
    let origin = header_text(headers, ORIGIN).and_then(|origin| origin.split_once("://"));
    let is_ours = origin
        .zip(header_text(headers, HOST))
        .is_some_and(|((_, from), to)| from.eq_ignore_ascii_case(to));
    if is_ours || !headers.contains_key(ORIGIN) || bearer(headers).is_some() {
        return Ok(());
    }
    let message = "the Origin header does not match Host; a proxy must pass Host on";
    Err(Error::denied(ErrorCode::Forbidden, message))
}

pub fn is_operator(app: &App, headers: &HeaderMap) -> bool {
    bearer(headers).is_some_and(|token| app.operator_token.accepts(token))
}

/// The player's token. A page of another origin is refused, whether or not a cookie came.
pub fn token(app: &App, headers: &HeaderMap) -> Result<Option<String>> {
    if let Some(token) = bearer(headers) {
        return Ok(Some(token.to_owned()));
    }
    refuse_other_sites(headers)?;
    let name = cookie_name(app);
    // Lossy, so that another site's odd cookie on this host cannot hide ours.
    let jars = headers.get_all(COOKIE).iter().map(|jar| String::from_utf8_lossy(jar.as_bytes()));
    let mut cookies = jars.flat_map(Cookie::split_parse).flatten();
    Ok(cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned()))
}

/// `Secure` only over https, since a browser would otherwise drop it on a home network.
pub fn cookie(app: &App, request: &HeaderMap, token: String) -> String {
    let is_https =
        header_text(request, ORIGIN).is_some_and(|origin| origin.starts_with("https://"));
    let cookie = Cookie::build((cookie_name(app), token)).path("/").max_age(COOKIE_LIFETIME);
    cookie.http_only(true).same_site(SameSite::Lax).secure(is_https).to_string()
}

impl FromRequestParts<Arc<App>> for Account {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let player = app.players.authenticate(token(app, &parts.headers)?.as_deref()).await?;
        counted(app, parts, player)
    }
}

/// Counts the request against the player's limit.
pub fn counted(app: &App, request: &Parts, player: Account) -> Result<Account> {
    if let Some(&address) = request.extensions.get() {
        app.node.limiter.admit_known_request(address, player.id, player.league)?;
    }
    Ok(player)
}

/// Proof that the request carries the operator token.
pub struct Operator;

impl FromRequestParts<Arc<App>> for Operator {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let message = "this needs the operator token as a bearer token";
        let refusal = || Error::denied(ErrorCode::Unauthorized, message);
        is_operator(app, &parts.headers).then_some(Self).ok_or_else(refusal)
    }
}
