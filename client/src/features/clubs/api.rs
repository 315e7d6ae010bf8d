//! Calls under `/clubs`.

use gloo_net::http::Method;
use parlor_shared::{
    day::Day,
    protocol::{
        ClubId, PlayerId,
        api::{ClubChange, ClubSummary, HeadToHead, Joining, MemberChange, NewClub},
    },
};

use crate::net::api::{Reply, call, escaped, execute, get, json, read};

pub async fn own_clubs() -> Reply<Vec<ClubSummary>> {
    read(get("clubs").await?)
}

pub async fn create(wanted: NewClub) -> Reply<ClubSummary> {
    read(call(Method::POST, "clubs", json(&wanted)).await?)
}

pub async fn look_up(code: String) -> Reply<ClubSummary> {
    read(get(&format!("clubs/codes/{}", escaped(&code))).await?)
}

pub async fn join(code: String, joining: Joining) -> Reply<ClubSummary> {
    read(call(Method::POST, &format!("clubs/codes/{}", escaped(&code)), json(&joining)).await?)
}

pub async fn record(club: ClubId, against: PlayerId) -> Reply<Vec<HeadToHead>> {
    read(get(&format!("clubs/{club}/members/{against}/record")).await?)
}

pub fn results_file(club: ClubId, month: Day) -> String {
    format!("/api/v1/clubs/{club}/results.csv?day={month}")
}

/// Its effect comes back over the socket.
#[derive(Clone)]
pub enum Change {
    Settings(ClubChange),
    NewCode,
    Member(PlayerId, MemberChange),
    Remove(PlayerId),
    Close,
}

pub async fn apply(club: ClubId, change: Change) -> Reply<()> {
    let (method, rest, body) = match change {
        Change::Settings(settings) => (Method::PATCH, String::new(), json(&settings)),
        Change::NewCode => (Method::POST, "/code".into(), None),
        Change::Member(player, change) => {
            (Method::PATCH, format!("/members/{player}"), json(&change))
        }
        Change::Remove(player) => (Method::DELETE, format!("/members/{player}"), None),
        Change::Close => (Method::DELETE, String::new(), None),
    };
    execute(method, &format!("clubs/{club}{rest}"), body).await
}
