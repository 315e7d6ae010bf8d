//! The page that lasts: the podium, the whole table, and each round's results with their replays.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::{Lobby, RoundResult, TableRow, api::RoundSummary};

use super::{api, parts::part, table, titles};
use crate::{
    address,
    features::friends::{self, Friends},
    net::{Connection, Remote},
    text::{format, t},
    ui::{self, Icon},
};

const ROWS_PER_PAGE: usize = 30;

pub fn view(lobby: Memo<Option<Lobby>>) -> AnyView {
    let code = lobby.get_untracked().map(|lobby| lobby.code).unwrap_or_default();
    // Whatever changes the table changes the rounds' lists too.
    let edition = Memo::new(move |_| lobby.get().map(|it| (it.scored, it.counts.ranked, it.table)));
    let results = Remote::new({
        let code = code.clone();
        move || {
            edition.track();
            api::results(code.clone())
        }
    });
    let friends = Friends::get();
    let body = ui::when_loaded(results, move |mut results| {
        if results.rounds.is_empty() {
            return ui::notice(
                Icon::Trophy,
                t!("race.no_results"),
                t!("race.no_results.detail"),
                ui::nothing(),
            );
        }
        let lobby = &mut results.lobby;
        friends.hide_blocked_names(lobby.table.iter_mut().map(|row| &mut row.player));
        let rows = pages(Arc::new(lobby.table.clone()), 0, |rows| table::rows(rows));
        let rule = ui::paragraph("caption", t!("race.points_rule"));
        let rounds = results.rounds.iter().map(|summary| round(&code, summary)).collect();
        let link = address::in_full(&address::lobby(&code));
        let share = ui::button_look("", Icon::Share, t!("share.link"))
            .on_press(move || ui::share(link.clone()));
        let download = ui::button_look("", Icon::Download, t!("race.download"))
            .downloads(api::results_file(&code));
        vec![
            ui::section(
                t!("race.table_after", count = lobby.scored),
                ui::nothing(),
                vec![rows, rule],
            ),
            ui::section(t!("race.rounds"), ui::nothing(), rounds),
            ui::div("stacked", vec![share, download]),
        ]
        .into_any()
    });
    let podium = part(lobby, |lobby| ui::maybe(lobby.is_over.then(|| podium(&lobby.table))));
    vec![podium, part(lobby, table::standing), body].into_any()
}

fn podium(table: &[TableRow]) -> AnyView {
    let step = |row: &TableRow| {
        view! {
            <li class="row step">
                {table::rank(Some(row.place))}
                {(row.place == 1).then(|| Icon::Crown.view())}
                {ui::avatar(&row.player)}
                <span class="racer">{ui::player_name(&row.player)}</span>
                <span class="figure">{t!("race.points", count = row.points)}</span>
            </li>
        }
        .into_any()
    };
    let steps: Vec<_> = table.iter().take(3).filter(|row| row.points > 0).map(step).collect();
    let has_steps = !steps.is_empty();
    ui::maybe(has_steps.then(|| {
        view! { <ol class="rows podium" aria-label=t!("lanes.places")>{steps}</ol> }.into_any()
    }))
}

/// Some of the rows, and a button that turns into the next.
fn pages<Row: Send + Sync + 'static>(
    rows: Arc<Vec<Row>>,
    first: usize,
    show: impl Fn(&[Row]) -> AnyView + Clone + Send + Sync + 'static,
) -> AnyView {
    let next = rows.len().min(first + ROWS_PER_PAGE);
    let page = show(&rows[first..next]);
    let has_more = next < rows.len();
    let more =
        has_more.then(|| ui::more(Arc::new(move || pages(rows.clone(), next, show.clone()))));
    vec![page, ui::maybe(more)].into_any()
}

/// Its results are fetched when it is opened.
fn round(code: &str, summary: &RoundSummary) -> AnyView {
    let daily = summary.is_daily.then(|| t!("race.the_daily"));
    let words = ui::captioned(
        t!("race.round", round = summary.round),
        titles::game_and_board(&summary.game, &summary.mode, daily),
    );
    let is_open = RwSignal::new(false);
    let code = code.to_owned();
    let number = summary.round;
    let list = ui::live(move || {
        ui::maybe(is_open.get().then(|| untrack(|| round_results(code.clone(), number))))
    });
    view! {
        <button type="button" class="button tile round-toggle" aria-expanded=move || is_open.get().to_string()
            on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)>
            {words} {Icon::Forward.view()}
        </button>
        {list}
    }
    .into_any()
}

fn round_results(code: String, round: u32) -> AnyView {
    let friends = Friends::get();
    let results = Remote::new({
        let code = code.clone();
        move || api::round(code.clone(), round)
    });
    ui::when_loaded(results, move |mut round| {
        friends.hide_blocked_names(round.results.iter_mut().map(|result| &mut result.player));
        if round.results.is_empty() {
            return ui::paragraph("caption", t!("race.nobody_raced"));
        }
        let code = code.clone();
        pages(Arc::new(round.results), 0, move |results| {
            ui::div("rows", results.iter().map(|result| result_row(&code, result)).collect())
        })
    })
}

fn result_row(code: &str, result: &RoundResult) -> AnyView {
    let figure = result.outcome.as_ref().map_or_else(|| t!("outcome.unfinished"), format::outcome);
    let detail = t!("race.result_and_points", result = figure, points = result.points);
    let replay = result.run.map(|run| {
        let look =
            ui::button_look("round", Icon::Play, t!("replay.title", name = result.player.name));
        look.leads_to(format!("{}?code={code}", address::in_race(&address::replay(run))))
    });
    let person = friends::person_button(&result.player, Some(ui::span("caption", detail)), None);
    let class = if Connection::get().is_me(result.player.id) { "row mine" } else { "row" };
    ui::div(class, vec![table::rank(result.place), person, ui::maybe(replay)])
}
