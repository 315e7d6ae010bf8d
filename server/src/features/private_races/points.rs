//! Places and points in a round, and the table that adds them up.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use parlor_shared::{
    game::Outcome,
    protocol::{Player, PlayerId, TableRow},
};

use super::store::results::Score;

/// The place of each key among all, lowest first. Equal keys share the better one.
fn places<Key: Ord>(keys: &[Key]) -> Vec<u32> {
    let mut sorted: Vec<_> = keys.iter().collect();
    sorted.sort_unstable();
    keys.iter().map(|key| sorted.partition_point(|&other| other < key) as u32 + 1).collect()
}

/// A place and points for each racer, in order. Results come first, and then the others by how far
/// they came. One who made no move has no place. The rest get a point, and one for each racer behind them.
pub fn placings(outcomes: &[Option<Outcome>]) -> Vec<(Option<u32>, u32)> {
    let key = |outcome: &Option<Outcome>| match outcome.filter(|it| it.moves > 0) {
        Some(Outcome { merit, progress, .. }) => match merit.rank_key {
            Some(key) => (0, key.get()),
            None => (1, u64::MAX - progress),
        },
        None => (2, 0),
    };
    let keys: Vec<_> = outcomes.iter().map(key).collect();
    let from_last = places(&Vec::from_iter(keys.iter().map(Reverse)));
    let placing = |((key, place), points): ((&(u8, _), _), _)| match key.0 {
        2 => (None, 0),
        _ => (Some(place), points),
    };
    keys.iter().zip(places(&keys)).zip(from_last).map(placing).collect()
}

/// Those of `players` who have a score, by their sum. Equal sums are told apart by the points of the
/// latest round, and then of each one before it.
pub fn table<'a>(scores: &[Score], players: impl IntoIterator<Item = &'a Player>) -> Vec<TableRow> {
    let latest_first: Vec<u32> =
        BTreeSet::from_iter(scores.iter().map(|it| it.round)).into_iter().rev().collect();
    let mut points = BTreeMap::<PlayerId, Vec<Option<u32>>>::new();
    for score in scores {
        let column = latest_first.partition_point(|&round| round > score.round);
        points.entry(score.player).or_insert_with(|| vec![None; latest_first.len()])[column] =
            Some(score.points);
    }
    let rows: Vec<_> =
        players.into_iter().filter_map(|player| Some((player, points.get(&player.id)?))).collect();
    let key = |points: &[Option<u32>]| {
        let points: Vec<u32> = points.iter().map(|it| it.unwrap_or(0)).collect();
        Reverse((points.iter().sum::<u32>(), points))
    };
    let keys: Vec<_> = rows.iter().map(|(_, points)| key(points)).collect();
    let earlier_keys: Vec<_> = rows.iter().map(|(_, points)| key(&points[1..])).collect();
    let ranked = rows.iter().zip(&keys).zip(places(&keys)).zip(places(&earlier_keys));
    let mut table: Vec<_> = ranked
        .map(|(((&(player, points), key), place), last_place)| TableRow {
            place,
            player: player.clone(),
            points: key.0.0,
            gained: points[0].unwrap_or(0),
            last_place: points[1..].iter().any(Option::is_some).then_some(last_place),
        })
        .collect();
    table.sort_by_key(|row| row.place);
    table
}

#[cfg(test)]
mod tests {
    use parlor_shared::game::{Ending, Merit, RankKey};
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn outcome(time: Option<u64>, progress: u64, moves: u32) -> Option<Outcome> {
        let merit =
            Merit { rank_key: time.map(|time| RankKey::lowest(time, 0)), ..Merit::default() };
        Some(Outcome { ending: Ending::Won, moves, clock_ms: 0, progress, merit })
    }

    fn table_of(rounds: &[Vec<u32>]) -> Vec<TableRow> {
        let mut scores = Vec::new();
        for (round, points) in (1..).zip(rounds) {
            let score = |(id, &points)| Score { round, player: PlayerId(id), points };
            scores.extend((0..).zip(points).map(score));
        }
        let players: Vec<_> =
            (0..9).map(|id| Player { id: PlayerId(id), name: String::new() }).collect();
        table(&scores, &players)
    }

    #[test]
    fn results_come_before_progress_and_no_move_earns_nothing() {
        let outcomes = [
            outcome(None, 900, 5),
            outcome(Some(7), 1_000, 9),
            outcome(None, 0, 0),
            outcome(Some(7), 1_000, 9),
            None,
            outcome(None, 100, 1),
        ];
        let expected =
            [(Some(3), 4), (Some(1), 5), (None, 0), (Some(1), 5), (None, 0), (Some(4), 3)];
        assert_eq!(placings(&outcomes), expected);
    }

    #[test]
    fn the_latest_round_breaks_a_tie_and_a_newcomer_had_no_place() {
        let table = table_of(&[vec![3, 1, 1], vec![1, 3, 3, 2]]);
        let rows =
            table.iter().map(|it| (it.player.id.0, it.place, it.points, it.gained, it.last_place));
        let expected = [
            (1, 1, 4, 3, Some(2)),
            (2, 1, 4, 3, Some(2)),
            (0, 3, 4, 1, Some(1)),
            (3, 4, 2, 2, None),
        ];
        assert_eq!(Vec::from_iter(rows), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_last_place_is_the_place_in_the_table_before(rounds in prop::collection::vec(prop::collection::vec(0..4_u32, 6), 2..5)) {
            let before = table_of(&rounds[..rounds.len() - 1]);
            for row in table_of(&rounds) {
                let earlier = before.iter().find(|it| it.player == row.player).unwrap();
                prop_assert_eq!((row.last_place, row.points), (Some(earlier.place), earlier.points + row.gained));
            }
        }
    }
}
