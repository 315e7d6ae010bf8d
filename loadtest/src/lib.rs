//! Bots that play real runs against a Parlor server, over real sockets, and check every answer.

mod drill;
mod endpoint;
mod link;
mod player;
mod report;
mod scoreboard;
mod spectator;

use std::{sync::Arc, time::Duration};

use anyhow::ensure;
use tokio::{
    sync::{Semaphore, mpsc, watch},
    task::JoinSet,
    time::Instant,
};

pub use self::{
    drill::{Activity, Comeback, Drill, PlayedRun, Record},
    endpoint::Endpoint,
    report::{Latency, Report, Verdict},
    spectator::Picture,
};
use self::{link::Link, player::Player, scoreboard::Scoreboard, spectator::Spectator};

/// A real crowd does not arrive within one millisecond either.
const BOTS_CONNECTING_AT_ONCE: usize = 50;
/// For joining, and for the last answers and checks after the end.
const PATIENCE: Duration = Duration::from_secs(30);
const PATIENCE_PER_BOT: Duration = Duration::from_millis(10);
/// A socket that owes an answer and is silent for this long is given up, as the browser does.
const SILENCE_PATIENCE: Duration = Duration::from_secs(8);
const SPARE_FILES: u64 = 64;

#[derive(Debug, Clone)]
pub struct Plan {
    /// Bots are spread over these, and move on to the next when they reconnect.
    pub endpoints: Vec<Endpoint>,
    pub operator_token: String,
    pub players: u32,
    pub spectators: u32,
    /// Moves a second per player; 0 sends each as soon as the last is answered.
    pub rate: f64,
    pub duration: Duration,
    pub max_p99: Duration,
}

impl Plan {
    fn joining_patience(&self) -> Duration {
        PATIENCE + PATIENCE_PER_BOT * (self.players + self.spectators)
    }
}

/// What all bots share.
struct Test {
    plan: Plan,
    drill: Option<Arc<Drill>>,
    scoreboard: Scoreboard,
    connecting: Semaphore,
    /// Set once every bot has joined or given up.
    began: watch::Sender<Option<Instant>>,
}

impl Test {
    /// Does nothing unless this is a drill.
    fn record<T>(&self, write: impl FnOnce(&mut Record) -> T) -> Option<T> {
        self.drill.as_ref().map(|drill| write(&mut drill.record()))
    }

    fn note_silence(&self) {
        if self.drill.is_none() {
            self.scoreboard.error("the server went silent".into());
        }
    }
}

/// Dropped by a bot when it has joined or given up.
type Joining = mpsc::Sender<()>;

/// An error means that the test could not be run; a failed test is a [`Report`].
pub async fn run(plan: Plan) -> anyhow::Result<Report> {
    play(plan, None).await
}

pub async fn run_drill(plan: Plan, drill: Arc<Drill>) -> anyhow::Result<Report> {
    play(plan, Some(drill)).await
}

async fn play(plan: Plan, drill: Option<Arc<Drill>>) -> anyhow::Result<Report> {
    let first = plan.endpoints.first().ok_or_else(|| anyhow::anyhow!("no URL was given"))?;
    let bots = plan.players + plan.spectators;
    let files = rlimit::increase_nofile_limit(u64::MAX)?;
    ensure!(
        files >= u64::from(bots) + SPARE_FILES,
        "{bots} bots need more than the {files} open files allowed; raise `ulimit -n`"
    );
    for endpoint in &plan.endpoints {
        endpoint.check_health().await?;
    }
    let mut guests = first.make_bots(&plan.operator_token, bots).await?.into_iter().enumerate();

    let at_once = if drill.is_some() { bots as usize } else { BOTS_CONNECTING_AT_ONCE };
    let connecting = Semaphore::new(at_once);
    let test = Arc::new(Test {
        plan,
        drill,
        scoreboard: Scoreboard::new(),
        connecting,
        began: watch::Sender::new(None),
    });
    let (joining, mut all_joined) = mpsc::channel(1);
    let mut tasks = JoinSet::new();
    let mut watchable = Vec::new();
    for (number, guest) in guests.by_ref().take(test.plan.players as usize) {
        let (last_run, seen) = watch::channel(None);
        watchable.push((guest.me.watch_code, seen));
        let link = Link::new(test.clone(), number, guest.token);
        tasks.spawn(Player::new(test.clone(), link, number).play(joining.clone(), last_run));
    }
    for ((number, guest), (code, last_run)) in guests.zip(watchable.iter().cycle().cloned()) {
        let link = Link::new(test.clone(), number, guest.token);
        tasks.spawn(Spectator::new(test.clone(), link, code).watch(joining.clone(), last_run));
    }
    drop(joining);
    all_joined.recv().await;
    test.began.send_replace(Some(Instant::now()));
    tasks.join_all().await;
    Ok(test.scoreboard.report(&test.plan))
}
