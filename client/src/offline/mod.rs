//! Play without the server. The [`Engine`] deals, referees and uploads, and is fetched apart.

mod device_run;
mod engine;
pub mod kept;
mod notices;
mod progress;
pub mod storage;
mod stored_run;
mod trial;
mod uploads;

use std::pin::Pin;

use leptos::prelude::*;
use parlor_shared::{
    day::Timestamp,
    game::{Document, Refusal},
    protocol::{RunId, RunInfo, RunResult, api::Record},
    replica::Replica,
    run::{Action, Diff, Run},
};

use crate::{
    address::{Intent, Position},
    net::{Connection, api::Reply},
    ui::{self, lazy},
};

type Later<T> = Pin<Box<dyn Future<Output = T>>>;

/// A run that this device referees.
pub trait DeviceRun {
    fn info(&self) -> &RunInfo;
    fn run(&self) -> &Run;
    fn result(&self) -> Option<&RunResult>;
    /// It is stored before this returns.
    fn act(&mut self, action: &Action, time_ms: u64) -> Result<Diff, Refusal>;
    /// Whether another tab has played it since this one did.
    fn is_superseded(&self) -> bool;
}

/// A run of the server's that was on show when the connection went.
#[derive(Clone, Copy)]
pub struct Interruption {
    pub run: RunId,
    /// Whether to go on without the server would cost it a place on a leaderboard.
    pub is_ranked: bool,
}

/// It is a trait, so that its callers do not pull its code into their own parts.
pub trait Engine {
    /// The device's own run that this address means, if it has one.
    fn find(&self, intent: &Intent) -> Option<Box<dyn DeviceRun>>;
    fn begin(
        &self,
        game: &str,
        mode: &str,
        setup: Option<Document>,
        now: Timestamp,
    ) -> Reply<Box<dyn DeviceRun>>;
    /// Plays on from a replay's position, and stores nothing. `setup` finds a run's own rules.
    fn try_from(
        &self,
        position: Position,
        setup: fn(&RunInfo) -> Option<Document>,
        now: Timestamp,
    ) -> Later<Reply<Box<dyn DeviceRun>>>;

    /// Stores where the run stands, in case it has to go on here.
    fn note_interruption(&self, replica: &Replica, setup: Option<Document>);
    fn find_interruption(&self, intent: &Intent) -> Option<Interruption>;
    /// What the run had yet to reveal is dealt afresh.
    fn take_over(&self, run: RunId) -> Option<Box<dyn DeviceRun>>;

    /// The server's record, with all that it has yet to hear of.
    fn add_progress(&self, game: &str, record: Record) -> Record;
    /// Returns how many it has handed in. A run waits while `has_tail` says so of what it continues.
    fn upload(&self, has_tail: Box<dyn Fn(RunId) -> bool>) -> Later<Reply<usize>>;
}

/// `None` if its code has never been fetched, and cannot be now.
pub async fn engine() -> Option<&'static dyn Engine> {
    #[cfg_attr(feature = "split", wasm_split_helpers::wasm_split(offline, fallible))]
    fn load() -> Result<&'static dyn Engine, wasm_split_helpers::SplitLoaderError> {
        Ok(&engine::Rules)
    }
    #[cfg(feature = "split")]
    return load().await.ok();
    #[cfg(not(feature = "split"))]
    load().ok()
}

/// The player's record in a game, as the device best knows it. `only` leaves out other modes' bests.
pub async fn record(connection: Connection, game: &str, only: Option<String>) -> Reply<Record> {
    if !storage::has_any() {
        return kept::record(connection, game, only.as_deref()).await;
    }
    let mut record = kept::record(connection, game, None).await?;
    if let Some(engine) = engine().await {
        record = engine.add_progress(game, record);
    }
    record.bests.retain(|best| only.as_ref().is_none_or(|mode| best.mode == *mode));
    Ok(record)
}

/// For the home screen: what works without a network, and what waits for one.
pub fn notices() -> AnyView {
    let connection = Connection::get();
    let is_due = Memo::new(move |was_due| {
        storage::follow();
        was_due == Some(&true)
            || connection.is_lost()
            || storage::was_cleared()
            || !storage::runs(storage::State::Finished).is_empty()
    });
    ui::live(move || {
        ui::maybe(is_due.get().then(|| untrack(|| ui::when_ready(lazy!(offline, notices::view())))))
    })
}
