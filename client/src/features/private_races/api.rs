//! Calls under `/races`.

use gloo_net::http::Method;
use parlor_shared::protocol::{
    ErrorCode, Lobby, PlayerId, RaceSummary,
    api::{
        Entering, EntrantChange, EntrantRow, RaceChange, RaceRequest, RaceResults, RoundPlan,
        RoundResults,
    },
};

use crate::{
    net::api::{Reply, call, escaped, execute, get, json, read},
    text::{self, t},
    ui::form::Calls,
};

pub const CALLS: Calls = Calls { name: "race", explain };

fn explain(code: ErrorCode) -> String {
    match code {
        ErrorCode::Locked => t!("race.locked.detail"),
        ErrorCode::LockedName => t!("race.error.locked_name"),
        ErrorCode::Full => t!("race.full.detail"),
        ErrorCode::NotFound => t!("race.unknown.detail"),
        ErrorCode::NotReady => t!("race.error.too_late"),
        ErrorCode::Forbidden => t!("race.error.not_host"),
        ErrorCode::BadRequest => t!("race.error.plan"),
        code => text::error(code),
    }
}

pub async fn create(wanted: RaceRequest) -> Reply<Lobby> {
    read(call(Method::POST, "races", json(&wanted)).await?)
}

pub async fn lobby(code: String) -> Reply<Lobby> {
    read(get(&format!("races/{}", escaped(&code))).await?)
}

pub async fn own_races() -> Reply<Vec<RaceSummary>> {
    read(get("me/races").await?)
}

pub async fn entrants(code: String) -> Reply<Vec<EntrantRow>> {
    read(get(&format!("races/{code}/entrants")).await?)
}

pub async fn results(code: String) -> Reply<RaceResults> {
    read(get(&format!("races/{code}/results")).await?)
}

pub async fn round(code: String, round: u32) -> Reply<RoundResults> {
    read(get(&format!("races/{code}/rounds/{round}")).await?)
}

pub fn results_file(code: &str) -> String {
    format!("/api/v1/races/{code}/results.csv")
}

/// Its effect comes back over the socket.
#[derive(Clone)]
pub enum Change {
    Settings(RaceChange),
    OwnName(String),
    Entrant(PlayerId, EntrantChange),
    Round(u32, RoundPlan),
    EndRound(u32),
    End,
}

pub async fn apply(code: String, change: Change) -> Reply<()> {
    let (method, rest, body) = match change {
        Change::Settings(settings) => (Method::PATCH, String::new(), json(&settings)),
        Change::OwnName(name) => (Method::POST, "/entrants".into(), json(&Entering { name })),
        Change::Entrant(player, change) => {
            (Method::PATCH, format!("/entrants/{player}"), json(&change))
        }
        Change::Round(round, plan) => (Method::PUT, format!("/rounds/{round}"), json(&plan)),
        Change::EndRound(round) => (Method::POST, format!("/rounds/{round}/end"), None),
        Change::End => (Method::POST, "/end".into(), None),
    };
    execute(method, &format!("races/{code}{rest}"), body).await
}

/// For a button that makes the change.
pub fn changing(code: &str, change: Change) -> impl Fn() + Send + Sync + use<> {
    let code = code.to_owned();
    move || CALLS.send(apply(code.clone(), change.clone()))
}
