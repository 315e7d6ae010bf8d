//! A game's leaderboards. The top ten and the player's neighbours are live; the rest is paged.

mod api;
mod choices;
mod live;
mod longer;
mod standings;

use leptos::prelude::*;
use parlor_shared::{
    day::Day,
    protocol::{LeaderboardName, api::Dailies},
};

use self::longer::{LIVE_ROWS, longer_list};
pub use self::{
    live::{LeaderboardId, LiveLeaderboard},
    standings::Standings,
};
use crate::platform::site;
use crate::{
    address::{self, TODAY},
    features::dailies,
    games::Game,
    net::{Connection, Remote},
    platform::navigation::parameter,
    text::{format, t},
    ui::{self, Icon},
};

pub fn screen(game: Game) -> AnyView {
    let connection = Connection::get();
    let named = parameter("board");
    let name = game.name();
    let today =
        Memo::new(move |_| (connection.welcomes() > 0).then(|| site::day_at(connection.time())));
    let board = Memo::new(move |_| match (named.get(), today.get()?) {
        (named, today) if named == TODAY => Some(LeaderboardName::Day(today)),
        (named, _) => Some(LeaderboardName::parse(&named)),
    });
    let live = LiveLeaderboard::follow(move || {
        Some(LeaderboardId { game: name, board: board.get()?.to_string() })
    });
    let shown = move || board.get().zip(today.get());
    let dailies = Remote::new(dailies::api::dailies);
    let first_day = Memo::new(move |_| dailies.value().map(|dailies| dailies.first_day));
    let choices = ui::live(move || {
        let days = |today| first_day.get().unwrap_or(today)..=today;
        ui::maybe(shown().map(|(board, today)| choices::view(game, &board, days(today), live)))
    });
    let players = ui::live(move || {
        let total = live.total.get().and_then(Result::ok).filter(|&total| total > 0);
        ui::maybe(
            total.map(|total| ui::span("aside live", t!("players", count = format::number(total)))),
        )
    });
    let play = ui::live(move || {
        ui::maybe(shown().map(|(board, today)| way_to_play(game, board, today, dailies)))
    });
    let (longer, more) = longer_list(live);
    let content = view! {
        {choices}
        <section class="section">{players} <Standings live leaders=LIVE_ROWS longer /> {more}</section>
        {play}
    };
    let title = t!("leaderboard.of", board = game.text("title"));
    ui::page(title, address::game(name), content.into_any())
}

fn way_to_play(
    game: Game,
    board: LeaderboardName,
    today: Day,
    dailies: Remote<Dailies>,
) -> AnyView {
    let name = game.name();
    match board {
        LeaderboardName::Mode(mode) => {
            ui::button_look("accent", Icon::Play, t!("play")).leads_to(address::start(name, &mode))
        }
        LeaderboardName::Day(day) | LeaderboardName::DayByMoves(day) if day < today => {
            ui::button_look("accent", Icon::Play, t!("daily.practice"))
                .leads_to(address::practice(name, day))
        }
        _ => ui::maybe(dailies.value().and_then(|dailies| {
            let daily = dailies.games.iter().find(|daily| daily.game == name)?;
            Some(dailies::race_button(game, Some(dailies.day), daily))
        })),
    }
}
