//! Routes for a player's identity, settings and devices.

pub mod session;

use std::sync::Arc;

use aide::axum::routing::{delete_with, get_with, post_with};
use axum::{
    Extension, Json,
    http::{
        HeaderMap,
        header::{ACCEPT_LANGUAGE, USER_AGENT},
    },
};
use parlor_shared::protocol::{
    Me,
    api::{BotRequest, Code, Devices, Guest, Key, MAX_BOTS_PER_REQUEST},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    Newcomer, Players,
    account::{Account, DeviceId},
};
use crate::platform::{
    http::{Answer, Body, Done, Operator, Path, Query, Routes, about, done, header_text, within},
    limits::Address,
    node::Node,
    population::Population,
};

type Service = Extension<Arc<Players>>;

pub fn routes(players: &Arc<Players>) -> Routes {
    let settings = get_with(settings, about("The settings that the player's devices share"))
        .put_with(keep_settings, about("Replace them"));
    let recovery_code = post_with(new_recovery_code, about("Make a lasting code"))
        .put_with(confirm_recovery_code, about("Confirm that a code is saved, and end the others"));
    Routes::new()
        .api_route("/guests", post_with(add_guest, about("Make a guest")))
        .api_route("/recover", post_with(recover, about("Trade a code for a token")))
        .api_route("/bots", post_with(add_bots, about("Make bots, who play apart from people")))
        .api_route("/me", get_with(me, about("Who the token's player is")))
        .api_route("/me/settings", settings)
        .api_route("/me/recovery-code", recovery_code)
        .api_route("/me/pairing-code", post_with(new_pairing_code, about("Make a one-time code")))
        .api_route("/me/devices", get_with(devices, about("Where the player is signed in")))
        .api_route("/me/devices/{device}", delete_with(sign_out, about("Sign a device out")))
        .merge(session::routes())
        .layer(Extension(players.clone()))
}

pub fn user_agent(headers: &HeaderMap) -> &str {
    header_text(headers, USER_AGENT).unwrap_or_default()
}

pub fn newcomer<'a>(node: &Node, headers: &'a HeaderMap) -> Newcomer<'a> {
    let accepted = header_text(headers, ACCEPT_LANGUAGE);
    let mut languages = accepted.unwrap_or_default().split(',').chain([&*node.language]);
    let reads_khmer = languages.any(|tag| tag.trim().split(['-', ';']).next() == Some("km"));
    Newcomer { user_agent: user_agent(headers), reads_khmer, invitation: None }
}

async fn add_guest(
    Extension(players): Service,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
) -> Answer<Guest> {
    players.refuse_if_members_only()?;
    players.node.limiter.admit_guest(address)?;
    players.add_guest(newcomer(&players.node, &headers)).await.map(Json)
}

async fn recover(
    Extension(players): Service,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
    Body(key): Body<Code>,
) -> Answer<Guest> {
    let attempt = players.recover(&key.code, user_agent(&headers));
    players.node.limiter.attempt_recovery(address, attempt).await.map(Json)
}

async fn add_bots(
    Extension(players): Service,
    _: Operator,
    Body(order): Body<BotRequest>,
) -> Answer<Vec<Guest>> {
    let count = within("count", order.count, MAX_BOTS_PER_REQUEST)?;
    players.add(Population::Bots, count, Newcomer::default()).await.map(Json)
}

async fn me(player: Account) -> Json<Me> {
    Json(player.me())
}

async fn settings(Extension(players): Service, player: Account) -> Answer<Map<String, Value>> {
    players.settings(player.id).await.map(Json)
}

async fn keep_settings(
    Extension(players): Service,
    player: Account,
    Body(settings): Body<Map<String, Value>>,
) -> Done {
    players.keep_settings(player.id, &settings.into()).await.map(done)
}

#[derive(Deserialize, JsonSchema)]
struct NewCode {
    /// The code works, but it replaces none and does not count as one until it is confirmed.
    #[serde(default)]
    unconfirmed: bool,
}

async fn new_recovery_code(
    Extension(players): Service,
    player: Account,
    Query(wanted): Query<NewCode>,
) -> Answer<Key> {
    if wanted.unconfirmed {
        players.new_unconfirmed_code(&player).await.map(Json)
    } else {
        players.new_recovery_code(&player).await.map(Json)
    }
}

async fn confirm_recovery_code(
    Extension(players): Service,
    player: Account,
    Body(key): Body<Code>,
) -> Done {
    players.confirm_recovery_code(&player, &key.code).await.map(done)
}

async fn new_pairing_code(Extension(players): Service, player: Account) -> Answer<Key> {
    players.new_pairing_code(&player).await.map(Json)
}

async fn devices(Extension(players): Service, player: Account) -> Answer<Devices> {
    players.devices(&player).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
struct OfDevice {
    device: String,
}

async fn sign_out(
    Extension(players): Service,
    player: Account,
    Path(path): Path<OfDevice>,
    Query(terms): Query<SignOut>,
) -> Done {
    players.sign_out(&player, DeviceId::parse(&path.device), terms.unless_last).await.map(done)
}

#[derive(Deserialize, JsonSchema)]
pub struct SignOut {
    /// Refuse with `forbidden` if the player could then never get back in.
    #[serde(default)]
    pub unless_last: bool,
}
