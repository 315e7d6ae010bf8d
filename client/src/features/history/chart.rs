//! A player's recent dailies as bars. A better result is a taller bar, be it a score or a time.

use leptos::prelude::*;
use parlor_shared::{game::Outcome, protocol::api::DayResult};

use crate::{
    address,
    text::{format, t},
    ui,
};

/// In percent: the bar of a daily that was not finished.
const STUB: u64 = 4;
/// Fewer results than this show no trend, and are listed.
const FEWEST_BARS: usize = 3;

pub fn view(dailies: &[DayResult]) -> AnyView {
    let (Some(first), Some(last)) = (dailies.first(), dailies.last()) else { return ui::nothing() };
    if dailies.len() < FEWEST_BARS {
        return ui::div("bests", dailies.iter().map(chip).collect());
    }
    let outcomes = || dailies.iter().map(|daily| daily.outcome);
    let best =
        outcomes().min_by_key(|outcome| (outcome.merit.rank_key.is_none(), outcome.merit.rank_key));
    let best = best.unwrap_or(last.outcome);
    let results: Vec<_> = dailies.iter().map(|it| (format::day(it.day), it.outcome)).collect();
    view! {
        <div>
            {ui::ends(t!("chart", count = dailies.len()), t!("ending.to_beat", best = format::outcome(&best)))}
            {bars(&results, &best)}
            {ui::ends(format::day(first.day), format::day(last.day))}
        </div>
    }
    .into_any()
}

/// Each result comes with its date in words.
pub fn bars(results: &[(String, Outcome)], best: &Outcome) -> AnyView {
    let words =
        |(date, outcome): &(String, Outcome)| format!("{date}: {}", format::outcome(outcome));
    let bar = |result: &(String, Outcome)| {
        let height = height(&result.1, best);
        view! { <i class:top=height == 100 title=words(result) style:height=format!("{height}%") /> }
            .into_any()
    };
    let bars: Vec<_> = results.iter().map(bar).collect();
    let label = results.iter().map(words).collect::<Vec<_>>().join(", ");
    view! { <div class="chart" role="img" aria-label=label>{bars}</div> }.into_any()
}

fn chip(DayResult { day, run, outcome }: &DayResult) -> AnyView {
    let text = ui::captioned(format::outcome(outcome), t!("kind.daily", day = format::day(*day)));
    ui::link("row", address::replay(*run), vec![text])
}

/// In proportion to the score, or to the speed.
fn height(outcome: &Outcome, best: &Outcome) -> u64 {
    let share = match (outcome.merit.race_time_ms, best.merit.race_time_ms) {
        _ if outcome.merit.rank_key.is_none() => return STUB,
        (Some(time), Some(fastest)) => fastest * 100 / time.max(1),
        _ => outcome.merit.score.unwrap_or(0) * 100 / best.merit.score.unwrap_or(0).max(1),
    };
    share.clamp(STUB, 100)
}
