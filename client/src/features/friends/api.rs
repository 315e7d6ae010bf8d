//! Calls about the player's account, friends, races and past.

use gloo_net::http::Method;
use parlor_shared::{
    day::Day,
    protocol::{
        Audience, Lobby, Me, Player, PlayerId, RunId,
        api::{
            Acquaintance, Archive, Block, Code, Devices, Key, Privacy, Profile, Qr, QrOrder,
            RaceOrder, RunPage, Someone,
        },
    },
    replay::Replay,
};

use crate::net::api::{PAGE_LENGTH, Reply, call, get, json, read, tell};

pub const EXPORT: &str = "/api/v1/me/export";

pub async fn set_audience(audience: Audience) -> Reply<Me> {
    read(call(Method::PUT, "me/privacy", json(&Privacy { audience })).await?)
}

pub async fn replace_watch_code() -> Reply<Me> {
    read(call(Method::POST, "me/watch-code", None).await?)
}

pub async fn unconfirmed_recovery_code() -> Reply<Key> {
    read(call(Method::POST, "me/recovery-code?unconfirmed=true", None).await?)
}

pub async fn confirm_recovery_code(code: String) -> Reply<()> {
    tell(Method::PUT, "me/recovery-code", json(&Code { code })).await
}

pub async fn pairing_code() -> Reply<Key> {
    read(call(Method::POST, "me/pairing-code", None).await?)
}

pub async fn devices() -> Reply<Devices> {
    read(get("me/devices").await?)
}

pub async fn sign_out(device: &str, unless_last: bool) -> Reply<()> {
    tell(Method::DELETE, &format!("me/devices/{device}?unless_last={unless_last}"), None).await
}

pub async fn qr(text: String) -> Reply<Qr> {
    read(call(Method::POST, "qr", json(&QrOrder { text })).await?)
}

pub async fn owner_of(friend_code: String) -> Reply<Acquaintance> {
    read(get(&format!("friend-codes/{}", escaped(&friend_code))).await?)
}

pub async fn befriend(code: String) -> Reply<()> {
    tell(Method::POST, "me/friends", json(&Code { code })).await
}

/// What one player can do about another.
#[derive(Clone, Copy)]
pub enum Deed {
    Accept,
    /// Removes a friend, and declines or withdraws a request.
    Part,
    Block,
    Unblock,
    Report,
}

pub async fn treat(player: Player, deed: Deed) -> Reply<()> {
    let Player { id: player, name } = player;
    let (method, list) = match deed {
        Deed::Accept => (Method::PUT, "friends"),
        Deed::Part => (Method::DELETE, "friends"),
        Deed::Block => {
            let block = json(&Block { name: Some(name) });
            return tell(Method::PUT, &format!("me/blocks/{player}"), block).await;
        }
        Deed::Unblock => (Method::DELETE, "blocks"),
        Deed::Report => return tell(Method::POST, "reports", json(&Someone { player })).await,
    };
    tell(method, &format!("me/{list}/{player}"), None).await
}

pub async fn create_race(game: &str, is_daily: bool) -> Reply<Lobby> {
    read(call(Method::POST, "races", json(&RaceOrder { game: game.into(), is_daily })).await?)
}

pub async fn invite(race: &str, player: PlayerId) -> Reply<()> {
    tell(Method::POST, &format!("races/{race}/invitations"), json(&Someone { player })).await
}

pub async fn decline_invitation(race: &str) -> Reply<()> {
    tell(Method::DELETE, &format!("me/invitations/{race}"), None).await
}

pub async fn profile(player: PlayerId) -> Reply<Profile> {
    read(get(&format!("players/{player}")).await?)
}

pub async fn finished_runs(player: PlayerId, before: Option<RunId>) -> Reply<RunPage> {
    let before = before.map(|run| format!("&before={run}")).unwrap_or_default();
    read(get(&format!("players/{player}/runs?limit={PAGE_LENGTH}{before}")).await?)
}

pub async fn archive(before: Option<Day>) -> Reply<Archive> {
    let before = before.map(|day| format!("&before={day}")).unwrap_or_default();
    read(get(&format!("archive?limit={PAGE_LENGTH}{before}")).await?)
}

/// `code` is its player's watch code, which a stranger needs.
pub async fn replay(run: RunId, code: Option<String>) -> Reply<Replay> {
    read(get(&format!("runs/{run}{}", query(code.as_deref()))).await?)
}

pub fn replay_file(run: RunId, code: Option<&str>) -> String {
    format!("/api/v1/runs/{run}/file{}", query(code))
}

fn query(code: Option<&str>) -> String {
    code.map(|code| format!("?code={}", escaped(code))).unwrap_or_default()
}

fn escaped(text: &str) -> String {
    js_sys::encode_uri_component(text).into()
}
