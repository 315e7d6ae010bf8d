//! How a player's typical daily has changed from week to week.

use leptos::prelude::*;
use parlor_shared::{game::Outcome, protocol::api::WeekResult};

use super::chart;
use crate::{
    text::{format, t},
    ui,
};

pub fn view(weeks: &[WeekResult]) -> AnyView {
    let [first, .., last] = weeks else { return ui::nothing() };
    let best = weeks.iter().map(|week| week.typical).min_by_key(|it| it.merit.rank_key);
    let best = best.unwrap_or(last.typical);
    let date = |week: &WeekResult| t!("trend.week", day = format::day(week.monday));
    let results: Vec<_> = weeks.iter().map(|week| (date(week), week.typical)).collect();
    let (key, percent) = change(&first.typical, &last.typical);
    let parts = vec![
        ui::captioned(t!(key, percent = percent), t!("trend")),
        chart::bars(&results, &best),
        ui::ends(format::outcome(&first.typical), format::outcome(&last.typical)),
        ui::ends(date(first), date(last)),
    ];
    ui::div("trend", parts)
}

fn change(then: &Outcome, now: &Outcome) -> (&'static str, u64) {
    let figure = |it: &Outcome| it.merit.race_time_ms.or(it.merit.score).unwrap_or(0);
    let percent = figure(then).abs_diff(figure(now)) * 100 / figure(then).max(1);
    let key = match (now.merit.race_time_ms.is_some(), figure(now) > figure(then)) {
        _ if percent == 0 => "trend.steady",
        (true, false) => "trend.faster",
        (true, true) => "trend.slower",
        (false, true) => "trend.higher",
        (false, false) => "trend.lower",
    };
    (key, percent)
}

#[cfg(test)]
mod tests {
    use parlor_shared::game::{Ending, Merit};

    use super::*;

    #[test]
    fn less_time_and_more_points_are_both_better() {
        let outcome = |race_time_ms, score| {
            let merit = Merit { race_time_ms, score: Some(score), ..Merit::default() };
            Outcome { ending: Ending::Won, moves: 1, clock_ms: 1, progress: 1, merit }
        };
        let words = |then, now| {
            let (key, percent) = change(&then, &now);
            t!(key, percent = percent)
        };
        assert_eq!(words(outcome(Some(80_000), 1), outcome(Some(60_000), 1)), "25% faster");
        assert_eq!(words(outcome(Some(80_000), 1), outcome(Some(88_000), 9)), "10% slower");
        assert_eq!(words(outcome(None, 200), outcome(None, 300)), "50% more points");
        assert_eq!(words(outcome(None, 200), outcome(None, 150)), "25% fewer points");
        assert_eq!(words(outcome(None, 200), outcome(None, 201)), "Holding steady");
    }
}
