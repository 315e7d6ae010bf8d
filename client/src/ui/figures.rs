//! Scores, counters and stars.

use leptos::prelude::*;

use super::icon::Icon;
use crate::text::t;

/// A figure above the board. The middle one of three is drawn largest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gauge {
    label: String,
    value: String,
    note: Option<String>,
    is_urgent: bool,
}

impl Gauge {
    pub fn new(label: String, value: String) -> Self {
        Self { label, value, note: None, is_urgent: false }
    }

    /// With a few small words under the figure.
    pub fn noting(self, note: String) -> Self {
        Self { note: Some(note), ..self }
    }

    pub fn urgent_if(self, is_urgent: bool) -> Self {
        Self { is_urgent, ..self }
    }
}

pub fn gauges(gauges: Memo<Vec<Gauge>>) -> AnyView {
    let gauge = |Gauge { label, value, note, is_urgent }| {
        view! {
            <div class="gauge" class:urgent=is_urgent>
                <dt>{label}</dt>
                <dd data-note=note>{value}</dd>
            </div>
        }
    };
    view! { <dl class="gauges">{move || gauges.get().into_iter().map(gauge).collect_view()}</dl> }
        .into_any()
}

pub fn stars(earned: u8) -> AnyView {
    let star = |number| view! { <span class:earned={number <= earned}>{Icon::Star.view()}</span> };
    view! {
        <span class="stars" role="img" aria-label=t!("stars", count = earned)>
            {(1..=3).map(star).collect_view()}
        </span>
    }
    .into_any()
}

pub fn coin() -> AnyView {
    view! { <i class="coin" /> }.into_any()
}
