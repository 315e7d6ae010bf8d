//! Who is asking: a bearer token, or a browser's cookie from our own pages.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{
        HeaderMap, HeaderName,
        header::{AUTHORIZATION, COOKIE, HOST, ORIGIN, SET_COOKIE},
        request::Parts,
    },
    response::AppendHeaders,
};
use cookie::{Cookie, SameSite, time::Duration};
use parlor_shared::protocol::ErrorCode;

use super::{devices::is_token, store::Account};
use crate::{
    app::header_text,
    features::App,
    platform::{
        error::{Error, Result},
        limits::MAX_TOKENS_PER_BROWSER,
    },
};

/// The longest that browsers allow. Each visit renews it.
const COOKIE_LIFETIME: Duration = Duration::days(400);
const LIST_SEPARATOR: &str = ".";

pub type Cookies = AppendHeaders<Vec<(HeaderName, String)>>;

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// Cookies ignore ports, so two installations on one host need two names.
fn cookie_name(app: &App) -> String {
    format!("parlor_{}", app.node.installation.id)
}

/// The cookie of a browser that holds more than the token that it plays by.
fn list_cookie_name(app: &App) -> String {
    format!("{}_all", cookie_name(app))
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

/// The player's token. A page of another origin is refused, whether or not a cookie came.
pub fn token(app: &App, headers: &HeaderMap) -> Result<Option<String>> {
    if let Some(token) = bearer(headers) {
        return Ok(Some(token.to_owned()));
    }
    refuse_other_sites(headers)?;
    Ok(read_cookie(headers, &cookie_name(app)))
}

fn read_cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    // Lossy, so that another site's odd cookie on this host cannot hide ours.
    let jars = headers.get_all(COOKIE).iter().map(|jar| String::from_utf8_lossy(jar.as_bytes()));
    let mut cookies = jars.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned())
}

/// All of a browser's tokens, newest first. Whatever cannot be one is left out.
pub fn held_tokens(app: &App, headers: &HeaderMap) -> Result<Vec<String>> {
    let list = read_cookie(headers, &list_cookie_name(app)).unwrap_or_default();
    let mut tokens: Vec<_> = list.split(LIST_SEPARATOR).map(str::to_owned).collect();
    if let Some(current) = token(app, headers)?.filter(|current| !tokens.contains(current)) {
        tokens.insert(0, current);
    }
    tokens.retain(|token| is_token(token));
    tokens.truncate(MAX_TOKENS_PER_BROWSER);
    Ok(tokens)
}

/// Makes the browser play by `current` and keep `held`. Most hold one token, and get one cookie.
pub fn cookies(app: &App, request: &HeaderMap, current: Option<&str>, held: &[String]) -> Cookies {
    let mut cookies = vec![set_cookie(request, cookie_name(app), current.unwrap_or_default())];
    let list_name = list_cookie_name(app);
    if held.iter().any(|token| Some(&**token) != current) {
        cookies.push(set_cookie(request, list_name, &held.join(LIST_SEPARATOR)));
    } else if read_cookie(request, &list_name).is_some() {
        cookies.push(set_cookie(request, list_name, ""));
    }
    AppendHeaders(cookies)
}

/// Takes the request's token out of the browser, so that no older backup can sign it in again.
pub fn forget_token(app: &App, request: &HeaderMap) -> Result<Cookies> {
    let ended = token(app, request)?;
    let mut held = held_tokens(app, request)?;
    held.retain(|token| Some(token) != ended.as_ref());
    let current = read_cookie(request, &cookie_name(app)).filter(|token| held.contains(token));
    Ok(cookies(app, request, current.as_deref(), &held))
}

/// An empty value removes the cookie. It is `Secure` only over https, since a browser would
/// otherwise drop it on a home network.
fn set_cookie(request: &HeaderMap, name: String, value: &str) -> (HeaderName, String) {
    let is_https =
        header_text(request, ORIGIN).is_some_and(|origin| origin.starts_with("https://"));
    let lifetime = if value.is_empty() { Duration::ZERO } else { COOKIE_LIFETIME };
    let cookie = Cookie::build((name, value)).path("/").max_age(lifetime);
    (SET_COOKIE, cookie.http_only(true).same_site(SameSite::Lax).secure(is_https).to_string())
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
