//! The ways from one leaderboard to the others.

use std::ops::RangeInclusive;

use leptos::prelude::*;
use parlor_shared::{day::Day, protocol::LeaderboardName};

use super::live::LiveLeaderboard;
use crate::{
    address::{self, TODAY},
    games::{GAMES, Game, Measure, emblem},
    platform::navigation,
    text::{format, t},
    ui::{self, Icon},
};

const WEEK: i32 = 7;

/// `days` are those that have had a daily.
pub fn view(
    game: Game,
    board: &LeaderboardName,
    days: RangeInclusive<Day>,
    live: LiveLeaderboard,
) -> AnyView {
    let (first_day, today) = days.into_inner();
    let of_game = |game: Game, board: LeaderboardName| match board {
        LeaderboardName::Day(day) if day == today => address::leaderboard(game.name(), TODAY),
        board => address::leaderboard(game.name(), &board.to_string()),
    };
    let to = |board| of_game(game, board);
    let game_tab = |&other: &Game| {
        let nearest = match *board {
            LeaderboardName::Day(day) | LeaderboardName::DayByMoves(day) => {
                LeaderboardName::Day(day)
            }
            LeaderboardName::Week(monday) => LeaderboardName::Week(monday),
            LeaderboardName::Mode(_) => LeaderboardName::Day(today),
        };
        let title = other.text("title");
        view! {
            <a href=of_game(other, nearest) prop:replace=true aria-label=title aria-current=(other == game).then_some("page")>
                {emblem(other)}
            </a>
        }
        .into_any()
    };
    let games = ui::div("tabs game-tabs", GAMES.iter().map(game_tab).collect());
    let is_daily = matches!(board, LeaderboardName::Day(_) | LeaderboardName::DayByMoves(_));
    let mut spans = vec![
        ui::tab(t!("leaderboard.daily"), to(LeaderboardName::Day(today)), is_daily),
        ui::tab(
            t!("leaderboard.week"),
            to(LeaderboardName::week_of(today)),
            matches!(board, LeaderboardName::Week(_)),
        ),
    ];
    let first_mode = game.ranked_modes().first().copied();
    let first_mode = first_mode.or_else(|| game.leaderboard_picker("").map(|_| game.first_mode()));
    spans.extend(first_mode.map(|mode| {
        let is_current = matches!(board, LeaderboardName::Mode(_));
        ui::tab(t!("leaderboard.all_time"), to(LeaderboardName::Mode(mode.into())), is_current)
    }));

    let step = |title, day: Day, days: i32, named: fn(Day) -> LeaderboardName| {
        let turn =
            |icon, label, day| ui::button_look("round", icon, label).turns_to(to(named(day)));
        let earlier = (day > first_day).then(|| turn(Icon::Back, t!("earlier"), day.plus(-days)));
        let later =
            (day.plus(days) <= today).then(|| turn(Icon::Forward, t!("later"), day.plus(days)));
        ui::stepper(title, earlier, later)
    };
    let title = |day| if day == today { t!("daily.heading") } else { format::day(day) };
    let within = match *board {
        LeaderboardName::Day(day) => step(title(day), day, 1, LeaderboardName::Day),
        LeaderboardName::DayByMoves(day) => step(title(day), day, 1, LeaderboardName::DayByMoves),
        LeaderboardName::Week(monday) if monday == today.monday() => {
            step(t!("leaderboard.this_week"), monday, WEEK, LeaderboardName::Week)
        }
        LeaderboardName::Week(monday) => step(
            t!("leaderboard.week_of", day = format::day(monday)),
            monday,
            WEEK,
            LeaderboardName::Week,
        ),
        LeaderboardName::Mode(ref shown) => game.leaderboard_picker(shown).unwrap_or_else(|| {
            let tab = |&mode: &&str| {
                ui::tab(
                    game.mode_title(mode),
                    to(LeaderboardName::Mode(mode.into())),
                    mode == shown,
                )
            };
            ui::div("tabs", game.ranked_modes().iter().map(tab).collect())
        }),
    };

    let friends_only = live.friends_only.get();
    let friends = ui::button_look("small", Icon::Friends, t!("leaderboard.friends"))
        .toggle(friends_only, move || live.friends_only.set(!friends_only));
    let other_order = match *board {
        // A game that is played for a score has no order by moves.
        _ if game.measure() == Measure::Score => None,
        LeaderboardName::Day(day) => Some((false, to(LeaderboardName::DayByMoves(day)))),
        LeaderboardName::DayByMoves(day) => Some((true, to(LeaderboardName::Day(day)))),
        _ => None,
    };
    let by_moves = other_order.map(|(is_on, address)| {
        ui::button_look("small", Icon::Flip, t!("leaderboard.moves"))
            .toggle(is_on, move || navigation::replace(&address))
    });
    let note = matches!(board, LeaderboardName::Week(_))
        .then(|| ui::paragraph("caption", t!("leaderboard.points")));
    let filters = ui::div("actions", vec![friends, ui::maybe(by_moves)]);
    ui::div("stacked", vec![games, ui::div("tabs", spans), within, filters, ui::maybe(note)])
}
