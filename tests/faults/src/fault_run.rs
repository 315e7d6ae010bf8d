//! Bots play while faults strike in a seeded order; then the checker reads what was stored.

use std::{collections::BTreeMap, fmt, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use futures_util::future::try_join_all;
use parlor_loadtest::{Control, FaultRecorder, Plan, Report, Scenario, Verdict};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use tokio::time::Instant;

use crate::{Cluster, Fault, Findings, check, checker::Reader, load_on, persist};

/// The run is called off when its faults are done.
const LONGEST_RUN: Duration = Duration::from_secs(60 * 60);

/// Faults that strike together, each with its severity.
type Round = Vec<(Fault, f64)>;

pub struct FaultRun {
    pub scenario: Scenario,
    pub players: u32,
    /// Moves a second per player.
    pub rate: f64,
    pub rounds: Vec<Round>,
    pub fault_recorder: Arc<FaultRecorder>,
}

pub struct Summary {
    pub faults: BTreeMap<Fault, usize>,
    pub load: Report,
    pub findings: Findings,
    /// From each kill that struck alone to each of its players' next answered move, sorted.
    pub recoveries: Vec<Duration>,
    pub seconds: u64,
}

impl FaultRun {
    /// A cycle has every fault once, a node's or the sockets' together with a service's, and
    /// then a failover and two kills alone. The seed decides the pairs, the order and the severities.
    pub fn of_everything(seed: u64, cycles: usize, players: u32, rate: f64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut rounds = Vec::new();
        for _ in 0..cycles {
            let mut near = Fault::OF_NODES_AND_SOCKETS;
            let mut far = Fault::OF_SERVICES;
            near.shuffle(&mut rng);
            far.shuffle(&mut rng);
            for pair in near.into_iter().zip(far) {
                let weigh = |fault| (fault, rng.random_range(0.1..1.0));
                rounds.push(<[_; 2]>::from(pair).map(weigh).into());
            }
            rounds.push(vec![(Fault::PostgresFailedOver, rng.random_range(0.1..1.0))]);
            rounds.extend(Self::of_kills(2, players, rate).rounds);
        }
        Self { scenario: Scenario::Free, players, rate, rounds, fault_recorder: Arc::default() }
    }

    pub fn of_kills(kills: usize, players: u32, rate: f64) -> Self {
        let rounds = vec![vec![(Fault::NodeKilled, 1.0)]; kills];
        Self { scenario: Scenario::Free, players, rate, rounds, fault_recorder: Arc::default() }
    }

    pub async fn perform(&self, cluster: &Cluster) -> anyhow::Result<Summary> {
        let mut plan = Plan {
            players: self.players,
            spectators: self.players / 5,
            rate: self.rate,
            duration: LONGEST_RUN,
            ..load_on(cluster.front.address, self.scenario)?
        };
        plan.thresholds.latency = LONGEST_RUN;
        plan.thresholds.join = None;
        let control = Control::default();
        let reader = Reader::new(cluster).await?;
        let began = Instant::now();
        let faults = async {
            let recoveries = tokio::select! {
                recoveries = self.inflict_all(cluster) => recoveries,
                never = reader.browse_forever() => never,
            };
            control.stop();
            recoveries
        };
        let load = parlor_loadtest::run_with_faults(plan, &control, self.fault_recorder.clone());
        let (load, mut recoveries) = tokio::try_join!(load, faults)?;
        recoveries.sort();
        let seconds = began.elapsed().as_secs();
        ensure!(!cluster.log().contains("panicked"), "a node panicked");

        let record = std::mem::take(&mut *self.fault_recorder.record());
        let findings = check(cluster, &record).await?;
        *self.fault_recorder.record() = record;
        let mut faults = BTreeMap::new();
        self.rounds.iter().flatten().for_each(|(fault, _)| *faults.entry(*fault).or_default() += 1);
        Ok(Summary { faults, load, findings, recoveries, seconds })
    }

    async fn inflict_all(&self, cluster: &Cluster) -> anyhow::Result<Vec<Duration>> {
        let everyone = self.players as usize;
        let mut recoveries = Vec::new();
        persist(|| async {
            let has_begun = self.fault_recorder.record().runs.values().any(|run| run.saved > 0);
            has_begun.then_some(()).context("the bots have not begun")
        })
        .await?;
        for (number, round) in (1..).zip(&self.rounds) {
            // Only a kill that strikes alone is timed, so that nothing else is in its figure.
            let is_timed = matches!(round[..], [(Fault::NodeKilled, _)]);
            self.await_play(if is_timed { everyone } else { everyone / 2 }).await?;
            if is_timed {
                self.await_calm().await?;
            }
            let names: Vec<_> = round.iter().map(|(fault, _)| fault.to_string()).collect();
            eprintln!("round {number} of {}: {}", self.rounds.len(), names.join(" + "));
            let struck_at = Instant::now();
            try_join_all(round.iter().map(|(fault, severity)| fault.inflict(cluster, *severity)))
                .await?;
            if is_timed {
                self.await_play(everyone).await?;
                let record = self.fault_recorder.record();
                let caused = record.recoveries.iter().filter(|it| it.lost_at >= struck_at);
                let mut times: Vec<_> = caused.map(|it| it.back_at - struck_at).collect();
                times.sort();
                let [p50, p99] = [50, 99].map(|percentile| time_at(&times, percentile));
                eprintln!("  {} moved again: p50 {p50:.2?}, p99 {p99:.2?}", times.len());
                recoveries.extend(times);
            }
        }
        self.await_play(everyone).await?;
        Ok(recoveries)
    }

    /// After an outage the bots make up their missed moves at once, which is a load of its own.
    async fn await_calm(&self) -> anyhow::Result<()> {
        let now = Instant::now();
        persist(|| async move {
            let calm = self.fault_recorder.record().caught_up_to(now);
            ensure!(calm >= self.players as usize, "only {calm} of {} caught up", self.players);
            Ok(())
        })
        .await
    }

    async fn await_play(&self, wanted: usize) -> anyhow::Result<()> {
        let now = Instant::now();
        persist(|| async move {
            let playing = self.fault_recorder.record().playing_since(now);
            ensure!(playing >= wanted, "only {playing} of {} play again", self.players);
            Ok(())
        })
        .await
    }
}

impl Summary {
    pub fn is_sound(&self) -> bool {
        self.load.verdict == Verdict::Pass && self.findings.failures.is_empty()
    }

    pub fn recovery_at(&self, percentile: usize) -> Duration {
        time_at(&self.recoveries, percentile)
    }
}

fn time_at(sorted: &[Duration], percentile: usize) -> Duration {
    let rank = (sorted.len() * percentile).div_ceil(100);
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or_default()
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { players, spectators, moves, runs_finished, reconnects, .. } = self.load;
        let count: usize = self.faults.values().sum();
        writeln!(
            f,
            "{count} faults in {} s, under {players} players and {spectators} spectators",
            self.seconds
        )?;
        self.faults.iter().try_for_each(|(fault, count)| writeln!(f, "  {count} × {fault}"))?;
        writeln!(f, "{moves} moves, {runs_finished} runs finished, {reconnects} reconnects")?;
        if self.load.rounds_checked > 0 {
            writeln!(f, "{} rounds add up to the table, each once", self.load.rounds_checked)?;
        }
        let problems = &self.load.problems;
        problems.iter().try_for_each(|(it, count)| writeln!(f, "  the bots saw {count} × {it}"))?;
        let [p50, p99, max] = [50, 99, 100].map(|percentile| self.recovery_at(percentile));
        let count = self.recoveries.len();
        writeln!(
            f,
            "moving again after a kill: p50 {p50:.2?}, p99 {p99:.2?}, slowest {max:.2?}, of {count}"
        )?;
        write!(f, "{}", self.findings)
    }
}
