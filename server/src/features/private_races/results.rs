//! The results that outlast a race: its table, each round, and both as CSV.

use std::collections::HashMap;

use parlor_shared::protocol::{Lobby, RoundResult, api::RaceResults};

use super::{
    lobby,
    race::PrivateRace,
    store::{entrants::Entry, results},
};
use crate::platform::{
    error::Result,
    node::Node,
    spreadsheet::{self, as_text, figures},
};

const HEADER: [&str; 11] = [
    "final_place",
    "total",
    "name",
    "player",
    "round",
    "game",
    "place",
    "points",
    "score",
    "seconds",
    "moves",
];

pub async fn of_race(node: &Node, race: PrivateRace) -> Result<RaceResults> {
    let rounds = results::scored_rounds(&node.db, &race.code).await?;
    let lobby = lobby::read(node, race).await?.lobby;
    Ok(RaceResults { lobby: Lobby { racers: Vec::new(), last_round: Vec::new(), ..lobby }, rounds })
}

/// Those who were removed, banned or erased are left out, and the others move up.
pub async fn of_round(
    node: &Node,
    race: &PrivateRace,
    entries: &[Entry],
    round: u32,
) -> Result<Vec<RoundResult>> {
    let listed = entries.iter().filter(|entry| !entry.is_removed);
    let players: HashMap<_, _> = listed.map(|entry| (entry.player.id, &entry.player)).collect();
    let mut stored = results::results(&node.db, &race.code, round).await?;
    stored.retain(|result| players.contains_key(&result.player));
    let ahead = |place| stored.partition_point(|other| other.place.is_some_and(|it| it < place));
    let result = |it: &results::StoredResult| RoundResult {
        place: it.place.map(|place| ahead(place) as u32 + 1),
        player: players[&it.player].clone(),
        points: it.points,
        outcome: it.outcome,
        run: it.run.filter(|_| it.outcome.is_some()),
    };
    Ok(stored.iter().map(result).collect())
}

/// A row for each result, in the order of the table and then of the rounds.
pub async fn sheet(node: &Node, race: PrivateRace) -> Result<Vec<u8>> {
    let rounds = results::scored_rounds(&node.db, &race.code).await?;
    let reading = lobby::read(node, race).await?;
    let mut by_player = HashMap::<_, Vec<_>>::new();
    for round in &rounds {
        for result in of_round(node, &reading.race, &reading.entries, round.round).await? {
            by_player.entry(result.player.id).or_default().push((round, result));
        }
    }
    let rows = reading.lobby.table.iter().flat_map(|row| {
        let results = by_player.remove(&row.player.id).unwrap_or_default();
        results.into_iter().map(move |(round, result)| {
            let overall = (row.place, row.points, as_text(&row.player.name), row.player.id);
            (
                overall,
                round.round,
                &round.game,
                result.place,
                result.points,
                figures(result.outcome.as_ref()),
            )
        })
    });
    spreadsheet::write(&HEADER, rows)
}
