//! Who is in which place, and who is shown when not all fit.

use std::cmp::Reverse;

use parlor_shared::protocol::Lane;

/// First place first. Those who are still racing are placed by how far they have come.
/// Then come those who ended with no result, and last those who take no place.
pub fn ranked(lanes: &[Lane]) -> Vec<&Lane> {
    let is_over = lanes.iter().all(|lane| lane.outcome.is_some());
    let order = |lane: &Lane| {
        let key = lane.outcome.and_then(|outcome| outcome.merit.rank_key);
        let has_given_up = lane.outcome.is_some() && key.is_none();
        // In the end the game's own order decides, which need not follow the progress.
        let progress = if is_over && key.is_some() { 0 } else { lane.progress };
        (lane.unplaced, has_given_up, Reverse(progress), key.is_none(), key, lane.number)
    };
    let mut ranked: Vec<&Lane> = Vec::new();
    for lane in lanes {
        ranked.insert(ranked.partition_point(|other| order(other) < order(lane)), lane);
    }
    ranked
}

/// The places, counted from 0, that fill `rows`: the player's among its neighbours, and above
/// them as many leaders as there is room for.
pub fn shown(racers: usize, mine: Option<usize>, rows: usize) -> Vec<usize> {
    let reach = rows / 4;
    let rows = rows.min(racers);
    let near = mine.map_or(0..0, |mine| mine.saturating_sub(reach)..racers.min(mine + reach + 1));
    let leaders = rows.saturating_sub(near.len());
    if near.start <= leaders { (0..rows).collect() } else { (0..leaders).chain(near).collect() }
}

/// Seats the lanes that are shown. One that was shown before keeps its seat, and so its element
/// on the page, which can then glide.
pub fn seated(before: &[u32], shown: &[u32]) -> Vec<u32> {
    let mut arrivals = shown.iter().filter(|lane| !before.contains(lane));
    let mut seats = Vec::new();
    for lane in before {
        seats.extend(if shown.contains(lane) { Some(lane) } else { arrivals.next() });
    }
    seats.extend(arrivals);
    seats
}

#[cfg(test)]
mod tests {
    use parlor_shared::game::{Ending, Merit, Outcome, RankKey};

    use super::*;

    fn lane(number: u32, progress: u64, merit: Option<Merit>) -> Lane {
        let ending = Ending::Resigned;
        let outcome = merit.map(|merit| Outcome { ending, moves: 1, clock_ms: 1, progress, merit });
        Lane { number, player: None, progress, outcome, ghost: false, unplaced: false }
    }

    #[test]
    fn a_racer_who_gave_up_is_behind_those_who_go_on() {
        let lanes = [lane(0, 900, Some(Merit::default())), lane(1, 0, None)];
        assert!(ranked(&lanes).iter().map(|lane| lane.number).eq([1, 0]));
    }

    #[test]
    fn the_better_result_wins_however_far_the_other_came() {
        let scored =
            |score| Some(Merit { rank_key: Some(RankKey::highest(score, 0)), ..Merit::default() });
        let lanes = [lane(0, 900, scored(10)), lane(1, 500, scored(20))];
        assert!(ranked(&lanes).iter().map(|lane| lane.number).eq([1, 0]));
    }

    #[test]
    fn a_racer_who_had_seen_the_deal_is_behind_everyone() {
        let lanes =
            [Lane { unplaced: true, ..lane(0, 900, None) }, lane(1, 100, None), lane(2, 500, None)];
        assert!(ranked(&lanes).iter().map(|lane| lane.number).eq([2, 1, 0]));
    }

    #[test]
    fn a_crowd_shows_its_leaders_and_the_players_neighbours() {
        assert_eq!(shown(100, Some(50), 8), [0, 1, 2, 48, 49, 50, 51, 52]);
        assert_eq!(shown(100, Some(99), 4), [0, 1, 98, 99]);
        assert_eq!(shown(100, None, 4), [0, 1, 2, 3]);
        assert_eq!(shown(2, Some(1), 8), [0, 1]);
    }

    #[test]
    fn a_phone_shows_the_leader_and_the_player_and_nobody_whom_a_wide_screen_leaves_out() {
        for (racers, mine) in
            (1..=100).flat_map(|racers| (0..racers).map(move |mine| (racers, mine)))
        {
            let [few, many] = [4, 8].map(|rows| shown(racers, Some(mine), rows));
            assert_eq!([few.len(), many.len()], [racers.min(4), racers.min(8)]);
            assert!(few.contains(&0) && few.contains(&mine));
            assert!(few.iter().all(|place| many.contains(place)));
        }
    }

    #[test]
    fn a_lane_keeps_its_seat_while_it_is_shown() {
        assert_eq!(seated(&[4, 7, 9], &[9, 2, 4, 5]), [4, 2, 9, 5]);
    }
}
