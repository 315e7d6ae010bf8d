//! Runs that a device has refereed. They earn levels, stars, coins and own bests, and never a rank.

mod routes;
mod store;

use std::sync::Arc;

use parlor_shared::{
    game::{AnyGame, Deal, MAX_ACTIONS, Outcome},
    protocol::{ErrorCode, PlayerId, api::FinishedRun},
    run::{Diff, Entry, Referee, Run},
    upload::{Continuation, Upload, UploadError},
};

pub use self::routes::routes;
use self::store::{Checked, Origin};
use crate::{
    features::{
        free_play,
        leaderboards::{self, store::UNRANKED},
        players::Account,
        runs::{self, store::StoredRun},
    },
    platform::{
        error::{Error, Result},
        limits::{Rate, TokenBuckets},
        node::Node,
    },
};

/// No more than a socket could write in the same time.
const ACTIONS_PER_PLAYER: Rate = Rate::per_second(50).with_burst(2 * MAX_ACTIONS);
/// Each takes two statements of one transaction.
const MAX_PURCHASES: usize = 200;
const ID_DIGITS: usize = 32;

pub struct Uploads {
    node: Arc<Node>,
    actions: TokenBuckets<PlayerId>,
}

/// What the rules have made of an upload.
struct Played {
    mode: String,
    deal: Arc<Deal>,
    /// From the deal.
    log: Vec<Entry>,
    outcome: Outcome,
}

fn bad_request(why: impl ToString) -> Error {
    Error::denied(ErrorCode::BadRequest, why.to_string())
}

impl From<UploadError> for Error {
    fn from(error: UploadError) -> Self {
        bad_request(error)
    }
}

impl Uploads {
    pub fn new(node: Arc<Node>) -> Self {
        Self { node, actions: TokenBuckets::new(ACTIONS_PER_PLAYER) }
    }

    /// Stores all of the run or none of it. A repeated upload gets the first one's answer.
    pub async fn take(&self, player: &Account, upload: Upload) -> Result<FinishedRun> {
        let db = &self.node.db;
        if upload.id.len() != ID_DIGITS || !upload.id.bytes().all(|it| it.is_ascii_hexdigit()) {
            return Err(bad_request(format!("id must be {ID_DIGITS} hexadecimal digits")));
        }
        let id = upload.id.clone();
        let started_at = upload.started_at;
        if let Some(stored) = store::find(db, player.id, &id).await? {
            return Ok(stored);
        }
        // One from an earlier release is played by the present rules, so that none is stranded.
        let game = self.node.game(&upload.game)?;
        if upload.rules_version > game.rules_version() {
            let why = "this run was played with a newer release; try again";
            return Err(Error::denied(ErrorCode::Unavailable, why));
        }
        let (played, origin) = match upload.continues {
            None => (self.play_from_deal(player, game, upload).await?, None),
            Some(continuation) => {
                let (run, stored_log) = self.continued_run(player, &upload, continuation).await?;
                let known = stored_log[..continuation.seq as usize].to_vec();
                let played = self.play_on(player, game, (&run, known), upload).await?;
                let origin = Origin::new(run, continuation.seq, &stored_log, &played.log);
                if let Some(finished) = origin.same_result(&played.log) {
                    return Ok(finished);
                }
                (played, Some(origin))
            }
        };
        let Played { mode, deal, log, outcome } = played;
        if log.iter().filter(|entry| matches!(entry.diff, Diff::Buy(_))).count() > MAX_PURCHASES {
            let why = format!("a run has at most {MAX_PURCHASES} purchases");
            return Err(Error::denied(ErrorCode::TooLarge, why));
        }
        let best_under = self.place_of_best(player, game, &mode, &outcome).await?;
        let checked = Checked {
            id: id.clone(),
            game: game.name(),
            mode,
            started_at,
            deal,
            log,
            outcome,
            best_under,
        };
        store::save(&self.node, player, checked, origin).await?;
        store::find(db, player.id, &id)
            .await?
            .ok_or(Error::Timeout("another device of this player"))
    }

