//! A link that dares anyone to beat one result. Nothing is stored: its code is the run's id, signed.

mod routes;

use std::sync::Arc;

use parlor_shared::{
    day::Day,
    game::DAILY,
    protocol::{
        ErrorCode, RunId,
        api::{Attempt, Challenge},
    },
};
use subtle::ConstantTimeEq;

pub use self::routes::routes;
use crate::{
    features::{
        access::{Access, Subject, Viewer, Visibility},
        heats::Heats,
        play::{Opened, Play, Requester},
        players::Account,
        runs::{self, Seat, store::StoredRun},
    },
    platform::{
        error::{Error, Result},
        node::Node,
    },
};

const SIGNATURE_BYTES: usize = 8;

pub struct Challenges {
    pub node: Arc<Node>,
    pub access: Arc<Access>,
    pub play: Arc<Play>,
    pub heats: Arc<Heats>,
}

/// What a challenge's race is to the player who takes it.
enum Stakes {
    RankedAttempt(Day),
    AttemptUnderWay(RunId),
    None,
}

impl Challenges {
    /// For one of the player's own results.
    pub async fn code(&self, player: &Account, run: RunId) -> Result<String> {
        let (privacy, stored) = self.access.finished_run(run).await?;
        if stored.player != player.id {
            return Err(Error::not_found("replay"));
        } else if !can_be_raced(&stored) {
            let why = "a result under review, or of a private round, is no challenge";
            return Err(Error::denied(ErrorCode::Forbidden, why));
        }
        self.sign(&privacy.owner, run)
    }

    /// `viewer` is `None` for whoever fetches the link's preview.
    pub async fn describe(&self, viewer: Option<&Account>, code: &str) -> Result<Challenge> {
        let (sender, stored) = self.open(viewer, code).await?;
        let is_ranked = match viewer {
            Some(viewer) => matches!(self.stakes(viewer, &stored).await?, Stakes::RankedAttempt(_)),
            None => false,
        };
        let ghost = runs::ghost(&self.node, &stored, sender.player()).await?;
        Ok(Challenge { run: stored.info, ghost, is_ranked })
    }

    pub async fn race(
        &self,
        player: &Account,
        code: &str,
        rules_version: Option<u32>,
        requester: &Requester,
    ) -> Result<Opened> {
        let (_, ghost) = self.open(Some(player), code).await?;
        let game = self.node.game_with_rules(&ghost.info.game, rules_version)?;
        match self.stakes(player, &ghost).await? {
            Stakes::RankedAttempt(day) => {
                self.heats.attempt_beside(player, (game, day), ghost.info.id, requester).await
            }
            Stakes::AttemptUnderWay(run) => self.play.resume(player, run, None, requester).await,
            Stakes::None => {
                if let Some(day) = ghost.info.day {
                    let daily = Subject::Daily { game: game.name(), day };
                    self.access.require_full(player.into(), daily, "daily").await?;
                }
                self.heats.race_ghost(player, &ghost, rules_version, requester).await
            }
        }
    }

    /// A new watch code ends these links too.
    fn sign(&self, sender: &Account, run: RunId) -> Result<String> {
        let signature = self.node.sign(&format!("challenge/{run}/{}", sender.watch_code))?;
        Ok(format!("{run}-{}", hex::encode(&signature[..SIGNATURE_BYTES])))
    }

    /// Every refusal is the same, so that none tells whether a run exists.
    async fn open(&self, account: Option<&Account>, code: &str) -> Result<(Account, StoredRun)> {
        let unknown = || Error::not_found("challenge");
        let run = code.split_once('-').and_then(|(run, _)| run.parse().ok()).ok_or_else(unknown)?;
        let (privacy, stored) = match self.access.finished_run(RunId(run)).await {
            Err(Error::Denied(_)) => return Err(unknown()),
            found => found?,
        };
        let is_signed = self.sign(&privacy.owner, RunId(run))?.as_bytes().ct_eq(code.as_bytes());
        let viewer = Viewer { account, link: None };
        let visibility = self.access.visibility(viewer, Subject::Challenge(&privacy)).await?;
        if !bool::from(is_signed) || visibility == Visibility::Nothing || !can_be_raced(&stored) {
            return Err(unknown());
        }
        Ok((privacy.owner, stored))
    }

    async fn stakes(&self, player: &Account, ghost: &StoredRun) -> Result<Stakes> {
        let info = &ghost.info;
        let Some(day) = info.day.filter(|_| info.mode == DAILY) else { return Ok(Stakes::None) };
        Ok(match runs::store::find_attempt(&self.node.db, player.id, &info.game, day).await? {
            Attempt::Unused if day == self.node.today() => Stakes::RankedAttempt(day),
            Attempt::Running { run } => Stakes::AttemptUnderWay(run),
            _ => Stakes::None,
        })
    }
}

/// Someone who has yet to race in a private round would get to see its deal.
fn can_be_raced(run: &StoredRun) -> bool {
    let is_private_deal = run.info.day.is_none() && run.seat.as_ref().is_some_and(Seat::is_private);
    !is_private_deal && run.result.as_ref().is_some_and(|result| result.review.is_none())
}
