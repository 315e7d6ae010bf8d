//! The race itself: a lane for each runner, and for a crowd a dot for everyone.

use leptos::prelude::*;
use parlor_shared::protocol::{Counts, PlayerId, Runner, Screen};

use super::boards;
use crate::{
    games::{self, Measure},
    text::{format, t},
    ui::{self, Icon},
};

const FEWEST_ROWS: usize = 5;
const ROWS_BESIDE_A_PANEL: usize = 10;

pub fn view(screen: Memo<Screen>) -> AnyView {
    let measure =
        games::find(&screen.read().lobby.game).map_or(Measure::Thousandths, |game| game.measure());
    let shows_boards = Memo::new(move |_| screen.read().lobby.shows_boards);
    let is_crowd = Memo::new(move |_| !screen.read().field.is_empty());
    let has_panel = move || shows_boards.get() || is_crowd.get();
    let shown = Memo::new(move |_| {
        let most = if has_panel() { ROWS_BESIDE_A_PANEL } else { usize::MAX };
        screen.read().runners.iter().take(most).cloned().collect::<Vec<_>>()
    });
    // As columns and rows.
    let grid = Memo::new(move |_| {
        let count = shown.read().len();
        let columns = match count {
            ..=10 => 1,
            11..=24 => 2,
            _ => 3,
        };
        (columns, count.div_ceil(columns).max(FEWEST_ROWS))
    });
    // In order of id, so that no element moves in the page and each can glide to its place.
    let ids = move || {
        let mut ids: Vec<_> = shown.read().iter().map(|runner| runner.player.id).collect();
        ids.sort_unstable();
        ids.iter().map(PlayerId::to_string).collect()
    };
    let lanes =
        ui::each(ids, move |id| lane(PlayerId(id.parse().unwrap_or(0)), shown, grid, measure));
    let panel = ui::live(move || match (shows_boards.get(), is_crowd.get()) {
        (true, _) => untrack(|| boards::view(screen)),
        (false, true) => untrack(|| swarm(screen, measure)),
        (false, false) => ui::nothing(),
    });
    view! {
        <div class="screen-body screen-race">
            <div
                class="screen-lanes"
                style=("--columns", move || grid.get().0.to_string())
                style=("--rows", move || grid.get().1.to_string())
            >
                {lanes}
            </div>
            {panel}
        </div>
    }
    .into_any()
}

fn lane(
    id: PlayerId,
    shown: Memo<Vec<Runner>>,
    grid: Memo<(usize, usize)>,
    measure: Measure,
) -> AnyView {
    let found = Memo::new(move |last: Option<&Option<(usize, Runner)>>| {
        let found = shown.read().iter().cloned().enumerate().find(|(_, it)| it.player.id == id);
        found.or_else(|| last.cloned().flatten())
    });
    // With whether it has just improved.
    let place = Memo::new(move |last: Option<&(u32, bool)>| {
        let place = shown.read().iter().find(|it| it.player.id == id).map_or(0, |it| it.place);
        (place, last.is_some_and(|last| place < last.0))
    });
    let slot = move || found.read().as_ref().map_or(0, |it| it.0);
    let outcome = move || found.read().as_ref()?.1.outcome;
    let progress = move || found.read().as_ref().map_or(0, |it| it.1.progress);
    let leader = move || shown.read().first().map_or(0, |it| it.progress);
    let has_result = Memo::new(move |_| outcome().is_some_and(|it| it.merit.rank_key.is_some()));
    let figure = move || match outcome().filter(|_| has_result.get()) {
        Some(outcome) => format::outcome(&outcome),
        None => measure.label(progress()),
    };
    let player = Memo::new(move |_| found.get().map(|it| it.1.player));
    view! {
        <div
            class="screen-lane"
            class:rising=move || place.get().1
            class:finished=has_result
            style=("--column", move || (slot() / grid.get().1).to_string())
            style=("--row", move || (slot() % grid.get().1).to_string())
            style=("--done", move || measure.percent(progress(), leader()).to_string())
            style=("--colour", format!("var(--block-{})", id.0.rem_euclid(12)))
        >
            <i />
            <span class="rank" data-rank=move || (progress() > 0).then(|| place.get().0.to_string())>{move || place.get().0.to_string()}</span>
            {move || player.get().map(|it| vec![ui::avatar(&it), ui::player_name(&it)])}
            {move || has_result.get().then(|| Icon::Flag.view())}
            <span class="figure">{figure}</span>
        </div>
    }
    .into_any()
}

fn swarm(screen: Memo<Screen>, measure: Measure) -> AnyView {
    let dots = ui::live(move || {
        let field = &screen.read().field;
        let leader = field.iter().copied().max().unwrap_or(0);
        let dot = |(number, &progress): (usize, &u64)| {
            // Steps that never fall into a pattern, so that equals do not hide each other.
            let scatter = |step: usize| (number * step % 1_000 / 10).to_string();
            view! {
                <i style=("--done", measure.percent(progress, leader).to_string()) style=("--down", scatter(619)) style=("--aside", scatter(283)) />
            }
            .into_any()
        };
        Vec::from_iter(field.iter().enumerate().map(dot)).into_any()
    });
    let title = move || {
        let Counts { racing, finished, .. } = screen.read().lobby.counts;
        t!("screen.finished", finished = finished, total = racing + finished)
    };
    view! {
        <section class="screen-panel">
            <h2>{title}</h2>
            <div class="screen-swarm" aria-hidden="true">{dots}</div>
        </section>
    }
    .into_any()
}
