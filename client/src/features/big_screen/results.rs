//! After a round: its winner's solution, then the table, and at the end the podium.

use std::time::Duration;

use leptos::prelude::*;
use parlor_shared::protocol::{RoundResult, Screen, TableRow};

use crate::{
    board::Stage,
    features::{
        private_races::movement,
        replays::{self, Playback},
    },
    games,
    net::{Connection, Remote},
    text::{format, t},
    ui::{self, Icon},
};

const REPLAY_MS: u64 = 9_000;
const WINNER: Duration = Duration::from_secs(12);
const WINNER_WITHOUT_REPLAY: Duration = Duration::from_secs(5);
const TABLE_BEFORE_PODIUM: Duration = Duration::from_secs(6);
/// A break with less left than this goes straight to the table.
const SHORT_BREAK_MS: u64 = 18_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Scene {
    Winner,
    Table,
    Podium,
}

pub fn view(screen: Memo<Screen>) -> AnyView {
    let Screen { lobby, winner: round_winner, .. } = screen.get();
    if lobby.table.is_empty() && lobby.is_over {
        return ui::div(
            "screen-body screen-countdown",
            vec![ui::paragraph("", t!("race.no_results.detail"))],
        );
    }
    let is_short =
        lobby.planned_at.is_some_and(|at| Connection::get().time_until(at) < SHORT_BREAK_MS);
    let for_winner = match round_winner.filter(|_| !is_short) {
        Some((_, result)) if result.run.is_some() => WINNER,
        Some(_) => WINNER_WITHOUT_REPLAY,
        None => Duration::ZERO,
    };
    let scene = RwSignal::new(if for_winner.is_zero() { Scene::Table } else { Scene::Winner });
    set_timeout(move || _ = scene.try_set(Scene::Table), for_winner);
    if lobby.is_over {
        set_timeout(move || _ = scene.try_set(Scene::Podium), for_winner + TABLE_BEFORE_PODIUM);
    }
    let rows = Memo::new(move |_| screen.read().lobby.table.clone());
    let latest_winner = Memo::new(move |_| screen.read().winner.clone());
    ui::each(
        move || vec![format!("{:?}", scene.get())],
        move |_| match scene.get() {
            Scene::Winner => {
                let lobby = lobby.clone();
                ui::live(move || {
                    let latest = latest_winner.get();
                    untrack(|| ui::maybe(latest.map(|it| winner(&lobby.code, lobby.scored, it))))
                })
            }
            Scene::Table => ui::live(move || table(&rows.read())),
            Scene::Podium => {
                vec![ui::live(move || podium(&rows.read())), ui::confetti()].into_any()
            }
        },
    )
}

fn winner(code: &str, round: u32, (game, result): (String, RoundResult)) -> AnyView {
    let code = code.to_owned();
    let replay =
        result.run.map(|run| Remote::new(move || replays::api::replay(run, Some(code.clone()))));
    let is_loaded = Memo::new(move |_| replay.is_some_and(|it| it.value().is_some()));
    let board = ui::live(move || {
        let start = || {
            let playback = Playback::start(games::find(&game)?, replay?.value()?);
            playback.fit_into(REPLAY_MS);
            Some(view! { <div class="screen-stage" inert><Stage model=playback.model is_live=false /></div> }.into_any())
        };
        ui::maybe(is_loaded.get().then(|| untrack(start)).flatten())
    });
    let words = vec![
        ui::paragraph("", t!("screen.winner", round = round)),
        ui::avatar(&result.player),
        view! { <h2>{ui::player_name(&result.player)}</h2> }.into_any(),
        ui::span("screen-result", result.outcome.as_ref().map(format::outcome).unwrap_or_default()),
    ];
    ui::div("screen-body screen-winner", vec![ui::div("screen-words", words), board])
}

fn row(number: usize, row: &TableRow) -> AnyView {
    view! {
        <li class="screen-row" style=("--number", number.to_string())>
            <span class="rank" data-rank=row.place.to_string()>{row.place.to_string()}</span>
            {ui::avatar(&row.player)}
            {ui::player_name(&row.player)}
            {movement(row)}
            <span class="screen-gain">{format!("+{}", row.gained)}</span>
            <span class="figure">{format::number(row.points.into())}</span>
        </li>
    }
    .into_any()
}

fn table(rows: &[TableRow]) -> AnyView {
    let count = rows.len().max(5).to_string();
    let rows: Vec<_> = rows.iter().enumerate().map(|(number, it)| row(number, it)).collect();
    view! { <ol class="screen-body screen-table" style=("--rows", count)>{rows}</ol> }.into_any()
}

fn podium(rows: &[TableRow]) -> AnyView {
    let step = |row: &TableRow| {
        view! {
            <li class="screen-step">
                {(row.place == 1).then(|| Icon::Crown.view())}
                {ui::avatar(&row.player)}
                <h2>{ui::player_name(&row.player)}</h2>
                <span>{t!("race.points", count = row.points)}</span>
                <span class="rank" data-rank=row.place.to_string()>{row.place.to_string()}</span>
            </li>
        }
        .into_any()
    };
    let steps: Vec<_> = rows.iter().take(3).map(step).collect();
    view! { <ol class="screen-body screen-podium">{steps}</ol> }.into_any()
}
