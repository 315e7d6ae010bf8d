//! Stores who won each week and month, so that later arrivals do not change it.

use parlor_shared::{day::Day, protocol::Period};

use super::{
    points,
    store::{Club, results},
};
use crate::platform::{error::Result, node::Node};

/// A race that began before midnight has ended by then.
const SETTLING_MS: i64 = 30 * 60_000;
/// For a club that nobody has opened for longer, only so much is made up.
const LONGEST_CATCH_UP_DAYS: i32 = 92;

/// Call it before a club is read or its members change. It does nothing on most days.
pub async fn crown(node: &Node, club: &Club) -> Result<()> {
    let today = node.site().calendar.day_at(node.clock.now() - SETTLING_MS);
    let since = club.crowned_until.max(today.plus(-LONGEST_CATCH_UP_DAYS));
    let ended: Vec<_> =
        [Period::Week, Period::Month].into_iter().flat_map(|it| ended(it, since, today)).collect();
    if ended.is_empty() {
        return Ok(());
    }
    let games = node.game_names();
    let mut champions = Vec::new();
    for (period, first) in ended {
        let (finishes, _) =
            results::finishes(&node.db, club.id, &games, (first, period.end(first))).await?;
        let totals = points::totals(&finishes, games.len(), first);
        let sums = totals.iter().map(|(&player, points)| (player, points.iter().sum::<u32>()));
        let most = sums.clone().map(|(_, sum)| sum).max();
        champions.extend(
            sums.filter(|it| Some(it.1) == most).map(|(player, sum)| (period, first, player, sum)),
        );
    }
    let statements =
        vec![results::add_champions(club.id, &champions), results::note_crowned(club.id, today)];
    node.db.execute_all(statements).await
}

/// Those that were under way on `since` or began later, and are over by `today`, each with its first day.
fn ended(period: Period, since: Day, today: Day) -> impl Iterator<Item = (Period, Day)> {
    let starts =
        std::iter::successors(Some(period.start(since)), move |&day| Some(period.end(day)));
    starts.take_while(move |&first| period.end(first) <= today).map(move |first| (period, first))
}
