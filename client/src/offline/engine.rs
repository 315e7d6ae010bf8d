//! Begins the device's runs, finds them again, and takes over those of the server.

use parlor_shared::{
    day::Timestamp,
    flat::{Flat, Ints},
    game::{DealError, Document},
    games::WHOLE_CATALOG,
    protocol::{ErrorCode, RunId, RunInfo, RunKind, api::Record},
    replica::Replica,
    run::{Action, Run, RunState},
    upload::Continuation,
};

use super::{
    DeviceRun, Engine, Interruption, Later,
    device_run::RefereedRun,
    progress,
    storage::{self, State},
    stored_run::{self, InterruptedRun, StoredRun},
    trial, uploads,
};
use crate::{
    address::{Intent, Position},
    net::api::Reply,
};

pub struct Rules;

impl Engine for Rules {
    fn find(&self, intent: &Intent) -> Option<Box<dyn DeviceRun>> {
        let run = match *intent {
            Intent::Resume(run) => RefereedRun::load(State::Open, run)
                .or_else(|| RefereedRun::load(State::Finished, run)),
            _ => stored_run::all::<StoredRun>(State::Open)
                .find(|run| asks_for(intent, &run.info))
                .and_then(|run| RefereedRun::load(State::Open, run.info.id)),
        };
        Some(Box::new(run?))
    }

    fn begin(
        &self,
        game: &str,
        mode: &str,
        setup: Option<Document>,
        now: Timestamp,
    ) -> Reply<Box<dyn DeviceRun>> {
        let rules = WHOLE_CATALOG.find(game).ok_or(ErrorCode::NotFound)?;
        let is_own_board = setup.as_ref().is_some_and(|it| rules.own_board(mode, it).is_some());
        let mode = rules.mode(mode, setup.as_ref()).map_err(refusal)?;
        // Only the server knows whether an own board would give a daily away.
        if mode.terms.time_limit_ms.is_some() || is_own_board {
            return Err(ErrorCode::Unavailable);
        }
        let is_won =
            |level: &String| progress::known_record(game).bests.iter().any(|it| it.mode == *level);
        if !mode.requires.as_ref().is_none_or(is_won) {
            return Err(ErrorCode::Locked);
        }
        let info = RunInfo {
            id: RunId(-now),
            game: game.to_owned(),
            mode: mode.name,
            kind: RunKind::Offline,
            day: None,
            starts_at: now,
            rules_version: rules.rules_version(),
        };
        let upload = stored_run::empty_upload(&info, setup, None);
        let deal = rules.deal(&upload.deal_request()).map_err(refusal)?;
        let start = Run::begin(rules, &deal).and_then(|run| run.state_by(rules));
        let start = start.map_err(|_| ErrorCode::Internal)?;
        let stored = StoredRun { info, start, secret: deal.secret, upload, result: None };
        let mut run = RefereedRun::new(stored).ok_or(ErrorCode::Internal)?;
        run.store();
        Ok(Box::new(run))
    }

    fn try_from(
        &self,
        position: Position,
        setup: fn(&RunInfo) -> Option<Document>,
        now: Timestamp,
    ) -> Later<Reply<Box<dyn DeviceRun>>> {
        Box::pin(async move { Ok(Box::new(trial::begin(position, setup, now).await?) as _) })
    }

    fn note_interruption(&self, replica: &Replica, setup: Option<Document>) {
        let info = replica.info().clone();
        let confirmed =
            WHOLE_CATALOG.find(&info.game).map(|game| replica.confirmed().state_by(game));
        let Some(Ok(confirmed)) = confirmed else { return };
        let predictions = replica.predictions().cloned().collect();
        let run = InterruptedRun { info, setup, confirmed, predictions };
        storage::write(
            State::Interrupted,
            run.info.id,
            &serde_json::to_string(&run).unwrap_or_default(),
        );
    }

    fn find_interruption(&self, intent: &Intent) -> Option<Interruption> {
        let mut all = stored_run::all::<InterruptedRun>(State::Interrupted);
        let InterruptedRun { info, confirmed, predictions, .. } =
            all.find(|run| asks_for(intent, &run.info))?;
        let mode = WHOLE_CATALOG.find(&info.game)?.mode(&info.mode, None);
        let is_help = |(action, _): &(Ints, _)| {
            matches!(Action::from_ints(action), Ok(Action::Undo | Action::Hint))
        };
        let RunState { tally, .. } = confirmed;
        let is_assisted =
            tally.used.undos + tally.used.hints > 0 || predictions.iter().any(is_help);
        Some(Interruption {
            run: info.id,
            is_ranked: mode.is_ok_and(|it| it.has_leaderboard) && !is_assisted,
        })
    }

    fn take_over(&self, run: RunId) -> Option<Box<dyn DeviceRun>> {
        let InterruptedRun { info, setup, confirmed, predictions } =
            stored_run::read(State::Interrupted, run)?;
        let continues = Continuation { run, seq: confirmed.tally.seq };
        let upload = stored_run::empty_upload(&info, setup, Some(continues));
        let secret = upload.secret(WHOLE_CATALOG.find(&info.game)?).ok()?;
        let mut taken =
            RefereedRun::new(StoredRun { info, start: confirmed, secret, upload, result: None })?;
        for (action, time_ms) in predictions {
            if Action::from_ints(&action).ok().and_then(|it| taken.take(it, time_ms).ok()).is_none()
            {
                break;
            }
        }
        taken.store();
        storage::remove(State::Interrupted, run);
        Some(Box::new(taken))
    }

    fn add_progress(&self, game: &str, record: Record) -> Record {
        progress::add(game, record)
    }

    fn upload(&self, has_tail: Box<dyn Fn(RunId) -> bool>) -> Later<Reply<usize>> {
        Box::pin(async move { uploads::hand_in(&has_tail).await })
    }
}

fn asks_for(intent: &Intent, run: &RunInfo) -> bool {
    match intent {
        Intent::Resume(id) => run.id == *id,
        Intent::Start { game, mode, setup } => {
            let mode = WHOLE_CATALOG.find(game).map(|game| game.mode(mode, setup.as_ref()));
            run.game == *game
                && run.day.is_none()
                && mode.is_some_and(|it| it.is_ok_and(|it| it.name == run.mode))
        }
        Intent::Practice { game, day } => run.game == *game && run.day == Some(*day),
        _ => false,
    }
}

fn refusal(error: DealError) -> ErrorCode {
    match error {
        DealError::NoSuchMode => ErrorCode::NotFound,
        DealError::BadSetup(_) => ErrorCode::BadRequest,
        DealError::Unsolvable => ErrorCode::Unsolvable,
        DealError::OverBudget => ErrorCode::OverBudget,
    }
}
