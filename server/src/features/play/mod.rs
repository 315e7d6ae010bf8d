//! Open runs: starting, resuming, driving and saving them.

mod abandoned;
mod call_off;
mod deadlines;
mod delivery;
mod driver;
mod handover;
mod journal;
mod messages;
mod observer;
mod open_run;
mod registry;
mod session;

use std::{sync::Arc, time::Duration};

use parlor_shared::{
    day::Timestamp,
    game::Terms,
    protocol::{ErrorCode, RunId},
    run::{Referee, Run},
};
use tokio::sync::{Semaphore, SemaphorePermit};

pub use self::{
    delivery::Deliveries,
    driver::{Driver, MAX_UNSAVED_ACTIONS},
    observer::RunObserver,
    open_run::OpenRun,
    session::{Replies, RunSession},
};
use self::{
    handover::Requests,
    journal::{Backlog, Journal},
    messages::{Claim, node_topic},
    registry::Registry,
};
use crate::{
    features::{
        access::Access,
        players::Account,
        results::Results,
        runs::{
            self,
            store::{NewRun, RunToAdd, Slot, StoredRun},
        },
    },
    platform::{
        batcher::Batcher,
        error::{Error, Result},
        mailbox::Mailbox,
        node::Node,
        tasks::Tasks,
    },
};

/// Two sockets of one player may try to fill a slot at once; the loser then finds it filled.
const ATTEMPTS_TO_FILL_A_SLOT: usize = 3;
/// Each takes several queries. Unchecked, a crowd's would all time out, and the journal's too.
const RUNS_OPENING_AT_ONCE: usize = 128;
const RUNS_PER_BATCH: usize = 500;
const LONGEST_WAIT_TO_OPEN: Duration = Duration::from_secs(45);

pub struct Play {
    node: Arc<Node>,
    access: Arc<Access>,
    results: Results,
    observers: Vec<Arc<dyn RunObserver>>,
    registry: Registry,
    journal: Journal,
    requests: Requests,
    openings: Semaphore,
    /// For the runs that a request for a new one finds open, since a race needs no other permit.
    reopenings: Semaphore,
    slots: Batcher<Slot, Option<RunId>>,
    new_runs: Batcher<RunToAdd, Option<StoredRun>>,
}

/// A socket that wants a run, and when its request arrived.
pub struct Requester {
    pub mailbox: Arc<Mailbox>,
    pub at: Timestamp,
}

pub enum Opened {
    /// The socket has the run, which may be over.
    Driving(Driver),
    /// Another socket has it.
    Elsewhere(RunId),
}

impl Play {
    pub async fn start(
        node: Arc<Node>,
        access: Arc<Access>,
        results: Results,
        observers: Vec<Arc<dyn RunObserver>>,
        tasks: &Tasks,
    ) -> Arc<Self> {
        let messages = node.pubsub.subscribe(node_topic(&node.id)).await;
        let calls = node.pubsub.subscribe(call_off::call_off_topic()).await;
        let (journal, queue) = Journal::new();
        let play = Arc::new(Self {
            registry: Registry::new(node.metrics.open_runs.clone()),
            slots: Batcher::start(&node, tasks, RUNS_PER_BATCH, |node, slots| async move {
                runs::store::runs_in_slots(&node.db, &slots).await
            }),
            new_runs: Batcher::start(&node, tasks, RUNS_PER_BATCH, |node, runs| async move {
                runs::store::add_runs(&node.db, &node.id, runs).await
            }),
            node,
            access,
            results,
            observers,
            journal,
            requests: Requests::default(),
            openings: Semaphore::new(RUNS_OPENING_AT_ONCE),
            reopenings: Semaphore::new(RUNS_OPENING_AT_ONCE),
        });
        tasks.spawn(journal::write_until_stopped(play.clone(), queue));
        tasks.spawn(handover::answer_other_nodes_forever(play.clone(), messages));
        tasks.spawn(call_off::pass_on_forever(play.clone(), calls));
        tasks.spawn(deadlines::sweep_forever(play.clone()));
        tasks.spawn(abandoned::sweep_forever(play.clone()));
        play
    }

