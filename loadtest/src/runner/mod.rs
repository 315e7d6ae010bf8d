//! One load test from start to end.

mod audit;
mod monitor;
mod ramp;

use std::sync::Arc;

use anyhow::{Context, ensure};
use parlor_shared::protocol::api::Guest;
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
    bots::{Account, Link, Player, Spectator},
    context::{Drill, Joining, Metronome, Scoreboard, Sightline, Trial},
    plan::{Plan, Scenario},
    report::Report,
};

/// Only in the rush does a crowd arrive within one millisecond.
const BOTS_JOINING_AT_ONCE: usize = 50;
const SPARE_FILES: u64 = 64;

/// An error means that the test could not be run; a failed test is a [`Report`].
pub async fn run(plan: Plan, control: &Control) -> anyhow::Result<Report> {
    conduct(plan, control, None).await
}

/// It ends when `control` is stopped, which is no failure here.
pub async fn run_drill(plan: Plan, control: &Control, drill: Arc<Drill>) -> anyhow::Result<Report> {
    conduct(plan, control, Some(drill)).await
}

/// As many as this process may open sockets for.
pub fn most_bots() -> anyhow::Result<u32> {
    let files = rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the file limit")?;
    Ok(files.saturating_sub(SPARE_FILES).try_into().unwrap_or(u32::MAX))
}

async fn conduct(
    plan: Plan,
    control: &Control,
    drill: Option<Arc<Drill>>,
) -> anyhow::Result<Report> {
    let guests = prepare(&plan).await?;
    let trial = Arc::new(Trial {
        metronome: plan.interval().map(|interval| Metronome::new(plan.players as usize, interval)),
        plan,
        drill,
        scoreboard: Scoreboard::default(),
        turns: Semaphore::new(BOTS_JOINING_AT_ONCE),
        began: watch::Sender::new(None),
        stop: control.stop.clone(),
    });
    let (joining, all_joined) = mpsc::channel(1);
    let mut bots = release_bots(&trial, guests, joining);
    let mut accounts = Vec::new();
    if monitor::await_joining(&trial, control, all_joined).await {
        let began = Instant::now();
        trial.scoreboard.begin(began + trial.plan.warm_up);
        trial.began.send_replace(Some(began));
        let _beating = AbortOnDropHandle::new(tokio::spawn(keep_time(trial.clone(), began)));
        monitor::observe(&trial, control, began).await;
        control.announce(Status::Checking);
        accounts = gather(&trial, &mut bots).await;
    }
    if trial.plan.audits && !trial.stop.is_cancelled() {
        trial.stop.run_until_cancelled(audit::check(&trial, &accounts)).await;
    }
    let was_cut_short = trial.stop.is_cancelled() && trial.drill.is_none();
    Ok(trial.scoreboard.report(&trial.plan, was_cut_short))
}

async fn prepare(plan: &Plan) -> anyhow::Result<Vec<Guest>> {
    let (bots, most) = (plan.bots(), most_bots()?);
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
        let mut nodes: Vec<_> = plan.endpoints.iter().map(Api::at).collect();
        let memory = monitor::memory_mib(&mut nodes, &plan.operator_token).await;
        memory.context("/metrics does not give the server's memory; name each node with --url")?;
    }
    Ok(guests)
}

fn release_bots(
    trial: &Arc<Trial>,
    guests: Vec<Guest>,
    joining: Joining,
) -> JoinSet<Option<Account>> {
    let Plan { scenario, players, spectators, .. } = trial.plan;
    let watched = if scenario == Scenario::Crowd { 1 } else { players }.min(spectators);
    let (mut bots, mut sightlines) = (JoinSet::new(), Vec::new());
    for (number, guest) in guests.into_iter().enumerate() {
        let link = Link::new(trial.clone(), number, guest.token.clone());
        if number < players as usize {
            let sightline = (number < watched as usize).then(|| Sightline::to(&guest.me));
            sightlines.extend(sightline.clone());
            let player = Player::new(trial.clone(), link, number, sightline);
            bots.spawn(player.play(joining.clone(), guest));
        } else {
            let sightline = sightlines[(number - players as usize) % sightlines.len()].clone();
            let watching = Spectator::new(trial.clone(), link, sightline).watch(joining.clone());
            bots.spawn(async { watching.await.and(None) });
        }
    }
    bots
}

async fn keep_time(trial: Arc<Trial>, began: Instant) {
    if let Some(metronome) = &trial.metronome
        && let Err(cause) = metronome.beat_from(began).await
    {
        trial.scoreboard.error(format!("the generator's timer failed: {cause}"));
    }
}

/// Each bot gives up by itself, but counts from the planned end, which a stop does not move.
async fn gather(trial: &Trial, bots: &mut JoinSet<Option<Account>>) -> Vec<Account> {
    let mut accounts = Vec::new();
    let all_done = async {
        while let Some(done) = bots.join_next().await {
            match done {
                Ok(account) => accounts.extend(account),
                Err(cause) => trial.scoreboard.error(format!("a bot failed: {cause}")),
            }
        }
    };
    let long_after_a_stop = async {
        trial.stop.cancelled().await;
        sleep(trial.patience() * 2).await;
    };
    tokio::select! {
        () = all_done => {}
        () = long_after_a_stop => trial.scoreboard.error("some bots could not finish".into()),
    }
    accounts
}
