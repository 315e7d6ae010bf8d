//! A run with its referee, on the device.

use parlor_shared::{
    game::Refusal,
    games::WHOLE_CATALOG,
    lean,
    protocol::{RunId, RunInfo, RunResult},
    replay::Step,
    run::{Action, Diff, Referee, Run},
};

use super::{
    DeviceRun,
    progress::{self, Gain},
    storage::{self, State},
    stored_run::StoredRun,
};

pub struct RefereedRun {
    stored: StoredRun,
    referee: Referee,
    /// What this tab last stored or read; `None` for a run that is not stored.
    text: Option<String>,
}

impl RefereedRun {
    /// It is not stored until [`store`](Self::store) is called.
    pub fn new(stored: StoredRun) -> Option<Self> {
        let game = WHOLE_CATALOG.find(&stored.info.game)?;
        let mut run = Run::restore(game, &stored.start).ok()?;
        stored.upload.steps.iter().try_for_each(|step| step.apply_to(&mut run).map(drop)).ok()?;
        let referee = Referee::resume(game, run, &stored.secret).ok()?;
        Some(Self { stored, referee, text: None })
    }

    pub fn load(state: State, run: RunId) -> Option<Self> {
        let text = storage::read(state, run)?;
        let loaded = Self::new(lean::read_json(&text).ok()?)?;
        Some(Self { text: Some(text), ..loaded })
    }

    /// Takes an action that has been paid for, if it costs anything.
    pub fn take(&mut self, action: Action, time_ms: u64) -> Result<Diff, Refusal> {
        let entry = self.referee.act(action, time_ms)?;
        let StoredRun { info, upload, result, .. } = &mut self.stored;
        upload.steps.push(Step::from(&entry));
        upload.outcome = self.referee.run().outcome();
        *result = upload.outcome.map(|outcome| {
            let Gain { is_best, coins } =
                progress::gain(&progress::known_record(&info.game), &info.mode, &outcome);
            let ended_at = info.starts_at + entry.time_ms as i64;
            RunResult {
                outcome,
                ended_at,
                leaderboard: None,
                is_best,
                coins_paid: coins,
                review: None,
            }
        });
        Ok(entry.diff)
    }

    pub fn store(&mut self) {
        let id = self.stored.info.id;
        let text = self.text.insert(serde_json::to_string(&self.stored).unwrap_or_default());
        if self.stored.result.is_none() {
            return storage::write(State::Open, id, text);
        }
        storage::write(State::Finished, id, text);
        storage::remove(State::Open, id);
    }

    fn can_pay(&self) -> bool {
        let price = self.run().terms().tool_price.unwrap_or(0);
        progress::known_record(&self.stored.info.game).coins >= price.into()
    }
}

impl DeviceRun for RefereedRun {
    fn info(&self) -> &RunInfo {
        &self.stored.info
    }

    fn run(&self) -> &Run {
        self.referee.run()
    }

    fn result(&self) -> Option<&RunResult> {
        self.stored.result.as_ref()
    }

    fn act(&mut self, action: &Action, time_ms: u64) -> Result<Diff, Refusal> {
        if matches!(action, Action::Buy(_)) && !self.can_pay() {
            return Err(Refusal::NotEnoughCoins);
        }
        let diff = self.take(action.clone(), time_ms)?;
        match &mut self.stored.result {
            _ if self.text.is_some() => self.store(),
            Some(unstored) => {
                *unstored = RunResult { is_best: false, coins_paid: 0, ..unstored.clone() }
            }
            None => {}
        }
        Ok(diff)
    }

    /// If the storage has been cleared, the next action stores the run again.
    fn is_superseded(&self) -> bool {
        let id = self.stored.info.id;
        let is_in_play = self.text.is_some() && self.stored.result.is_none();
        is_in_play
            && match storage::read(State::Open, id) {
                Some(text) => Some(text) != self.text,
                None => {
                    storage::read(State::Finished, id).is_some()
                        || storage::uploaded_as(id).is_some()
                }
            }
    }
}