    /// A crowd that wants runs at once is served in order of arrival.
    pub async fn permit_to_open(&self) -> Result<SemaphorePermit<'_>> {
        wait_for_permit(&self.openings).await
    }

    /// With an `epoch` it is a reconnect, which is refused if another socket has played since.
    pub async fn resume(
        self: &Arc<Self>,
        player: &Account,
        run: RunId,
        epoch: Option<u32>,
        requester: &Requester,
    ) -> Result<Opened> {
        let stored =
            runs::store::find_run(&self.node.db, run).await?.filter(|run| run.player == player.id);
        let claim = epoch.map_or(Claim::Takeover, |epoch| Claim::Reconnect { epoch });
        let stored = stored.ok_or_else(|| Error::not_found("run"))?;
        let Terms { time_limit_ms, pause, .. } = stored.deal.terms;
        let deadline = time_limit_ms.filter(|_| !pause).map(|it| stored.info.starts_at + it as i64);
        match self.open(stored, claim, requester).await? {
            // Past its deadline, whoever has the run is only ending it.
            Opened::Elsewhere(_) if deadline.is_some_and(|at| at <= self.node.clock.now()) => {
                Err(Error::denied(ErrorCode::Unavailable, "this run is being ended; try again"))
            }
            opened => Ok(opened),
        }
    }

    /// Opens the player's run in a slot, or stores and opens the one that `plan` makes.
    pub async fn continue_or_begin<Plan: Future<Output = Result<NewRun>>>(
        self: &Arc<Self>,
        player: &Account,
        (game, slot): (&'static str, &str),
        plan: impl Fn() -> Plan,
        requester: &Requester,
    ) -> Result<Opened> {
        let node = &self.node;
        let slot = Slot { player: player.id, game, name: slot.to_owned() };
        for _ in 0..ATTEMPTS_TO_FILL_A_SLOT {
            if let Some(open) = self.slots.ask(slot.clone()).await? {
                let _permit = wait_for_permit(&self.reopenings).await?;
                return self.resume(player, open, None, requester).await;
            }
            let to_add =
                RunToAdd { run: plan().await?, slot: slot.clone(), asked_at: requester.at };
            if let Some(stored) = self.new_runs.ask(to_add).await? {
                tracing::debug!(run = stored.info.id.0, player = player.id.0, game, "run started");
                let referee = Referee::begin(node.game(game)?, &stored.deal)?;
                return Ok(Opened::Driving(self.register(OpenRun::new(
                    stored,
                    referee,
                    0,
                    requester.mailbox.clone(),
                ))));
            }
        }
        Err(Error::Timeout("another socket of this player"))
    }

    pub fn backlog(&self) -> Backlog {
        self.journal.backlog()
    }

    /// Saves every run that this node holds. Nothing is saved after it.
    pub async fn stop(&self) -> anyhow::Result<()> {
        journal::stop_and_save_all(self).await
    }

    async fn open(
        self: &Arc<Self>,
        stored: StoredRun,
        claim: Claim,
        requester: &Requester,
    ) -> Result<Opened> {
        let node = &self.node;
        let id = stored.info.id;
        self.refuse_if_newer(&stored)?;
        let Some(stored) = self.take_over(stored, claim, requester.at).await? else {
            return Ok(Opened::Elsewhere(id));
        };
        let (referee, last_writer) = runs::restore(node, &stored).await?;
        let has_ended = stored.result.is_some();
        // The takeover may have waited for a commit, which its own test did not see.
        if !has_ended && last_writer > claim.latest_writer() {
            return Ok(Opened::Elsewhere(id));
        }
        let run = OpenRun::new(stored, referee, last_writer, requester.mailbox.clone());
        if has_ended {
            return Ok(Opened::Driving(Driver::new(self.clone(), run)));
        }
        let driver = self.register(run);
        self.close_if_unplayable(&driver).await?;
        Ok(if driver.is_superseded() { Opened::Elsewhere(id) } else { Opened::Driving(driver) })
    }

    /// Opens a run for the node itself, unless a socket is playing it.
    async fn open_unattended(self: &Arc<Self>, run: RunId) -> Result<Opened> {
        let stored = runs::store::find_run(&self.node.db, run).await?;
        let stored = stored.ok_or_else(|| Error::not_found("run"))?;
        let nobody = Requester { mailbox: Arc::default(), at: stored.asked_at };
        self.open(stored, Claim::Expiry, &nobody).await
    }

    /// During an upgrade, a run under later rules is left to the nodes that know them.
    fn refuse_if_newer(&self, run: &StoredRun) -> Result<()> {
        let game = self.node.catalog.find(&run.info.game);
        let is_newer = game.is_none_or(|game| game.rules_version() < run.info.rules_version);
        if is_newer && run.result.is_none() {
            let message = "this run was begun on a newer server; try again";
            return Err(Error::denied(ErrorCode::Unavailable, message));
        }
        Ok(())
    }

    fn register(self: &Arc<Self>, run: Arc<OpenRun>) -> Driver {
        self.registry.admit(&run);
        Driver::new(self.clone(), run)
    }

    /// What is not taken here needs no answer: the run goes on, or has been superseded.
    async fn close_if_unplayable(&self, driver: &Driver) -> Result<()> {
        let run = driver.run();
        if run.inspect(Run::is_over) {
            self.journal.flush(run).await.ok();
        } else if run.info.rules_version < self.node.game(&run.info.game)?.rules_version() {
            driver.abandon().await.ok();
        } else {
            driver.expire().await.ok();
        }
        Ok(())
    }
}

async fn wait_for_permit(permits: &Semaphore) -> Result<SemaphorePermit<'_>> {
    let permit = tokio::time::timeout(LONGEST_WAIT_TO_OPEN, permits.acquire()).await;
    permit.ok().and_then(Result::ok).ok_or(Error::Timeout("the queue for runs"))
}
