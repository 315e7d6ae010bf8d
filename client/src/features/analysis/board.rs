//! The board at the place on show, with what there is to say of it and the ways to move about.

use leptos::prelude::*;
use parlor_shared::protocol::api::AnalysedMove;

use super::{
    moments,
    study::{Place, Study},
};
use crate::{
    address::{self, Position},
    board::{BoardModel, Stage},
    text::t,
    ui::{self, Icon},
};

pub fn view(study: Study) -> AnyView {
    let model = BoardModel::new();
    Effect::new(move |before: Option<Place>| {
        let place = study.place.get();
        let is_next = before.is_some_and(|before| match place {
            Place::Played(_) => {
                step(study, before, 1) == Some(place)
                    && study.seq_at(before) + 1 == study.seq_at(place)
            }
            Place::Solved(_) => step(study, before, 1) == Some(place),
        });
        if let Some((run, diff)) = untrack(|| study.run_at(place)) {
            untrack(|| {
                model.show(&run, diff.as_ref().filter(|_| is_next), &|run| study.game.scene(run))
            });
        }
        place
    });
    let words = ui::live(move || {
        let (title, detail) = describe(study, study.place.get());
        ui::captioned(title, detail)
    });
    let turn = move |icon, label, by| {
        let target = move || step(study, study.place.get(), by);
        view! {
            <button type="button" class="button round" aria-label=label aria-disabled=move || target().is_none().to_string()
                on:click=move |_| target().into_iter().for_each(|place| study.place.set(place))>
                {Icon::view(icon)}
            </button>
        }
        .into_any()
    };
    let try_it = ui::live(move || {
        let run = study.replay.read_value().run.id;
        let last = study.replay.read_value().steps.len().saturating_sub(1) as u32;
        let at = Position {
            run,
            seq: study.seq_at(study.place.get()).min(last),
            code: address::query("code"),
        };
        ui::button_look("primary", Icon::Play, t!("analysis.try"))
            .leads_to(address::in_race(&address::try_from(&at)))
    });
    let ways = vec![
        turn(Icon::Back, t!("analysis.earlier"), -1),
        try_it,
        turn(Icon::Forward, t!("analysis.later"), 1),
    ];
    view! {
        <div class="card analysis-board" node_ref=study.panel>
            <Stage model is_live=false />
            <div class="analysis-words" aria-live="polite">{words}</div>
            {ui::div("analysis-ways", ways)}
        </div>
    }
    .into_any()
}

fn step(study: Study, place: Place, by: isize) -> Option<Place> {
    let within = |index: usize, last| index.checked_add_signed(by).filter(|&it| it <= last);
    match place {
        Place::Played(index) => {
            within(index, study.analysis.read_value().moves.len()).map(Place::Played)
        }
        Place::Solved(made) => within(made, study.way_out().len()).map(Place::Solved),
    }
}

fn describe(study: Study, place: Place) -> (String, String) {
    let analysis = study.analysis.read_value();
    let total = analysis.moves.len();
    match place {
        Place::Played(index) if index < total => (
            t!("analysis.before", number = index + 1, total = total),
            remark(study, &analysis.moves[index]),
        ),
        Place::Played(_) => {
            (t!("analysis.end"), study.game.ending(study.replay.read_value().result.outcome.ending))
        }
        Place::Solved(made) if made < study.way_out().len() => {
            let key =
                if study.is_for_points() { "analysis.tray.step" } else { "analysis.solution.step" };
            let title = t!(key, number = made + 1, total = study.way_out().len());
            (title, t!("analysis.solution.shown"))
        }
        Place::Solved(_) if study.is_for_points() => {
            (t!("analysis.end"), t!("analysis.tray.placed"))
        }
        Place::Solved(_) => (t!("analysis.end"), study.game.text("won")),
    }
}

fn remark(study: Study, analysed: &AnalysedMove) -> String {
    match analysed {
        AnalysedMove { better: Some(_), .. } => {
            t!("analysis.better", fault = moments::fault(analysed))
        }
        AnalysedMove { broken_combo: Some(_), .. } => moments::fault(analysed),
        AnalysedMove { is_lost: true, .. } => t!("analysis.lost"),
        AnalysedMove { is_undone: true, .. } => t!("analysis.undone"),
        AnalysedMove { progress, .. } if study.is_for_points() => {
            t!("analysis.score", score = study.game.measure().label(*progress))
        }
        AnalysedMove { cost: Some(0), .. } => t!("analysis.good"),
        _ => t!("analysis.unproven"),
    }
}
