//! A real installation per test, and players who speak the real protocol.

mod api;
mod certificates;
mod client;
pub mod contract;
mod database;
mod node;
mod player;
mod site;

use std::time::Duration;

pub use self::{
    api::Api,
    certificates::make_certificates,
    client::Client,
    database::{BackEnd, Database, redis_url},
    node::Node,
    player::Player,
    site::{DAY, OPERATOR_TOKEN, Site},
};

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub async fn in_time<T>(what: &str, work: impl Future<Output = T>) -> T {
    tokio::time::timeout(TIMEOUT, work)
        .await
        .unwrap_or_else(|_| panic!("waited in vain for {what}"))
}

/// For the few conditions that send no event, such as a row that a background task writes.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let mut polls = tokio::time::interval(Duration::from_millis(25));
    in_time(what, async {
        while !holds().await {
            polls.tick().await;
        }
    })
    .await;
}

/// Waits for the first event that matches, and gives back an expression of its fields.
macro_rules! await_event {
    ($client:expr, $pattern:pat $(if $guard:expr)? => $value:expr) => {
        $client.event(stringify!($pattern $(if $guard)?), |event| match event.clone() {
            $pattern $(if $guard)? => Some($value),
            _ => None,
        }).await
    };
    ($client:expr, $pattern:pat $(if $guard:expr)?) => {
        await_event!($client, $pattern $(if $guard)? => ())
    };
}
pub(crate) use await_event;
