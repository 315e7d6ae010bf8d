//! One load test from start to end.

mod audit;
mod monitor;
mod probes;
mod ramp;
mod table_audit;

use std::{pin::pin, sync::Arc};

use anyhow::{Context, ensure};
use futures_util::future::join_all;
use parlor_shared::protocol::{MAX_ENTRANTS, api::Guest};
use tokio::{
    sync::{Semaphore, mpsc, watch},
    task::JoinSet,
    time::{Instant, sleep},
};
use tokio_util::task::AbortOnDropHandle;

pub use self::{
    monitor::{Control, Status},
    ramp::run_ramp,
};
use crate::{
    api::{self, Api},
    bots::{Connection, Player, PlayerResults, Spectator, host, screen},
    context::{
        ApiPool, Expected, FaultRecorder, Joining, LoadTest, Scheduler, Solutions, Stats,
        Tournament,
    },
    plan::{Plan, Scenario},
    report::Report,
};

/// Only in the rush does a crowd arrive within one millisecond.
const BOTS_JOINING_AT_ONCE: usize = 50;
const SPARE_FILES: u64 = 64;

/// An error means that the test could not be run; a failed test is a [`Report`].
pub async fn run(plan: Plan, control: &Control) -> anyhow::Result<Report> {
    execute(plan, control, None).await
}

/// It ends when `control` is stopped, which is no failure here.
pub async fn run_with_faults(
    plan: Plan,
    control: &Control,
    fault_recorder: Arc<FaultRecorder>,
) -> anyhow::Result<Report> {
    execute(plan, control, Some(fault_recorder)).await
}

/// As many as this process may open sockets for.
pub fn most_bots() -> anyhow::Result<u32> {
    let files = rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the file limit")?;
    Ok(files.saturating_sub(SPARE_FILES).try_into().unwrap_or(u32::MAX))
}

async fn execute(
    plan: Plan,
    control: &Control,
    fault_recorder: Option<Arc<FaultRecorder>>,
) -> anyhow::Result<Report> {
    let guests = prepare(&plan).await?;
    let tournament = make_tournament(&plan).await.context("cannot make a tournament")?;
    let status = async |endpoint| Api::at(endpoint).status(&plan.operator_token).await;
    let stats = Stats::new(&plan, join_all(plan.endpoints.iter().map(status)).await);
    let test = Arc::new(LoadTest {
        tournament,
        api_pool: ApiPool::new(&plan.endpoints),
        solutions: Solutions::default(),
        scheduler: plan.interval().map(|interval| Scheduler::new(plan.players as usize, interval)),
        plan,
        fault_recorder,
        stats,
        permits: Semaphore::new(BOTS_JOINING_AT_ONCE),
        began: watch::Sender::new(None),
        stop: control.stop.clone(),
    });
    let (joining, all_joined) = mpsc::channel(1);
    let mut bots = release_bots(&test, guests, joining);
    let mut players = Vec::new();
    if monitor::await_joining(&test, control, all_joined).await {
        control.announce(Status::Beginning);
        let began = Instant::now();
        test.stats.begin(began + test.plan.warm_up);
        test.began.send_replace(Some(began));
        let _ticking = AbortOnDropHandle::new(tokio::spawn(keep_time(test.clone(), began)));
        let mut gathering = pin!(gather(&test, &mut bots));
        players = tokio::select! {
            () = monitor::observe(&test, control, began) => {
                control.announce(Status::Checking);
                gathering.await
            }
            players = &mut gathering, if test.plan.single_race.is_some() => players,
        };
        test.stop.run_until_cancelled(test.api_pool.until_idle()).await;
    }
    if test.plan.audits && !test.stop.is_cancelled() {
        test.stop.run_until_cancelled(audit::check(&test, &players)).await;
    }
    let was_cut_short = test.stop.is_cancelled() && test.fault_recorder.is_none();
    if !was_cut_short {
        table_audit::check(&test, &players).await;
    }
    Ok(test.stats.report(&test.plan, was_cut_short))
}

