//! A socket's run, from its countdown to its result, as messages.

use std::sync::Arc;

use parlor_shared::{
    game::Refusal,
    protocol::{Event, ServerMessage},
    run::Run,
};

use super::driver::{Driver, NotTaken, Taken};
use crate::{
    features::{
        players::Account,
        presence::{OnlineGuard, PlayingGuard},
    },
    platform::{error::Result, mailbox::Mailbox, rooms::Membership, timers::Timer},
};

pub type Replies = Vec<ServerMessage>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The deal has not been sent, because the player's clock has not started.
    Countdown,
    Running,
    /// The client has been told that play went elsewhere.
    Superseded,
}

pub struct RunSession {
    driver: Driver,
    heat: Option<Membership>,
    stage: Stage,
    /// For the end of the countdown, and then for the deadline.
    timer: Option<Timer>,
    /// Until the run ends or goes elsewhere.
    playing_guard: Option<PlayingGuard>,
}

impl RunSession {
    pub fn new(driver: Driver, heat: Option<Membership>, online: &Arc<OnlineGuard>) -> Self {
        let run = driver.run();
        let playing_guard = (!run.inspect(Run::is_over)).then(|| online.mark_playing(&run.info));
        Self { driver, heat, stage: Stage::Countdown, timer: None, playing_guard }
    }

    pub fn heat(&self) -> Option<&Membership> {
        self.heat.as_ref()
    }

    pub fn saved(&self) -> Option<u32> {
        (self.stage == Stage::Running).then(|| self.driver.saved())
    }

    /// The countdown, or the run itself once it has begun.
    pub fn present(&mut self, mailbox: &Arc<Mailbox>) -> Event {
        let run = self.driver.run();
        let now = self.driver.node().clock.now();
        if run.seat.is_some() && now < run.info.starts_at {
            self.timer = Some(self.driver.node().timers.set(run.info.starts_at, mailbox));
            return Event::Countdown { run: run.info.clone(), now };
        }
        self.stage = Stage::Running;
        self.set_deadline(mailbox);
        self.driver.show();
        Event::Snapshot(self.driver.snapshot())
    }

    pub async fn act(&mut self, player: &Account, seq: u32, action: &[u32]) -> Result<Replies> {
        let acted = match self.stage {
            Stage::Running => self.driver.act(player, seq, action).await,
            Stage::Countdown | Stage::Superseded => Err(Refusal::NotStarted.into()),
        };
        let event = match acted {
            Ok(taken) => return Ok(self.announce(taken)),
            Err(NotTaken::Refused(reason)) => {
                self.driver.node().metrics.refusals.inc();
                Event::Refused { seq, reason }
            }
            Err(NotTaken::Gap) => Event::Snapshot(self.driver.snapshot()),
            Err(NotTaken::Superseded) => self.supersede(),
            Err(NotTaken::Failed(error)) => return Err(*error),
        };
        Ok(vec![event.into()])
    }

    /// Tells the client of whatever has happened to the run without it.
    pub async fn check(&mut self, mailbox: &Arc<Mailbox>) -> Result<Replies> {
        Ok(match self.stage {
            Stage::Superseded => Replies::new(),
            _ if self.driver.is_superseded() => vec![self.supersede().into()],
            Stage::Countdown => vec![self.present(mailbox).into()],
            Stage::Running => {
                let mut expired = self.driver.expire().await;
                if expired.is_err() && self.driver.run().lock().is_called_off {
                    expired = self.driver.abandon().await;
                }
                // If it is not due after all, the clock was set back or the notice is an old one.
                self.set_deadline(mailbox);
                expired.map(|taken| self.announce(taken)).unwrap_or_default()
            }
        })
    }

    /// `superseded`, if the run has gone elsewhere and the client has yet to be told.
    pub fn report_takeover(&mut self) -> Option<Event> {
        (self.stage != Stage::Superseded && self.driver.is_superseded()).then(|| self.supersede())
    }

    fn set_deadline(&mut self, mailbox: &Arc<Mailbox>) {
        self.timer =
            self.driver.deadline().map(|deadline| self.driver.node().timers.set(deadline, mailbox));
    }

    fn announce(&mut self, Taken { answer, result }: Taken) -> Replies {
        let mut replies = vec![ServerMessage::Answer(answer)];
        if let Some(result) = result {
            self.playing_guard = None;
            replies
                .push(Event::Finished { run: self.driver.run().info.id, result: *result }.into());
        }
        replies
    }

    fn supersede(&mut self) -> Event {
        self.stage = Stage::Superseded;
        self.heat = None;
        self.timer = None;
        self.playing_guard = None;
        self.driver.release();
        Event::Superseded { run: self.driver.run().info.id }
    }
}
