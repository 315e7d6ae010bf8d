//! Where the time went.

use std::cmp::Reverse;

use leptos::prelude::*;

use super::{
    graph,
    moments::moment,
    study::{Place, Study, thinks},
};
use crate::{
    text::{format, t},
    ui::{self, Icon},
};

const MOST_BARS: usize = 60;
const LONGEST_LISTED: usize = 3;

pub fn view(study: Study) -> AnyView {
    let thinks = thinks(&study.moves());
    if thinks.len() <= LONGEST_LISTED {
        return ui::nothing();
    }
    let mut longest: Vec<_> = (0..thinks.len()).collect();
    longest.sort_by_key(|&index| Reverse(thinks[index]));
    longest.truncate(LONGEST_LISTED);
    let per_bar = thinks.len().div_ceil(MOST_BARS);
    let sums: Vec<u64> = thinks.chunks(per_bar).map(|moves| moves.iter().sum()).collect();
    let bars = graph::bars(t!("analysis.time"), &sums, &|bar| {
        longest.iter().any(|it| it / per_bar == bar)
    });
    let total: u64 = thinks.iter().sum();
    let row = |&index: &usize| {
        let detail = t!(
            "analysis.time.share",
            time = format::race_time(thinks[index]),
            percent = thinks[index] * 100 / total.max(1)
        );
        moment(
            study,
            Place::Played(index),
            vec![
                Icon::Clock.view(),
                ui::captioned(t!("analysis.move", number = index + 1), detail),
            ],
        )
    };
    ui::section(
        t!("analysis.time"),
        ui::nothing(),
        vec![bars, ui::div("rows", longest.iter().map(row).collect())],
    )
}
