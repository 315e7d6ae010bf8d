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
    error::{Error, Result},
    node::Node,
};

/// Without it, Excel reads Khmer as Windows-1252.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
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
    let write = || {
        let mut sheet = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
        sheet.write_record(HEADER)?;
        for ((finish, placing), run) in rows {
            let outcome = outcomes.get(&run);
            let merit = outcome.map(|it| it.merit).unwrap_or_default();
            let score = merit.score.filter(|_| merit.race_time_ms.is_none());
            let seconds = merit.race_time_ms.map(|ms| ms as f64 / 1000.0);
            let name = names.get(&finish.player);
            let moves = outcome.map(|it| it.moves);
            let game = &games[finish.game];
            sheet.serialize((
                finish.day,
                game,
                placing.place,
                placing.points,
                name,
                finish.player,
                score,
                seconds,
                moves,
            ))?;
        }
        anyhow::Ok(sheet.into_inner()?)
    };
    write().map_err(|cause| Error::Internal(cause.to_string()))
}

/// Where the list separator is a semicolon, a spreadsheet begins a new cell after each.
fn as_text(name: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    name.split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_part_of_a_name_is_a_formula() {
        let guarded = ["=1+1", "a;@b", "a; \"-1", "Jo-Ann", "សុខា"].map(super::as_text);
        assert_eq!(guarded, ["'=1+1", "a;'@b", "a;' \"-1", "Jo-Ann", "សុខា"]);
    }
}
