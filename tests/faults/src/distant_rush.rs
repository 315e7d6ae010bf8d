//! Everyone races the daily at once, and Postgres moves to another zone as they begin.

use std::{fmt, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use parlor_loadtest::{Control, FaultRecorder, Plan, Report, Scenario, Verdict};

use crate::{Cluster, Findings, Flow, check, load_on, persist};

/// Each way, which makes a round trip of 11 ms or more.
const DELAY: Duration = Duration::from_micros(5_500);
const LONGEST_ANSWER: Duration = Duration::from_secs(60);

pub struct DistantRush {
    load: Report,
    findings: Findings,
}

impl DistantRush {
    /// Postgres stays away until all has been checked.
    pub async fn perform(
        cluster: &Cluster,
        players: u32,
        rate: f64,
        duration: Duration,
    ) -> anyhow::Result<Self> {
        let mut plan =
            Plan { players, rate, duration, ..load_on(cluster.front.address, Scenario::Rush)? };
        plan.thresholds.latency = LONGEST_ANSWER;
        let fault_recorder = Arc::new(FaultRecorder::default());
        let control = Control::default();
        let set_flow = |flow| cluster.nodes.iter().for_each(|node| node.to_postgres.set_flow(flow));
        let has_begun =
            || async { fault_recorder.record().runs.keys().next().copied().context("no race") };
        let move_away = async { persist(has_begun).await.map(|_| set_flow(Flow::Slow(DELAY))) };
        let load = parlor_loadtest::run_with_faults(plan, &control, fault_recorder.clone());
        let (load, ()) = tokio::try_join!(load, move_away)?;
        ensure!(load.runs_finished > 0, "no race was finished");
        let record = std::mem::take(&mut *fault_recorder.record());
        let findings = check(cluster, &record).await?;
        set_flow(Flow::Free);
        Ok(Self { load, findings })
    }

    pub fn is_sound(&self) -> bool {
        self.load.verdict == Verdict::Pass && self.findings.failures.is_empty()
    }
}

impl fmt::Display for DistantRush {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { players, moves, runs_finished, .. } = self.load;
        writeln!(
            f,
            "a rush of {players} with Postgres 11 ms away: {moves} moves, {runs_finished} runs finished"
        )?;
        let problems = &self.load.problems;
        problems.iter().try_for_each(|(it, count)| writeln!(f, "  the bots saw {count} × {it}"))?;
        write!(f, "{}", self.findings)
    }
}
