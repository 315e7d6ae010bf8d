//! Routes for a player's identity, devices and data.

pub mod session;

use aide::axum::routing::{delete_with, get_with, post_with, put_with};
use axum::{
    Extension, Json,
    extract::State,
    http::{
        HeaderMap,
        header::{ACCEPT_LANGUAGE, USER_AGENT},
    },
    response::{IntoResponse, NoContent, Response},
};
use futures_util::TryStreamExt;
use parlor_shared::protocol::{
    Me,
    api::{
        BotOrder, Code, Devices, Guest, Key, MAX_BOTS_PER_REQUEST, Privacy, Purge, Qr, QrOrder,
        Rename,
    },
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Newcomer, credentials, store::Account};
use crate::{
    app::header_text,
    features::{App, qr},
    platform::{
        error::{Error, Result},
        http::{
            Answer, AnyAccount, Body, Done, Operator, Path, Query, Routes, Shared, SignOut, about,
            done, download, within,
        },
        limits::Address,
        population::League,
        tokens::DeviceId,
    },
};

pub fn routes() -> Routes {
    let me = get_with(me, about("Who the token's player is"))
        .patch_with(rename, about("Change the player's name"))
        .delete_with(erase, |operation| {
            operation.summary("Erase the player and all their data").response::<204, ()>()
        });
    let settings = get_with(settings, about("The settings that the player's devices share"))
        .put_with(keep_settings, about("Replace them"));
    let recovery_code = post_with(new_recovery_code, about("Make a lasting code"))
        .put_with(confirm_recovery_code, about("Confirm that a code is saved, and end the others"));
    let export = get_with(export, |operation| {
        operation.summary("All of the player's data").response::<200, Json<Value>>()
    });
    let bots = post_with(add_bots, about("Make players in the bots' league"))
        .delete_with(purge_bots, about("Erase some bots, with all that they have played"));
    Routes::new()
        .api_route("/guests", post_with(add_guest, about("Make a guest")))
        .api_route("/recover", post_with(recover, about("Trade a code for a token")))
        .api_route("/bots", bots)
        .api_route("/me", me)
        .api_route("/me/privacy", put_with(set_privacy, about("Choose who may watch")))
        .api_route("/me/watch-code", post_with(new_watch_code, about("Replace the watch code")))
        .api_route("/me/settings", settings)
        .api_route("/me/recovery-code", recovery_code)
        .api_route("/me/pairing-code", post_with(new_pairing_code, about("Make a one-time code")))
        .api_route("/me/devices", get_with(devices, about("Where the player is signed in")))
        .api_route("/me/devices/{device}", delete_with(sign_out, about("Sign a device out")))
        .api_route("/me/export", export)
        .api_route("/qr", post_with(draw_qr, about("Draw a text as a QR code")))
}

pub fn user_agent(headers: &HeaderMap) -> &str {
    header_text(headers, USER_AGENT).unwrap_or_default()
}

pub fn newcomer<'a>(app: &App, headers: &'a HeaderMap) -> Newcomer<'a> {
    let accepted = header_text(headers, ACCEPT_LANGUAGE);
    let mut languages = accepted.unwrap_or_default().split(',').chain([app.assets.language()]);
    let reads_khmer = languages.any(|tag| tag.trim().split(['-', ';']).next() == Some("km"));
    Newcomer { user_agent: user_agent(headers), reads_khmer }
}

async fn add_guest(
    State(app): Shared,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
) -> Answer<Guest> {
    app.node.limiter.admit_guest(address)?;
    app.players.add_guest(newcomer(&app, &headers)).await.map(Json)
}

async fn recover(
    State(app): Shared,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
    Body(key): Body<Code>,
) -> Answer<Guest> {
    let attempt = app.players.recover(&key.code, user_agent(&headers));
    app.node.limiter.attempt_recovery(address, attempt).await.map(Json)
}

async fn add_bots(
    State(app): Shared,
    _: Operator,
    Body(order): Body<BotOrder>,
) -> Answer<Vec<Guest>> {
    let count = within("count", order.count, MAX_BOTS_PER_REQUEST)?;
    app.players.add(League::Bots, count, Newcomer::default()).await.map(Json)
}

async fn purge_bots(State(app): Shared, _: Operator) -> Answer<Purge> {
    app.players.erase_some_bots().await.map(|erased| Json(Purge { erased }))
}

async fn me(player: Account) -> Json<Me> {
    Json(player.me())
}

async fn rename(State(app): Shared, player: Account, Body(wanted): Body<Rename>) -> Answer<Me> {
    app.players.rename(player.id, Some(&wanted.name)).await.map(Json)
}

async fn erase(
    State(app): Shared,
    AnyAccount(player): AnyAccount,
    headers: HeaderMap,
) -> Result<Response> {
    app.players.erase(player.id).await?;
    Ok((credentials::forget_token(&app, &headers)?, NoContent).into_response())
}

async fn set_privacy(
    State(app): Shared,
    player: Account,
    Body(wanted): Body<Privacy>,
) -> Answer<Me> {
    app.players.set_audience(player.id, wanted.audience).await.map(Json)
}

async fn new_watch_code(State(app): Shared, player: Account) -> Answer<Me> {
    app.players.replace_watch_code(player.id).await.map(Json)
}

async fn settings(State(app): Shared, player: Account) -> Answer<Value> {
    app.players.settings(player.id).await.map(Json)
}

async fn keep_settings(
    State(app): Shared,
    player: Account,
    Body(settings): Body<Map<String, Value>>,
) -> Done {
    app.players.keep_settings(player.id, &settings.into()).await.map(done)
}

#[derive(Deserialize, JsonSchema)]
struct NewCode {
    /// The code works, but it replaces none and does not count as one until it is confirmed.
    #[serde(default)]
    unconfirmed: bool,
}

async fn new_recovery_code(
    State(app): Shared,
    player: Account,
    Query(wanted): Query<NewCode>,
) -> Answer<Key> {
    if wanted.unconfirmed {
        app.players.new_unconfirmed_code(&player).await.map(Json)
    } else {
        app.players.new_recovery_code(&player).await.map(Json)
    }
}

async fn confirm_recovery_code(State(app): Shared, player: Account, Body(key): Body<Code>) -> Done {
    app.players.confirm_recovery_code(&player, &key.code).await.map(done)
}

async fn new_pairing_code(State(app): Shared, player: Account) -> Answer<Key> {
    app.players.new_pairing_code(&player).await.map(Json)
}

async fn devices(State(app): Shared, player: Account) -> Answer<Devices> {
    app.players.devices(&player).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
struct OfDevice {
    device: String,
}

async fn sign_out(
    State(app): Shared,
    player: Account,
    Path(path): Path<OfDevice>,
    Query(terms): Query<SignOut>,
) -> Done {
    app.players.sign_out(&player, DeviceId::parse(&path.device), terms.unless_last).await.map(done)
}

async fn export(State(app): Shared, AnyAccount(player): AnyAccount) -> Result<Response> {
    let (circle, devices) =
        (app.friends.circle(player.id).await?, app.players.devices(&player).await?);
    let pieces = app.history.clone().export(player, circle, devices).await?;
    let body = axum::body::Body::from_stream(pieces.map_err(Error::into_problem));
    Ok(download("parlor-data.json", "application/json", body))
}

async fn draw_qr(_: Account, Body(order): Body<QrOrder>) -> Answer<Qr> {
    qr::draw(&order.text).map(Json)
}
