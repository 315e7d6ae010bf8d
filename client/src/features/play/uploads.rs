//! Whenever there is a connection, hands in what the device has refereed, and readies it for the next gap.

use gloo_timers::future::TimeoutFuture;
use leptos::task::spawn_local;

use super::outbox::Outbox;
use crate::{
    games::GAMES,
    net::Connection,
    offline::{
        self, kept,
        storage::{self, State},
    },
    text::t,
    ui::popup,
};

const LOOK_EVERY_MS: u32 = 1_000;
const REST_MS: u32 = 4_000;
/// The first screen has the network to itself for this many looks.
const LOOKS_BEFORE_FETCHING: u32 = 5;

pub fn start(connection: Connection, outbox: Outbox) {
    spawn_local(async move {
        for look in 0.. {
            TimeoutFuture::new(LOOK_EVERY_MS).await;
            if connection.is_online() {
                forget_interruptions(outbox);
                if !hand_in(connection, outbox).await {
                    TimeoutFuture::new(REST_MS).await;
                }
            }
            if look == LOOKS_BEFORE_FETCHING {
                keep_missing_records(connection).await;
            }
        }
    });
}

/// Once the server has their actions, they may go on anywhere.
fn forget_interruptions(outbox: Outbox) {
    let over = storage::runs(State::Interrupted).into_iter().filter(|&run| !outbox.has_tail(run));
    over.for_each(|run| storage::remove(State::Interrupted, run));
}

/// Returns whether it is worth looking again soon.
async fn hand_in(connection: Connection, outbox: Outbox) -> bool {
    if storage::runs(State::Finished).is_empty() {
        return true;
    }
    let Some(engine) = offline::engine().await else { return false };
    let mut total = 0;
    while let Ok(count @ 1..) = engine.upload(Box::new(move |run| outbox.has_tail(run))).await {
        total += count;
    }
    if total > 0 {
        connection.refetch();
        popup::say(t!("offline.sent", count = total));
    }
    total > 0
}

async fn keep_missing_records(connection: Connection) {
    for path in GAMES.iter().map(|game| kept::record_path(game.name())) {
        if connection.is_online() && kept::copy_of(&path).is_none() {
            _ = kept::fetch(&path).await;
        }
    }
}
