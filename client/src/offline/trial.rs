//! "Try from here": a replay's position, to play on from with all the hints and nothing at stake.

use parlor_shared::{
    day::Timestamp,
    game::{Document, Terms, UNLIMITED, dealt_mode},
    games::WHOLE_CATALOG,
    protocol::{ErrorCode, RunId, RunInfo, RunKind},
    replay::Replay,
};

use super::{
    device_run::RefereedRun,
    stored_run::{self, StoredRun},
};
use crate::{
    address::Position,
    net::api::{self, Reply},
};

pub async fn begin(
    Position { run, seq, code }: Position,
    find_setup: fn(&RunInfo) -> Option<Document>,
    now: Timestamp,
) -> Reply<RefereedRun> {
    let replay: Replay =
        api::read(api::get(&api::with_code(format!("runs/{run}"), code.as_deref())).await?)?;
    from_replay(&replay, seq, find_setup(&replay.run), now).ok_or(ErrorCode::BadRequest)
}

fn from_replay(
    replay: &Replay,
    seq: u32,
    setup: Option<Document>,
    now: Timestamp,
) -> Option<RefereedRun> {
    let game = WHOLE_CATALOG.find(&replay.run.game)?;
    let run = replay.run_after(game, seq as usize).ok().filter(|run| !run.is_over())?;
    let mut start = run.state_by(game).ok()?;
    let Terms { undo, restarts, extras, .. } = start.terms;
    start.terms = Terms { undo, restarts, extras, hints: UNLIMITED, ..Terms::default() };
    start.tally.paused_at_ms = None;
    let info = RunInfo {
        id: RunId(-now),
        mode: dealt_mode(&replay.run.mode).unwrap_or(&replay.run.mode).to_owned(),
        kind: RunKind::Practice,
        day: None,
        starts_at: now - start.tally.time_ms as i64,
        ..replay.run.clone()
    };
    let upload = stored_run::empty_upload(&info, setup, None);
    let secret = upload.secret(game).ok()?;
    RefereedRun::new(StoredRun { info, start, secret, upload, result: None })
}
