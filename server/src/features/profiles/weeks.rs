//! A player's typical daily in each recent week, which one bad day does not move.

use parlor_shared::{
    day::Day,
    protocol::api::{DayResult, WeekResult},
};

pub const WEEKS: u32 = 12;

/// `dailies` are oldest first.
pub fn typical(dailies: &[DayResult], today: Day) -> Vec<WeekResult> {
    let first_day = today.monday().plus(7 - 7 * WEEKS as i32);
    let counts =
        |daily: &&DayResult| daily.day >= first_day && daily.outcome.merit.rank_key.is_some();
    let mut dailies: Vec<_> = dailies.iter().filter(counts).collect();
    dailies.sort_by_key(|daily| (daily.day.monday(), daily.outcome.merit.rank_key));
    let weeks = dailies.chunk_by(|one, other| one.day.monday() == other.day.monday());
    let middles = weeks.map(|week| week[(week.len() - 1) / 2]);
    middles.map(|daily| WeekResult { monday: daily.day.monday(), typical: daily.outcome }).collect()
}

#[cfg(test)]
mod tests {
    use parlor_shared::{
        game::{Ending, Merit, Outcome, RankKey},
        protocol::RunId,
    };

    use super::*;

    #[test]
    fn a_week_is_its_middle_result_and_old_or_unfinished_ones_are_left_out() {
        let monday: Day = "2030-03-04".parse().unwrap();
        let daily = |(days, score): (i32, u64)| {
            let rank_key = (score > 0).then(|| RankKey::highest(score, 0));
            let merit = Merit { rank_key, score: Some(score), ..Merit::default() };
            let outcome =
                Outcome { ending: Ending::Won, moves: 1, clock_ms: 1, progress: score, merit };
            DayResult { day: monday.plus(days), run: RunId(1), outcome }
        };
        let dailies = [(-78, 5), (-77, 7), (-3, 90), (-2, 10), (-1, 20), (0, 0), (1, 30), (2, 40)];
        let weeks = typical(&dailies.map(daily), monday.plus(2));
        let read =
            |week: &WeekResult| (week.monday.number() - monday.number(), week.typical.progress);
        assert_eq!(Vec::from_iter(weeks.iter().map(read)), [(-77, 7), (-7, 20), (0, 40)]);
    }
}
