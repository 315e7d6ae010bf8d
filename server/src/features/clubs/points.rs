//! Places and points within a club.

use std::collections::BTreeMap;

use parlor_shared::{day::Day, protocol::PlayerId};

/// A member's ranked result on one daily.
#[derive(Debug, Clone, PartialEq)]
pub struct Finish {
    pub day: Day,
    /// Its place in the catalogue.
    pub game: usize,
    pub player: PlayerId,
    pub rank_key: i64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placing {
    /// Equal results share the better one.
    pub place: u32,
    /// One for finishing, and one for each member who did worse.
    pub points: u32,
}

/// One for each finish, in order.
pub fn placings(finishes: &[Finish]) -> Vec<Placing> {
    let mut dailies = BTreeMap::<_, Vec<_>>::new();
    for finish in finishes {
        dailies.entry((finish.day, finish.game)).or_default().push(finish.rank_key);
    }
    dailies.values_mut().for_each(|keys| keys.sort_unstable());
    let placing = |finish: &Finish| {
        let keys = &dailies[&(finish.day, finish.game)];
        let better = keys.partition_point(|&key| key < finish.rank_key);
        let worse = keys.len() - keys.partition_point(|&key| key <= finish.rank_key);
        Placing { place: better as u32 + 1, points: worse as u32 + 1 }
    };
    finishes.iter().map(placing).collect()
}

/// Each player's points in each game, from `first` on.
pub fn totals(finishes: &[Finish], games: usize, first: Day) -> BTreeMap<PlayerId, Vec<u32>> {
    let mut totals = BTreeMap::new();
    for (finish, placing) in finishes.iter().zip(placings(finishes)).filter(|it| it.0.day >= first)
    {
        totals.entry(finish.player).or_insert_with(|| vec![0; games])[finish.game] +=
            placing.points;
    }
    totals
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn finish(day: i32, game: usize, player: usize, rank_key: i64) -> Finish {
        Finish {
            day: Day::containing(0).plus(day),
            game,
            player: PlayerId(player as i64),
            rank_key,
        }
    }

    #[test]
    fn equal_results_share_a_place_and_each_daily_stands_alone() {
        let finishes = [
            finish(1, 0, 1, 5),
            finish(1, 0, 2, 5),
            finish(1, 0, 3, 9),
            finish(1, 1, 3, 9),
            finish(0, 0, 3, 1),
        ];
        let got = placings(&finishes).into_iter().map(|it| (it.place, it.points));
        assert_eq!(Vec::from_iter(got), [(1, 2), (1, 2), (3, 1), (1, 1), (1, 1)]);
        assert_eq!(totals(&finishes, 2, finishes[0].day)[&PlayerId(3)], [1, 1]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn points_count_those_who_were_beaten(results in prop::collection::vec((0..2, 0..2_usize, 0..4_i64), 0..30)) {
            let finishes = results.iter().enumerate().map(|(player, &(day, game, key))| finish(day, game, player, key));
            for (mine, placing) in results.iter().zip(placings(&Vec::from_iter(finishes))) {
                let beaten = results.iter().filter(|it| (it.0, it.1) == (mine.0, mine.1) && it.2 > mine.2);
                prop_assert_eq!(placing.points as usize, 1 + beaten.count());
            }
        }
    }
}
