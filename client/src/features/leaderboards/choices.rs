//! The ways from one leaderboard to the others of its game.

use leptos::prelude::*;
use parlor_shared::{day::Day, protocol::BoardName};

use super::live::LiveBoard;
use crate::{
    address::{self, TODAY},
    games::{Game, Measure},
    platform::navigation,
    text::{format, t},
    ui::{self, Icon},
};

const WEEK: i32 = 7;

pub fn view(game: Game, board: &BoardName, today: Day, live: LiveBoard) -> AnyView {
    let to = |board: BoardName| match board {
        BoardName::Day(day) if day == today => address::leaderboard(game.name(), TODAY),
        board => address::leaderboard(game.name(), &board.to_string()),
    };
    let is_daily = matches!(board, BoardName::Day(_) | BoardName::DayByMoves(_));
    let mut spans = vec![
        ui::tab(t!("leaderboard.daily"), to(BoardName::Day(today)), is_daily),
        ui::tab(
            t!("leaderboard.week"),
            to(BoardName::week_of(today)),
            matches!(board, BoardName::Week(_)),
        ),
    ];
    let first_mode = game.ranked_modes().first().copied();
    let first_mode = first_mode.or_else(|| game.leaderboard_picker("").map(|_| game.first_mode()));
    spans.extend(first_mode.map(|mode| {
        let is_current = matches!(board, BoardName::Mode(_));
        ui::tab(t!("leaderboard.all_time"), to(BoardName::Mode(mode.into())), is_current)
    }));

    let step = |title, day: Day, days: i32, named: fn(Day) -> BoardName| {
        let turn = |icon, label, day| ui::face("round", icon, label).turns_to(to(named(day)));
        let earlier = turn(Icon::Back, t!("earlier"), day.plus(-days));
        let later =
            (day.plus(days) <= today).then(|| turn(Icon::Forward, t!("later"), day.plus(days)));
        ui::stepper(title, Some(earlier), later)
    };
    let title = |day| if day == today { t!("daily.heading") } else { format::day(day) };
    let within = match *board {
        BoardName::Day(day) => step(title(day), day, 1, BoardName::Day),
        BoardName::DayByMoves(day) => step(title(day), day, 1, BoardName::DayByMoves),
        BoardName::Week(monday) if monday == today.monday() => {
            step(t!("leaderboard.this_week"), monday, WEEK, BoardName::Week)
        }
        BoardName::Week(monday) => step(
            t!("leaderboard.week_of", day = format::day(monday)),
            monday,
            WEEK,
            BoardName::Week,
        ),
        BoardName::Mode(ref shown) => game.leaderboard_picker(shown).unwrap_or_else(|| {
            let tab = |&mode: &&str| {
                ui::tab(game.mode_title(mode), to(BoardName::Mode(mode.into())), mode == shown)
            };
            ui::div("tabs", game.ranked_modes().iter().map(tab).collect())
        }),
    };

    let friends_only = live.friends_only.get();
    let friends = ui::face("small", Icon::Friends, t!("leaderboard.friends"))
        .toggle(friends_only, move || live.friends_only.set(!friends_only));
    let other_order = match *board {
        // A game that is played for a score has no order by moves.
        _ if game.measure() == Measure::Score => None,
        BoardName::Day(day) => Some((false, to(BoardName::DayByMoves(day)))),
        BoardName::DayByMoves(day) => Some((true, to(BoardName::Day(day)))),
        _ => None,
    };
    let by_moves = other_order.map(|(is_on, address)| {
        ui::face("small", Icon::Flip, t!("leaderboard.moves"))
            .toggle(is_on, move || navigation::replace(&address))
    });
    let note = matches!(board, BoardName::Week(_))
        .then(|| ui::paragraph("caption", t!("leaderboard.points")));
    let filters = ui::div("actions", vec![friends, ui::maybe(by_moves)]);
    ui::div("stacked", vec![ui::div("tabs", spans), within, filters, ui::maybe(note)])
}