    async fn play_from_deal(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        upload: Upload,
    ) -> Result<Played> {
        let mode = game.mode(&upload.mode, upload.setup.as_ref())?;
        let own_board = upload.setup.as_ref().and_then(|it| game.own_board(&upload.mode, it));
        if mode.terms.time_limit_ms.is_some() || own_board.is_some() {
            return Err(bad_request("only the server deals this mode"));
        }
        free_play::refuse_if_locked(&self.node, player, game, &mode).await?;
        self.admit(player, upload.steps.len())?;
        let play = move || {
            let deal = game.deal(&upload.deal_request())?;
            let (log, outcome) = upload.check(Referee::begin(game, &deal)?)?;
            Ok(Played { mode: mode.name, deal: deal.into(), log, outcome })
        };
        self.node.solvers.review(player.id, play).await?
    }

    async fn continued_run(
        &self,
        player: &Account,
        upload: &Upload,
        Continuation { run, seq }: Continuation,
    ) -> Result<(StoredRun, Vec<Entry>)> {
        let stored = runs::store::find_run(&self.node.db, run).await?;
        let stored = stored.filter(|it| it.player == player.id).ok_or(Error::not_found("run"))?;
        let (log, _) = runs::store::read_log(&self.node.db, run).await?;
        if stored.seat.is_some() {
            Err(bad_request("a race cannot go on offline"))
        } else if (&stored.info.game, &stored.info.mode) != (&upload.game, &upload.mode) {
            Err(bad_request("the run that it continues has another game or mode"))
        } else if log.len() < seq as usize {
            Err(bad_request(format!("the run that it continues has only {} actions", log.len())))
        } else {
            Ok((stored, log))
        }
    }

    /// The run's own secret plays no part, so that not even a refusal tells anything of it.
    async fn play_on(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        (stored, mut log): (&StoredRun, Vec<Entry>),
        upload: Upload,
    ) -> Result<Played> {
        self.admit(player, log.len() + upload.steps.len())?;
        let deal = stored.deal.clone();
        let play = move || {
            let mut run = Run::begin(game, &deal)?;
            log.iter().try_for_each(|entry| run.apply(&entry.diff, entry.time_ms))?;
            let referee = Referee::resume(game, run, &upload.secret(game)?)?;
            let (entries, outcome) = upload.check(referee)?;
            log.extend(entries);
            Ok(Played { mode: upload.mode, deal, log, outcome })
        };
        self.node.solvers.review(player.id, play).await?
    }

    fn admit(&self, player: &Account, actions: usize) -> Result<()> {
        if actions > MAX_ACTIONS as usize {
            Err(Error::denied(
                ErrorCode::TooLarge,
                format!("a run has at most {MAX_ACTIONS} actions"),
            ))
        } else if self.actions.spend_many(player.id, actions as u32) {
            Ok(())
        } else {
            Err(Error::too_fast("too many actions at once", self.actions.time_for(actions as u32)))
        }
    }

    /// The name under which the run may become a best. It is never that of a leaderboard.
    async fn place_of_best(
        &self,
        player: &Account,
        game: &dyn AnyGame,
        mode: &str,
        outcome: &Outcome,
    ) -> Result<Option<String>> {
        let Ok(rules) = game.mode(mode, None) else { return Ok(Some(mode.to_owned())) };
        if !rules.has_leaderboard {
            let is_practice = rules.terms.time_limit_ms.is_some();
            return Ok((!is_practice).then_some(rules.name));
        }
        let ranked =
            leaderboards::store::best_key(&self.node.db, player.id, game.name(), mode).await?;
        let is_better =
            outcome.merit.rank_key.is_some_and(|key| ranked.is_none_or(|it| key.get() < it));
        Ok(is_better.then(|| format!("{UNRANKED}{mode}")))
    }
}
