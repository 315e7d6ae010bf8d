//! Hands finished runs in. One stays on the device until the server's record of the player has it.

use std::cell::RefCell;

use gloo_net::http::Method;
use parlor_shared::protocol::{ErrorCode, RunId, api::FinishedRun};

use super::{
    kept,
    storage::{self, State, UPLOADED},
    stored_run::{self, StoredRun},
};
use crate::net::api::{self, Reply};

/// The record is fetched after this many, and may be a hundred kilobytes long.
const RUNS_PER_BATCH: usize = 20;
const MOST_REMEMBERED: usize = 40;

thread_local! {
    /// Each is offered again once the page is loaded again, which may be with a release that takes it.
    static REFUSED: RefCell<Vec<RunId>> = RefCell::default();
}

pub fn is_refused(run: RunId) -> bool {
    REFUSED.with_borrow(|refused| refused.contains(&run))
}

pub async fn hand_in(has_tail: &dyn Fn(RunId) -> bool) -> Reply<usize> {
    let mut waiting = stored_run::finished();
    waiting.retain(|run| !is_refused(run.info.id));
    // A later level needs this one.
    let due = waiting.into_iter().take_while(|run| !has_tail(run.info.id)).take(RUNS_PER_BATCH);
    let mut taken = Vec::new();
    let mut failure = None;
    for StoredRun { info, upload, .. } in due {
        let answer = api::call(Method::POST, "me/runs", api::json(&upload)).await;
        match answer.and_then(api::read::<FinishedRun>) {
            Ok(stored) => taken.push((info, stored.run.id)),
            Err(code @ (ErrorCode::Unavailable | ErrorCode::TooFast | ErrorCode::Unauthorized)) => {
                failure = Some(code);
                break;
            }
            Err(_) => {
                REFUSED.with_borrow_mut(|refused| refused.push(info.id));
                storage::notify();
            }
        }
    }
    let mut refreshed = Vec::new();
    for (run, stored_as) in &taken {
        if !refreshed.contains(&&run.game) {
            kept::fetch(&kept::record_path(&run.game)).await?;
            refreshed.push(&run.game);
        }
        remember(run.id, *stored_as);
        storage::remove(State::Finished, run.id);
    }
    failure.filter(|_| taken.is_empty()).map_or(Ok(taken.len()), Err)
}

fn remember(run: RunId, stored_as: RunId) {
    let before = UPLOADED.get().unwrap_or_default();
    let older = before.lines().take(MOST_REMEMBERED - 1);
    UPLOADED.set(&older.fold(format!("{run} {stored_as}"), |lines, line| lines + "\n" + line));
}
