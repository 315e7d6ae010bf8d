//! Actions that a client kept of a run which it no longer has open.
//!
//! They count if the run's log is the start of them, whoever has opened the run since. So a
//! delivery can be repeated, by any number of tabs, and no action is taken twice.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_shared::{
    flat::{Flat, Ints},
    game::Refusal,
    protocol::{Delivered, ErrorCode, Loss, MAX_DELIVERED_ACTIONS, RunId},
    run::Action,
};

use super::{
    Opened, Play, Requester,
    driver::{Driver, NotTaken},
};
use crate::{
    features::{
        players::Account,
        runs::{self, store::StoredRun},
    },
    platform::{
        error::{Error, Result},
        limits::{Rate, TokenBucket},
    },
};

/// Its actions are not frames, so their limit does not hold them.
const DELIVERIES_PER_SOCKET: Rate = Rate::per_second(1).with_burst(20);
/// The socket's own run waits meanwhile.
const TIMEOUT: Duration = Duration::from_secs(5);

pub struct Deliveries(TokenBucket);

struct Delivery<'a> {
    play: &'a Arc<Play>,
    player: &'a Account,
    requester: &'a Requester,
    run: StoredRun,
    after: u32,
    actions: &'a [Ints],
}

/// How the stored log stands to the delivered actions.
enum Log {
    HasAll,
    /// It ends with this action, and the others can follow.
    EndsAt(u32),
    /// It has them up to this number, and never will have more.
    Parts(u32, Loss),
}

impl Deliveries {
    pub fn new() -> Self {
        Self(TokenBucket::whole(Instant::now()))
    }

    pub async fn take(
        &mut self,
        play: &Arc<Play>,
        player: &Account,
        requester: &Requester,
        run: RunId,
        after: u32,
        actions: &[Ints],
    ) -> Result<Delivered> {
        if actions.len() > MAX_DELIVERED_ACTIONS {
            let message = format!("a delivery holds at most {MAX_DELIVERED_ACTIONS} actions");
            return Err(Error::denied(ErrorCode::TooLarge, message));
        }
        if !self.0.spend(DELIVERIES_PER_SOCKET, Instant::now()) {
            return Err(Error::denied(ErrorCode::TooFast, "too many deliveries; wait a second"));
        }
        let run =
            runs::store::find_run(&play.node.db, run).await?.filter(|run| run.player == player.id);
        let run = run.ok_or_else(|| Error::not_found("run"))?;
        if run.seat.is_some() && requester.at < run.info.starts_at {
            return Err(Error::denied(ErrorCode::NotReady, "this run has not started"));
        }
        let delivery = Delivery { play, player, requester, run, after, actions };
        let settled = tokio::time::timeout(TIMEOUT, delivery.settle()).await;
        settled.map_err(|_| Error::Timeout("the database"))?
    }
}

impl Delivery<'_> {
    async fn settle(&self) -> Result<Delivered> {
        let mut log = self.compare().await?;
        let mut taken = 0;
        // Only then is the run opened, which takes it from whoever has it.
        if let Log::EndsAt(_) = log {
            let driver = self.open().await?;
            // Opening has saved what the last owner held, and has enforced the deadline.
            log = self.compare().await?;
            if let Log::EndsAt(last) = log {
                taken = self.take_actions(&driver, last).await?;
                if driver.saved() < last + taken {
                    // A run is saved before it changes hands.
                    self.open().await?;
                }
                log = self.compare().await?;
                if matches!(log, Log::EndsAt(now) if now < last + taken) {
                    return Err(Error::Timeout("another socket of this player"));
                }
            }
        }
        let (saved, loss) = match log {
            Log::HasAll => (self.after.saturating_add(self.actions.len() as u32), None),
            Log::EndsAt(last) => (last, Some(Loss::Refused)),
            Log::Parts(last, loss) => (last, Some(loss)),
        };
        Ok(Delivered { run: self.run.info.clone(), saved, taken, loss })
    }

    async fn open(&self) -> Result<Driver> {
        match self.play.resume(self.player, self.run.info.id, None, self.requester).await? {
            Opened::Driving(driver) => Ok(driver),
            Opened::Elsewhere(_) => Err(Error::Timeout("another socket of this player")),
        }
    }

    /// Takes the actions after number `last` until one is refused. Returns how many it took.
    async fn take_actions(&self, driver: &Driver, last: u32) -> Result<u32> {
        let mut taken = 0;
        for action in &self.actions[(last - self.after) as usize..] {
            match driver.act(self.player, last + taken + 1, action).await {
                Ok(_) => taken += 1,
                Err(NotTaken::Refused(Refusal::TooFast)) => {
                    return Err(Error::denied(ErrorCode::TooFast, "too many hints; wait a second"));
                }
                Err(
                    NotTaken::Refused(Refusal::Repeated) | NotTaken::Gap | NotTaken::Superseded,
                ) => {
                    return Err(Error::Timeout("another socket of this player"));
                }
                Err(NotTaken::Refused(_)) => break,
                Err(NotTaken::Failed(error)) => return Err(*error),
            }
        }
        Ok(taken)
    }

    async fn compare(&self) -> Result<Log> {
        let node = &self.play.node;
        let (log, _) = runs::store::read_log(&node.db, self.run.info.id).await?;
        let Some(since) = log.get(self.after as usize..) else {
            return Ok(Log::Parts(self.after, Loss::Refused));
        };
        let shared = since
            .iter()
            .zip(self.actions)
            .take_while(|(entry, action)| Action::from_ints(action).as_ref() == Ok(&entry.action))
            .count();
        let last = self.after + shared as u32;
        // The server resigns a run whose rules have changed.
        let has_old_rules =
            self.run.info.rules_version != node.game(&self.run.info.game)?.rules_version();
        Ok(match since.get(shared) {
            _ if shared == self.actions.len() => Log::HasAll,
            None => Log::EndsAt(last),
            Some(entry) if entry.action == Action::Expire => Log::Parts(last, Loss::TimeUp),
            Some(_) if has_old_rules => Log::Parts(last, Loss::Refused),
            Some(_) => Log::Parts(last, Loss::PlayedOn),
        })
    }
}
