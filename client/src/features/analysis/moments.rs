//! The run's course as a graph, and the moves that decided it as a list.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::{
    game::Ending,
    protocol::api::{AnalysedMove, Analysis},
};

use super::{
    graph::{Graph, Mark},
    study::{Place, Study, is_noteworthy, thinks},
};
use crate::{
    text::{format, t},
    ui::{self, Icon},
};

const ROWS_AT_FIRST: usize = 6;
/// More would hide the line.
const MOST_MARKS: usize = 30;
/// A night's break would squeeze the rest of the graph.
const LONGEST_GAP_MS: u64 = 60_000;

/// The whole run in a few words.
pub fn verdict(study: Study) -> String {
    let outcome = study.replay.read_value().result.outcome;
    let Analysis { needed, moves, .. } = &*study.analysis.read_value();
    match needed.map(|needed| outcome.moves.saturating_sub(needed)) {
        _ if study.is_for_points() => {
            match moves.iter().filter(|it| it.broken_combo.is_some()).count() {
                0 => t!("analysis.no_breaks"),
                count => t!("analysis.breaks", count = count),
            }
        }
        Some(0) if outcome.ending == Ending::Won => t!("analysis.at_par"),
        Some(count) if outcome.ending == Ending::Won => t!("analysis.over_par", count = count),
        _ => study.game.ending(outcome.ending),
    }
}

/// What was wrong with a [noteworthy](is_noteworthy) move.
pub fn fault(analysed: &AnalysedMove) -> String {
    match analysed {
        AnalysedMove { broken_combo: Some(count), .. } => t!("analysis.broke", count = count),
        AnalysedMove { is_fatal: true, .. } => t!("analysis.fatal"),
        AnalysedMove { is_undone: true, .. } => t!("analysis.taken_back"),
        AnalysedMove { cost, .. } => t!("analysis.cost", count = cost.unwrap_or(0)),
    }
}

fn mark(analysed: &AnalysedMove) -> (&'static str, String) {
    match analysed {
        AnalysedMove { broken_combo: Some(count), .. } => ("slip", format!("×{count}")),
        AnalysedMove { is_fatal: true, .. } => ("fatal", "!".to_owned()),
        AnalysedMove { cost, .. } => ("slip", format!("+{}", cost.unwrap_or(0))),
    }
}

pub fn view(study: Study) -> AnyView {
    let moves = study.moves();
    let (title, graph) = match study.is_for_points() {
        true => (t!("analysis.score_graph"), score_graph(study, &moves)),
        false => (t!("analysis.left_graph"), moves_graph(study, &moves)),
    };
    let row = move |(index, analysed): (usize, AnalysedMove)| {
        let (class, text) = mark(&analysed);
        let words = ui::captioned(t!("analysis.move", number = index + 1), fault(&analysed));
        moment(
            study,
            Place::Played(index),
            vec![view! { <b class=class>{text}</b> }.into_any(), words],
        )
    };
    let mut first: Vec<_> =
        moves.iter().cloned().enumerate().filter(|(_, it)| is_noteworthy(it)).collect();
    let rest = first.split_off(first.len().min(ROWS_AT_FIRST));
    let more = (!rest.is_empty()).then(|| {
        ui::more(Arc::new(move || Vec::from_iter(rest.iter().cloned().map(row)).into_any()))
    });
    let rows = first.into_iter().map(row).chain(more).chain(undone(&moves)).chain(way_out(study));
    let graph = (!moves.is_empty()).then_some(graph);
    ui::section(title, ui::nothing(), vec![ui::maybe(graph), ui::div("rows", rows.collect())])
}

pub fn moment(study: Study, place: Place, parts: Vec<AnyView>) -> AnyView {
    view! {
        <button type="button" class="row moment" class:mine=move || study.place.get() == place on:click=move |_| study.jump_to(place)>
            {parts} {Icon::Forward.view()}
        </button>
    }
    .into_any()
}

/// Those that were fine in themselves, but still count.
fn undone(moves: &[AnalysedMove]) -> Option<AnyView> {
    let is_counted = |it: &&AnalysedMove| it.is_undone && it.cost == Some(1) && !is_noteworthy(it);
    let count = moves.iter().filter(is_counted).count();
    (count > 0).then(|| ui::paragraph("caption", t!("analysis.more_undone", count = count)))
}

fn way_out(study: Study) -> Option<AnyView> {
    let count = study.analysis.read_value().way_out.as_ref()?.moves.len();
    let words = match (study.is_for_points(), count) {
        (_, 0) => return Some(ui::paragraph("note", t!("analysis.tray.hopeless"))),
        (true, _) => ui::captioned(t!("analysis.tray"), t!("analysis.tray.detail")),
        (false, _) => {
            ui::captioned(t!("analysis.solution"), t!("analysis.solution.detail", count = count))
        }
    };
    Some(moment(study, Place::Solved(0), vec![Icon::Hint.view(), words]))
}

fn marks(moves: &[AnalysedMove], at: &dyn Fn(usize) -> (u64, u64)) -> Vec<Mark> {
    let noteworthy = moves.iter().enumerate().filter(|(_, it)| is_noteworthy(it));
    let marked = |(index, analysed)| {
        let (class, text) = mark(analysed);
        Mark { at: at(index), class, text }
    };
    noteworthy.take(MOST_MARKS).map(marked).collect()
}

fn moves_graph(study: Study, moves: &[AnalysedMove]) -> AnyView {
    let needed = study.analysis.read_value().needed;
    let left: Vec<_> = [needed].into_iter().chain(moves.iter().map(|it| it.left)).collect();
    let played = (0..).zip(&left).map(|(made, left)| Some((made, (*left)?.into()))).collect();
    let shortest = needed.map(u64::from).map(|needed| vec![Some((0, needed)), Some((needed, 0))]);
    let at = |index: usize| (index as u64 + 1, left[index + 1].or(left[index]).unwrap_or(0).into());
    let graph = Graph {
        lines: vec![("other", shortest.unwrap_or_default()), ("own", played)],
        marks: marks(moves, &at),
    };
    let cursor = Signal::derive(move || played_index(study).map(|index| index as u64));
    let ends = |made, left| [t!("analysis.after_moves", count = made), format::number(left)];
    let key = ui::div(
        "graph-key",
        vec![ui::span("own", t!("analysis.played")), ui::span("other", t!("analysis.shortest"))],
    );
    vec![graph.view(t!("analysis.left_graph"), &ends, cursor), key].into_any()
}

fn score_graph(study: Study, moves: &[AnalysedMove]) -> AnyView {
    let mut times = vec![0];
    for think_ms in thinks(moves) {
        times.push(times[times.len() - 1] + think_ms.min(LONGEST_GAP_MS));
    }
    let at = |index: usize| (times[index + 1], moves[index].progress);
    let points = [(0, 0)].into_iter().chain((0..moves.len()).map(at)).map(Some).collect();
    let graph = Graph { lines: vec![("own", points)], marks: marks(moves, &at) };
    let cursor = Signal::derive(move || times.get(played_index(study)?).copied());
    graph.view(
        t!("analysis.score_graph"),
        &|ms, score| [format::clock(ms), format::number(score)],
        cursor,
    )
}

fn played_index(study: Study) -> Option<usize> {
    match study.place.get() {
        Place::Played(index) => Some(index),
        Place::Solved(_) => None,
    }
}
