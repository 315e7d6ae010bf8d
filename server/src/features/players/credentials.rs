//! Who is asking: a bearer token, or a browser's cookie from our own pages.

use std::sync::Arc;

use aide::{OperationInput, generate::GenContext, openapi::Operation};
use axum::{
    extract::FromRequestParts,
    http::{
        HeaderMap, HeaderName,
        header::{COOKIE, ORIGIN, SET_COOKIE},
        request::Parts,
    },
    response::AppendHeaders,
};
use cookie::{Cookie, SameSite, time::Duration};

use super::{
    Players,
    account::Account,
    browser::{Browser, MAX_TOKENS_PER_BROWSER},
    devices::is_token,
};
use crate::platform::{
    error::{Error, Result},
    http::{PLAYER_TOKEN, bearer, header_text, refuse_other_sites, require_token},
    node::Node,
};

/// The longest that browsers allow. Each visit renews it.
const COOKIE_LIFETIME: Duration = Duration::days(400);
const LIST_SEPARATOR: &str = ".";

pub type Cookies = AppendHeaders<Vec<(HeaderName, String)>>;

/// Cookies ignore ports, so two installations on one host need two names.
fn cookie_name(node: &Node) -> String {
    format!("parlor_{}", node.installation.id)
}

/// The cookie of a browser that holds more than the token that it plays by.
fn list_cookie_name(node: &Node) -> String {
    format!("{}_all", cookie_name(node))
}

/// The player's token. A page of another origin is refused, whether or not a cookie came.
pub fn token(node: &Node, headers: &HeaderMap) -> Result<Option<String>> {
    if let Some(token) = bearer(headers) {
        return Ok(Some(token.to_owned()));
    }
    refuse_other_sites(headers)?;
    Ok(read_cookie(headers, &cookie_name(node)))
}

fn read_cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    // Lossy, so that another site's odd cookie on this host cannot hide ours.
    let jars = headers.get_all(COOKIE).iter().map(|jar| String::from_utf8_lossy(jar.as_bytes()));
    let mut cookies = jars.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned())
}

/// All of a browser's tokens, newest first. Whatever cannot be one is left out.
pub fn held_tokens(node: &Node, headers: &HeaderMap) -> Result<Vec<String>> {
    let list = read_cookie(headers, &list_cookie_name(node)).unwrap_or_default();
    let mut tokens: Vec<_> = list.split(LIST_SEPARATOR).map(str::to_owned).collect();
    if let Some(current) = token(node, headers)?.filter(|current| !tokens.contains(current)) {
        tokens.insert(0, current);
    }
    tokens.retain(|token| is_token(token));
    tokens.truncate(MAX_TOKENS_PER_BROWSER);
    Ok(tokens)
}

/// Makes the browser play by `current` and keep `held`. Most hold one token, and get one cookie.
pub fn cookies(
    node: &Node,
    request: &HeaderMap,
    current: Option<&str>,
    held: &[String],
) -> Cookies {
    let mut cookies = vec![set_cookie(request, cookie_name(node), current.unwrap_or_default())];
    let list_name = list_cookie_name(node);
    if held.iter().any(|token| Some(&**token) != current) {
        cookies.push(set_cookie(request, list_name, &held.join(LIST_SEPARATOR)));
    } else if read_cookie(request, &list_name).is_some() {
        cookies.push(set_cookie(request, list_name, ""));
    }
    AppendHeaders(cookies)
}

/// Takes the request's token out of the browser, so that no older backup can sign it in again.
pub fn forget_token(node: &Node, request: &HeaderMap) -> Result<Cookies> {
    let ended = token(node, request)?;
    let mut held = held_tokens(node, request)?;
    held.retain(|token| Some(token) != ended.as_ref());
    let current = read_cookie(request, &cookie_name(node)).filter(|token| held.contains(token));
    Ok(cookies(node, request, current.as_deref(), &held))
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

impl FromRequestParts<Arc<Node>> for Account {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self> {
        let token = token(node, &parts.headers)?;
        let player = players(parts)?.authenticate(token.as_deref()).await?;
        count_request(node, parts, player)
    }
}

fn players(request: &Parts) -> Result<&Arc<Players>> {
    request.extensions.get().ok_or_else(|| Error::Internal("this route has no players".into()))
}

/// Counts the request against the player's limit.
fn count_request(node: &Node, request: &Parts, player: Account) -> Result<Account> {
    if let Some(&address) = request.extensions.get() {
        node.limiter.admit_known_request(address, player.id, player.population)?;
    }
    Ok(player)
}

/// A player who may be banned: they can still take their data, or erase it.
pub struct AnyAccount(pub Account);

impl FromRequestParts<Arc<Node>> for AnyAccount {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self> {
        let token = token(node, &parts.headers)?;
        count_request(node, parts, players(parts)?.identify(token.as_deref()).await?).map(Self)
    }
}

impl OperationInput for Account {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        require_token(operation, PLAYER_TOKEN);
    }
}

impl OperationInput for AnyAccount {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        require_token(operation, PLAYER_TOKEN);
    }
}

impl Players {
    /// The browser whose cookies came with this request.
    pub async fn browser_of(&self, request: &HeaderMap) -> Result<Browser> {
        self.browser(held_tokens(&self.node, request)?).await
    }
}
