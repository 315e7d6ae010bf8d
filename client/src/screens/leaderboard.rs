//! A game's leaderboards. The top ten and the player's neighbours are live; the rest is paged.

use leptos::{prelude::*, task::spawn_local};
use parlor_shared::{day::Day, protocol::Standing};

use super::parameter;
use crate::{
    address::{self, TODAY},
    games::Game,
    net::{BoardId, Link, LiveBoard, api},
    text::{self, format, t},
    ui::{self, Icon, Standings},
};

const LIVE_ROWS: usize = 10;

pub fn screen(game: Game) -> AnyView {
    let (link, board, name) = (Link::get(), parameter("board"), game.name());
    let live = LiveBoard::follow(move || {
        let board = match board.get() {
            _ if link.welcomes() == 0 => return None,
            board if board == TODAY => Day::containing(link.time()).to_string(),
            board => board,
        };
        Some(BoardId { game: name, board })
    });
    let day = move || live.id.get()?.board.parse::<Day>().ok();

    let tab = move |target: &'static str| {
        let title = if target == TODAY { t!("daily.heading") } else { game.mode_title(target) };
        let is_current = move || (board.get() == target).then_some("page");
        view! {
            <a href=address::leaderboard(name, target) prop:replace=true aria-current=is_current>
                {title}
            </a>
        }
    };
    let tabs = move || {
        let boards = [TODAY].into_iter().chain(game.ranked_modes().iter().copied());
        let tabs = || view! { <nav class="tabs">{boards.map(tab).collect_view()}</nav> }.into_any();
        let picker = game.leaderboard_picker(&board.read());
        picker.or_else(|| (!game.ranked_modes().is_empty()).then(tabs))
    };
    let players = move || Some(t!("players", count = format::number(live.total.get()?.ok()?)));
    let play = move || match day() {
        Some(_) => (address::race(name), Icon::Race, t!("daily.race")),
        None => (address::start(name, &board.read()), Icon::Play, t!("play")),
    };
    let (further, more) = further_rows(live);
    let content = view! {
        {tabs}
        <section class="section">
            <header>
                <h2>{move || day().map_or_else(|| t!("leaderboard.all_time"), format::day)}</h2>
                <span class="aside live">{players}</span>
            </header>
            <Standings live leaders=LIVE_ROWS further />
            {more}
        </section>
        <a class="button accent" href=move || play().0>
            {move || play().1.view()} {move || play().2}
        </a>
    };
    let title = t!("leaderboard.of", board = game.text("title"));
    ui::page(title, address::game(name), content.into_any())
}

/// The rows below the live ones, and the button that fetches more of them.
fn further_rows(live: LiveBoard) -> (RwSignal<Vec<Standing>>, AnyView) {
    let rows = RwSignal::new(Vec::new());
    let failure = RwSignal::new(None);
    Effect::new(move || {
        live.id.track();
        rows.set(Vec::new());
    });
    let shown = move || (LIVE_ROWS + rows.read().len()) as u64;
    let fetch = move |_| {
        let (Some(id), offset) = (live.id.get(), shown()) else { return };
        spawn_local(async move {
            let page = api::leaderboard(id.clone(), offset).await;
            let is_still_wanted =
                live.id.try_get_untracked() == Some(Some(id)) && untrack(shown) == offset;
            if is_still_wanted {
                failure.set(page.map(|page| rows.write().extend(page.rows)).err());
            }
        });
    };
    let has_more = move || matches!(live.total.get(), Some(Ok(total)) if total > shown());
    let button = view! {
        {move || failure.get().map(|code| view! { <p class="bad">{text::error(code)}</p> })}
        <button class="button" hidden=move || !has_more() on:click=fetch>{t!("more")}</button>
    };
    (rows, button.into_any())
}
