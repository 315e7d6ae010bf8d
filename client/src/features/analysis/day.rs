//! A daily's result among the day's, and beside the winner's.

use leptos::prelude::*;
use parlor_shared::protocol::api::{DayComparison, Ghost, Milestone};

use super::{
    graph::{self, Graph},
    study::Study,
};
use crate::{
    address,
    text::{format, t},
    ui::{self, Icon},
};

pub fn view(study: Study) -> AnyView {
    let Some(day) = study.analysis.read_value().day.clone() else { return ui::nothing() };
    let winner = day.winner.as_ref().map(|winner| beside(study, winner));
    let spread = (day.total > 1 || day.winner.is_some()).then(|| spread(&day));
    vec![ui::maybe(spread), ui::maybe(winner)].into_any()
}

fn spread(day: &DayComparison) -> AnyView {
    let words = match day.own_step {
        Some(_) => t!("analysis.day.beaten", count = day.beaten, total = day.total),
        None => t!("analysis.day.finished", count = day.total),
    };
    let counts = Vec::from_iter(day.steps.iter().copied().map(u64::from));
    let bars = graph::bars(words.clone(), &counts, &|step| day.own_step == Some(step as u32));
    let figure = if day.is_timed { format::race_time } else { format::number };
    let ends = ui::ends(t!("ending.to_beat", best = figure(day.best)), figure(day.worst));
    ui::section(
        t!("analysis.day"),
        ui::nothing(),
        vec![ui::paragraph("", words), ui::div("", vec![bars, ends])],
    )
}

fn beside(study: Study, winner: &Ghost) -> AnyView {
    let own = study
        .moves()
        .into_iter()
        .map(|it| Milestone { clock_ms: it.clock_ms, progress: it.progress });
    let lines =
        vec![("other", graph::track(&winner.track)), ("own", graph::track(&Vec::from_iter(own)))];
    let ends = |ms, progress| [format::clock(ms), study.game.measure().label(progress)];
    let graph = Graph { lines, ..Graph::default() }.view(
        t!("analysis.winner"),
        &ends,
        Signal::stored(None),
    );
    let name = view! { <span class="other">{ui::player_name(&winner.player)} {format::outcome(&winner.outcome)}</span> };
    let key = ui::div("graph-key", vec![ui::span("own", t!("analysis.played")), name.into_any()]);
    let replay = winner.replay.map(|run| {
        ui::button_look("", Icon::Play, t!("analysis.winner.replay"))
            .leads_to(address::in_race(&address::replay(run)))
    });
    ui::section(t!("analysis.winner"), ui::nothing(), vec![graph, key, ui::maybe(replay)])
}