async fn prepare(plan: &Plan) -> anyhow::Result<Vec<Guest>> {
    let bots = plan.bots();
    let most = most_bots()?;
    ensure!(
        plan.scenario != Scenario::Tournament || plan.players <= MAX_ENTRANTS,
        "a tournament takes at most {MAX_ENTRANTS} players, not {}",
        plan.players
    );
    ensure!(
        bots <= most,
        "the limit on open files has room for {most} bots, not {bots}; raise `ulimit -n`"
    );
    for endpoint in &plan.endpoints {
        Api::at(endpoint).check_health().await?;
    }
    let first = plan.endpoints.first().context("no URL was given")?;
    let guests = api::make_bots(first, &plan.operator_token, bots).await?;
    if plan.thresholds.memory_growth_percent.is_some() {
        for endpoint in &plan.endpoints {
            let memory = Api::at(endpoint).usage(&plan.operator_token).await;
            memory
                .context("/metrics does not give the server's memory; name each node with --url")?;
        }
    }
    Ok(guests)
}

async fn make_tournament(plan: &Plan) -> anyhow::Result<Option<Tournament>> {
    let Some(first) = plan.endpoints.first().filter(|_| plan.scenario == Scenario::Tournament)
    else {
        return Ok(None);
    };
    let host = api::make_bots(first, &plan.operator_token, 1).await?.pop();
    Tournament::create(first, host.context("the server made no bot")?).await.map(Some)
}

fn release_bots(
    test: &Arc<LoadTest>,
    guests: Vec<Guest>,
    joining: Joining,
) -> JoinSet<Option<PlayerResults>> {
    let Plan { scenario, players, spectators, .. } = test.plan;
    let watched = match scenario {
        Scenario::Tournament => 0,
        Scenario::Crowd => spectators.min(1),
        _ => spectators.min(players),
    };
    let mut bots = JoinSet::new();
    let hosting = host::run(test.clone());
    bots.spawn(async { hosting.await.and(None) });
    let mut all_expected = Vec::new();
    for (number, guest) in guests.into_iter().enumerate() {
        let connection = Connection::new(test.clone(), number, guest.token.clone());
        if number < players as usize {
            let expected = (number < watched as usize).then(|| Expected::to(&guest.me));
            all_expected.extend(expected.clone());
            let player = Player::new(test.clone(), connection, number, expected);
            bots.spawn(player.play(joining.clone(), guest));
        } else if test.tournament.is_some() {
            let following = screen::follow(test.clone(), connection, joining.clone());
            bots.spawn(async { following.await.and(None) });
        } else {
            let expected = all_expected[(number - players as usize) % all_expected.len()].clone();
            let watching =
                Spectator::new(test.clone(), connection, expected).watch(joining.clone());
            bots.spawn(async { watching.await.and(None) });
        }
    }
    bots
}

async fn keep_time(test: Arc<LoadTest>, began: Instant) {
    if let Some(scheduler) = &test.scheduler
        && let Err(cause) = scheduler.tick_from(began).await
    {
        test.stats.error(format!("the generator's timer failed: {cause}"));
    }
}

/// Each bot gives up by itself, but counts from the planned end, which a stop does not move.
async fn gather(test: &LoadTest, bots: &mut JoinSet<Option<PlayerResults>>) -> Vec<PlayerResults> {
    let mut players = Vec::new();
    let all_done = async {
        while let Some(done) = bots.join_next().await {
            match done {
                Ok(player) => players.extend(player),
                Err(cause) => test.stats.error(format!("a bot failed: {cause}")),
            }
        }
    };
    let long_after_a_stop = async {
        test.stop.cancelled().await;
        sleep(test.timeout() * 2).await;
    };
    tokio::select! {
        () = all_done => {}
        () = long_after_a_stop => test.stats.error("some bots could not finish".into()),
    }
    players
}
