//! Finds the most players that pass: by doubling, and then by halving the gap.

use super::{monitor::Control, most_bots};
use crate::{
    plan::Plan,
    report::{Report, Step, Verdict},
};

/// The search ends when the gap is at most this share of the players that passed.
const PRECISION: u32 = 10;

/// Begins at the plan's players, with spectators in proportion, and goes up to `most_players` or
/// to what the limit on open files allows. Returns the report of the largest step that passed,
/// or else of the first, with all the steps in it.
pub async fn run_ramp(plan: Plan, most_players: u32, control: &Control) -> anyhow::Result<Report> {
    let scaled = |count: u32, by: u32, per: u32| {
        (u64::from(count) * u64::from(by) / u64::from(per)).try_into().unwrap_or(u32::MAX)
    };
    let most = most_players.min(scaled(most_bots()?, plan.players, plan.bots()));
    let mut best = super::run(plan.clone(), control).await?;
    let mut steps = vec![Step::of(&best)];
    let mut failed = None;
    while best.verdict == Verdict::Pass
        && let Some(players) = next_step(best.players, failed, most)
    {
        let spectators = scaled(plan.spectators, players, plan.players);
        let report = super::run(Plan { players, spectators, ..plan.clone() }, control).await;
        if control.stop.is_cancelled() {
            best.failures.push("the ramp was interrupted".into());
            best.verdict = Verdict::Fail;
            break;
        }
        let report = match report {
            Ok(report) => report,
            // An earlier step has knocked the server over, which is worth a report too.
            Err(cause) => {
                steps.push(Step::not_run(players, &cause));
                break;
            }
        };
        steps.push(Step::of(&report));
        match report.verdict {
            Verdict::Pass => best = report,
            Verdict::Fail => failed = Some(players),
        }
    }
    Ok(Report { ramp: steps, ..best })
}

fn next_step(passed: u32, failed: Option<u32>, most: u32) -> Option<u32> {
    match failed {
        None => (passed < most).then(|| passed.saturating_mul(2).min(most)),
        Some(failed) => {
            (failed - passed > (passed / PRECISION).max(1)).then(|| passed.midpoint(failed))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_ends_within_a_tenth_of_any_capacity() {
        for capacity in (1..40).chain([999, 1000, 7_777, 19_999, 20_000, 50_000]) {
            let mut passed = 1;
            let mut failed = None;
            while let Some(players) = next_step(passed, failed, 20_000) {
                if players <= capacity { passed = players } else { failed = Some(players) }
            }
            let reachable = capacity.min(20_000);
            assert!(passed <= reachable && reachable - passed <= passed / 10, "{capacity}");
        }
    }
}
