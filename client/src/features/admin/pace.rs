//! The time that each move of a run took. A person's is ragged, and a script's low and even.

use leptos::prelude::*;

use crate::{text::t, ui};

/// Every run has this scale, so that a quick one looks it.
const TOP_MS: u64 = 4_000;
/// Even a quick player stops to think on more than one move in ten.
const SHORTEST_THOUGHT_MS: u64 = 300;
const HEIGHT: u64 = 100;

#[derive(Debug, PartialEq)]
struct Pace {
    gaps_ms: Vec<u64>,
    /// The gaps a tenth, half and nine tenths of the way from the shortest to the longest.
    deciles_ms: [u64; 3],
}

impl Pace {
    fn of(times_ms: &[u64]) -> Option<Self> {
        let before = [0].iter().chain(times_ms);
        let gaps_ms: Vec<_> =
            times_ms.iter().zip(before).map(|(at, last)| at.saturating_sub(*last)).collect();
        let mut sorted = gaps_ms.clone();
        sorted.sort_unstable();
        let last = sorted.len().checked_sub(1)?;
        Some(Self { gaps_ms, deciles_ms: [1, 5, 9].map(|tenths| sorted[(last * tenths + 5) / 10]) })
    }

    /// By the square root, so that both a tenth of a second and a long thought show.
    fn bars(&self) -> String {
        let bar = |(step, gap): (usize, &u64)| {
            let height = (gap.min(&TOP_MS) * HEIGHT * HEIGHT / TOP_MS).isqrt().max(5);
            format!("M{step}.1 {HEIGHT}v-{height}h.8v{height}z")
        };
        self.gaps_ms.iter().enumerate().map(bar).collect()
    }
}

fn seconds(ms: u64) -> String {
    format!("{}.{:02}", ms / 1000, ms % 1000 / 10)
}

/// `shown` is how many of the moves a replay has played.
pub fn view(times_ms: &[u64], shown: Option<Memo<usize>>) -> AnyView {
    let Some(pace) = Pace::of(times_ms) else { return ui::nothing() };
    let [short, usual, long] = pace.deciles_ms.map(seconds);
    let key = if short == long { "admin.pace.even" } else { "admin.pace" };
    let words = t!(key, usual = usual, short = short, long = long);
    let is_tireless = pace.deciles_ms[2] < SHORTEST_THOUGHT_MS;
    let warning = is_tireless.then(|| ui::span("tag", t!("admin.pace.tireless")));
    let played = move || shown.map_or(0, |shown| shown.get()).to_string();
    view! {
        <figure class="admin-pace">
            <svg viewBox=format!("0 0 {} {HEIGHT}", times_ms.len()) preserveAspectRatio="none" aria-hidden="true">
                <rect width=played height=HEIGHT.to_string() />
                <path d=pace.bars() />
            </svg>
            {warning}
            <figcaption class="caption">{words}</figcaption>
        </figure>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pace_is_the_gaps_between_moves() {
        let pace = Pace::of(&[1_000, 1_040, 2_040, 9_000]).unwrap();
        assert_eq!(pace.gaps_ms, [1_000, 40, 1_000, 6_960]);
        assert_eq!(pace.deciles_ms.map(seconds), ["0.04", "1.00", "6.96"]);
        assert_eq!(
            pace.bars(),
            "M0.1 100v-50h.8v50zM1.1 100v-10h.8v10zM2.1 100v-50h.8v50zM3.1 100v-100h.8v100z"
        );
        assert_eq!(Pace::of(&[]), None);
    }
}
