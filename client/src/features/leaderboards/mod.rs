//! A game's leaderboards. The top ten and the player's neighbours are live; the rest is paged.

mod api;
mod choices;
mod live;
mod standings;

use leptos::{prelude::*, task::spawn_local};
use parlor_shared::{
    day::Day,
    protocol::{LeaderboardName, Standing},
};

pub use self::{
    live::{LeaderboardId, LiveLeaderboard},
    standings::Standings,
};
use crate::{
    address::{self, TODAY},
    games::Game,
    net::Connection,
    platform::navigation::parameter,
    text::{self, format, t},
    ui::{self, Icon},
};

const LIVE_ROWS: usize = 10;

pub fn screen(game: Game) -> AnyView {
    let connection = Connection::get();
    let named = parameter("board");
    let name = game.name();
    let today =
        Memo::new(move |_| (connection.welcomes() > 0).then(|| Day::containing(connection.time())));
    let board = Memo::new(move |_| match (named.get(), today.get()?) {
        (named, today) if named == TODAY => Some(LeaderboardName::Day(today)),
        (named, _) => Some(LeaderboardName::parse(&named)),
    });
    let live = LiveLeaderboard::follow(move || {
        Some(LeaderboardId { game: name, board: board.get()?.to_string() })
    });
    let shown = move || board.get().zip(today.get());
    let choices = ui::live(move || {
        ui::maybe(shown().map(|(board, today)| choices::view(game, &board, today, live)))
    });
    let players = ui::live(move || {
        let total = live.total.get().and_then(Result::ok).filter(|&total| total > 0);
        ui::maybe(
            total.map(|total| ui::span("aside live", t!("players", count = format::number(total)))),
        )
    });
    let play =
        ui::live(move || ui::maybe(shown().map(|(board, today)| way_to_play(game, board, today))));
    let (further, more) = further_rows(live);
    let content = view! {
        {choices}
        <section class="section">{players} <Standings live leaders=LIVE_ROWS further /> {more}</section>
        {play}
    };
    let title = t!("leaderboard.of", board = game.text("title"));
    ui::page(title, address::game(name), content.into_any())
}

fn way_to_play(game: Game, board: LeaderboardName, today: Day) -> AnyView {
    let name = game.name();
    match board {
        LeaderboardName::Mode(mode) => {
            ui::button_look("accent", Icon::Play, t!("play")).leads_to(address::start(name, &mode))
        }
        LeaderboardName::Day(day) | LeaderboardName::DayByMoves(day) if day < today => {
            ui::button_look("accent", Icon::Play, t!("daily.practice"))
                .leads_to(address::practice(name, day))
        }
        _ => ui::button_look("accent", Icon::Race, t!("daily.race")).leads_to(address::race(name)),
    }
}

/// The rows below the live ones, and the button that fetches more of them.
fn further_rows(live: LiveLeaderboard) -> (RwSignal<Vec<Standing>>, AnyView) {
    let rows = RwSignal::new(Vec::new());
    let failure = RwSignal::new(None);
    let wanted = move || Some((live.id.try_get()??, live.friends_only.try_get()?));
    Effect::new(move || {
        wanted();
        rows.set(Vec::new());
        failure.set(None);
    });
    let shown = move || (LIVE_ROWS + rows.read().len()) as u64;
    let fetch = move || {
        let Some((id, friends_only)) = untrack(wanted) else { return };
        let offset = untrack(shown);
        spawn_local(async move {
            let page = api::leaderboard(id.clone(), friends_only, offset).await;
            if untrack(|| wanted() == Some((id, friends_only)) && shown() == offset) {
                failure.set(page.map(|page| rows.write().extend(page.rows)).err());
            }
        });
    };
    let button = ui::live(move || {
        let has_more = matches!(live.total.get(), Some(Ok(total)) if total > shown());
        let problem = failure.get().map(|code| ui::paragraph("note", text::error(code)));
        let more = has_more.then(|| ui::button_look("", Icon::Plus, t!("more")).on_press(fetch));
        vec![ui::maybe(problem), ui::maybe(more)].into_any()
    });
    (rows, button)
}
