//! What has changed between two reports of the same load.

use std::fmt;

use anyhow::ensure;
use serde::Serialize;

use super::{Report, Verdict, text::for_a_terminal};

// A change below these is noise, whatever its share.
const NOISE_MS: f64 = 2.0;
const NOISE_CPU_PERCENT: f64 = 2.0;
const NOISE_MIB: f64 = 2.0;
/// Of fewer times, the p99 is one or two of them.
const FEWEST_FOR_A_P99: u64 = 300;

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub is_regression: bool,
    pub tolerance_percent: f64,
    /// Each report in a line.
    pub old: String,
    pub new: String,
    pub changes: Vec<Change>,
    /// Why the new test failed, if it did.
    pub cause: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub measure: String,
    pub old: f64,
    pub new: f64,
    pub is_regression: bool,
}

#[derive(Clone, Copy)]
enum Aim {
    Low {
        noise: f64,
    },
    High,
    /// One more is a regression, whatever the tolerance.
    Zero,
}

impl Comparison {
    pub fn of(old: &Report, new: &Report, tolerance_percent: f64) -> anyhow::Result<Self> {
        let are_ramps = !old.ramp.is_empty() && !new.ramp.is_empty();
        let has_same_bots = (old.players, old.spectators) == (new.players, new.spectators);
        ensure!(
            (old.scenario, old.rate) == (new.scenario, new.rate) && (has_same_bots || are_ramps),
            "these are tests of different loads: {}; and {}",
            old.headline(),
            new.headline()
        );
        let tolerance = tolerance_percent / 100.0;
        let after = measures(new);
        let change = |(measure, aim, old): (String, Aim, f64)| {
            let &(.., new) = after.iter().find(|(name, ..)| *name == measure)?;
            let is_regression = match aim {
                Aim::Low { noise } => new - old > noise.max(old * tolerance),
                Aim::High => old - new > old * tolerance,
                Aim::Zero => new > old,
            };
            Some(Change { measure, old, new, is_regression })
        };
        // Ramps that ended on different steps have only that in common.
        let comparable = if has_same_bots { usize::MAX } else { 1 };
        let changes: Vec<_> =
            measures(old).into_iter().take(comparable).filter_map(change).collect();
        let has_come_to_fail = (old.verdict, new.verdict) == (Verdict::Pass, Verdict::Fail);
        Ok(Self {
            is_regression: has_come_to_fail || changes.iter().any(|change| change.is_regression),
            tolerance_percent,
            old: old.one_line(),
            new: new.one_line(),
            changes,
            cause: new.cause.clone(),
        })
    }
}

fn measures(report: &Report) -> Vec<(String, Aim, f64)> {
    let mut measures = vec![
        ("players".to_owned(), Aim::High, report.players.into()),
        ("errors".to_owned(), Aim::Zero, report.errors as f64),
        ("mismatches".to_owned(), Aim::Zero, report.mismatches as f64),
        ("lost moves".to_owned(), Aim::Zero, report.lost_moves as f64),
        ("moves a second".to_owned(), Aim::High, report.moves as f64 / report.seconds.max(1.0)),
    ];
    for (name, times) in report.server_times() {
        let aim = Aim::Low { noise: NOISE_MS };
        measures.push((format!("{name} p50, ms"), aim, times.p50));
        let has_enough = times.count >= FEWEST_FOR_A_P99;
        measures.extend(has_enough.then(|| (format!("{name} p99, ms"), aim, times.p99)));
    }
    // Flat out, a faster server uses more of its CPU.
    let cpu = report.server_busy_shares().filter(|_| report.rate > 0.0);
    measures.extend(cpu.map(|(mean, _)| {
        ("server CPU, %".to_owned(), Aim::Low { noise: NOISE_CPU_PERCENT }, mean * 100.0)
    }));
    let memory = report.timeline.iter().filter_map(|moment| moment.server_mib).reduce(f64::max);
    measures.extend(
        memory.map(|mib| ("server memory, MiB".to_owned(), Aim::Low { noise: NOISE_MIB }, mib)),
    );
    measures
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.is_regression { "REGRESSION" } else { "NO REGRESSION" };
        writeln!(f, "{verdict}, with a tolerance of {}%", self.tolerance_percent)?;
        writeln!(f, "  old  {}\n  new  {}", for_a_terminal(&self.old), for_a_terminal(&self.new))?;
        write!(f, "  {:<26}{:>11}{:>11}{:>9}", "", "old", "new", "change")?;
        for Change { measure, old, new, is_regression } in &self.changes {
            let share = (*old > 0.0).then(|| format!("{:+.0}%", (new / old - 1.0) * 100.0));
            let share = share.unwrap_or_default();
            let mark = if *is_regression { "  worse" } else { "" };
            let [old, new] = [old, new].map(|figure| (figure * 100.0).round() / 100.0);
            write!(f, "\n  {measure:<26}{old:>11}{new:>11}{share:>9}{mark}")?;
        }
        self.cause.iter().try_for_each(|it| write!(f, "\nLikely cause: {}", for_a_terminal(it)))
    }
}
