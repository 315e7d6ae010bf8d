//! Holds a tournament's table against the sums that follow from the results that the bots were told.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use parlor_shared::{
    day::Timestamp,
    game::Outcome,
    protocol::{PlayerId, TableRow, api::RaceResults},
};

use crate::{api::Api, bots::PlayerResults, context::LoadTest};

/// Each player's points in each round, the latest first.
type Points = HashMap<PlayerId, Vec<u32>>;

pub async fn check(test: &LoadTest, players: &[PlayerResults]) {
    let Some(tournament) = &test.tournament else { return };
    let path = format!("/races/{}/results", tournament.code);
    let mut api = Api::at_any(&test.plan.endpoints, 0);
    let answer = api.get::<RaceResults>(&path, &tournament.host.token).await;
    let table = match answer {
        Ok(results) => results.lobby.table,
        Err(cause) => return test.stats.error(format!("cannot read the table back: {cause:#}")),
    };
    let points = own_points(players);
    match judge(&table, &points) {
        Ok(()) => {
            let rounds = points.values().next().map_or(0, Vec::len);
            test.stats.count(|counts| counts.rounds_checked += rounds as u64);
        }
        Err(problem) => test.stats.mismatch(problem),
    }
    for shown in &*tournament.last_screens.lock() {
        if shown.is_empty() || !table.starts_with(shown) {
            test.stats.mismatch("a big screen did not end on the table");
        }
    }
}

fn own_points(players: &[PlayerResults]) -> Points {
    // The runs of a round share their start.
    let mut rounds = BTreeMap::<Reverse<Timestamp>, BTreeMap<PlayerId, Outcome>>::new();
    for player in players {
        for it in &player.finished {
            rounds
                .entry(Reverse(it.run.starts_at))
                .or_default()
                .insert(player.guest.me.id, it.result.outcome);
        }
    }
    let mut points = Points::new();
    for (number, round) in rounds.values().enumerate() {
        for (player, own) in round {
            let beaten = round.values().filter(|other| beats(own, other)).count() as u32;
            points.entry(*player).or_insert_with(|| vec![0; rounds.len()])[number] =
                beaten + u32::from(own.moves > 0);
        }
    }
    points
}

/// The rule as the manual states it, apart from the server's code.
fn beats(one: &Outcome, other: &Outcome) -> bool {
    match (one.merit.rank_key, other.merit.rank_key) {
        _ if one.moves == 0 || other.moves == 0 => one.moves > 0,
        (Some(one), Some(other)) => one < other,
        (None, None) => one.progress > other.progress,
        (one, _) => one.is_some(),
    }
}

fn judge(table: &[TableRow], points: &Points) -> Result<(), &'static str> {
    if table.is_empty() || table.len() != points.len() {
        return Err("the table did not have a row for each who raced");
    }
    let standings: HashMap<_, _> =
        points.iter().map(|(id, it)| (id, (it.iter().sum::<u32>(), it))).collect();
    for row in table {
        let own = standings.get(&row.player.id).filter(|own| own.0 == row.points);
        let own = own.ok_or("the table's points were not the bots' own sums")?;
        if standings.values().filter(|other| *other > own).count() + 1 != row.place as usize {
            return Err("a place in the table did not fit the points");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use parlor_shared::protocol::Player;

    use super::*;

    #[test]
    fn a_round_that_counts_twice_a_wrong_tie_and_a_missing_row_are_found() {
        let points = Points::from([(PlayerId(1), vec![2, 1]), (PlayerId(2), vec![1, 2])]);
        let judged = |rows: &[(i64, u32, u32)]| {
            let row = |&(id, place, points): &(i64, u32, u32)| {
                let player = Player { id: PlayerId(id), name: String::new() };
                TableRow { place, player, points, gained: 0, last_place: None }
            };
            judge(&Vec::from_iter(rows.iter().map(row)), &points).is_ok()
        };
        assert!(judged(&[(1, 1, 3), (2, 2, 3)]));
        assert!(
            !judged(&[(1, 1, 5), (2, 2, 4)])
                && !judged(&[(2, 1, 3), (1, 2, 3)])
                && !judged(&[(1, 1, 3)])
        );
    }
}
