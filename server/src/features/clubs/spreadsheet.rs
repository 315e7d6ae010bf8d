//! A month of a club's results as CSV.

use std::collections::HashMap;

use parlor_shared::{
    day::Day,
    protocol::{ClubId, Period},
};

use super::{
    points,
    store::{self, results},
};
use crate::platform::{
    error::Result,
    node::Node,
    spreadsheet::{as_text, figures, write},
};

const HEADER: [&str; 9] =
    ["day", "game", "place", "points", "name", "player", "score", "seconds", "moves"];

pub async fn of_month(node: &Node, club: ClubId, day: Day) -> Result<Vec<u8>> {
    let games = node.game_names();
    let month = (Period::Month.start(day), Period::Month.end(day));
    let (finishes, runs) = results::finishes(&node.db, club, &games, month).await?;
    let outcomes = results::outcomes(&node.db, runs.iter().copied()).await?;
    let entries = store::entries(&node.db, club).await?.into_iter();
    let names: HashMap<_, _> =
        entries.map(|entry| (entry.player.id, as_text(&entry.player.name))).collect();
    let mut rows: Vec<_> = finishes.iter().zip(points::placings(&finishes)).zip(runs).collect();
    rows.sort_by_key(|((finish, placing), _)| {
        (finish.day, finish.game, placing.place, finish.player)
    });
    let rows = rows.into_iter().map(|((finish, placing), run)| {
        let name = names.get(&finish.player);
        let figures = figures(outcomes.get(&run));
        (
            finish.day,
            &games[finish.game],
            placing.place,
            placing.points,
            name,
            finish.player,
            figures,
        )
    });
    write(&HEADER, rows)
}
