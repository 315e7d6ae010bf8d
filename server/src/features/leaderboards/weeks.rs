//! The week's table. Only a day's first hundred earn more than one point, so a result changes
//! at most that many rows besides its own, however long the board is.

use std::collections::{BTreeSet, HashMap};

use parlor_shared::{
    day::Day,
    game::RankKey,
    protocol::{LeaderboardName, PlayerId, RunId},
};

use super::{key::LeaderboardKey, live::RankingWrite, store};
use crate::platform::{db::Database, error::Result};

const LEADERS: usize = 100;
const DAYS_THAT_COUNT: usize = 5;

/// The best five days at 101 − rank, and at least 1. A rank counts from 0 among the leaders.
fn points(ranks: impl Iterator<Item = Option<usize>>) -> u64 {
    let mut days: Vec<_> = ranks.map(|rank| rank.map_or(1, |rank| LEADERS - rank)).collect();
    days.sort_unstable();
    days.iter().rev().take(DAYS_THAT_COUNT).sum::<usize>() as u64
}

fn rank(leaders: &[PlayerId], player: PlayerId) -> Option<usize> {
    leaders.iter().position(|&leader| leader == player)
}

/// Scores the players whose row on a day's board has `changed`, and the leaders whom that moved.
/// Returns whether the week changed.
pub async fn rescore(
    db: &Database,
    write: &RankingWrite,
    leaderboard: &LeaderboardKey,
    day: Day,
    mut changed: BTreeSet<PlayerId>,
) -> Result<bool> {
    let now = store::ranked_players(db, leaderboard, 0, LEADERS as u64).await?;
    let mut leaders = store::day_leaders(db, leaderboard, day.monday()).await?;
    let before = leaders.insert(day, now.clone()).unwrap_or_default();
    changed.extend(before.iter().chain(&now).filter(|&&it| rank(&before, it) != rank(&now, it)));

    let mut days = HashMap::<_, Vec<(Day, RunId)>>::new();
    let mut stored = HashMap::new();
    for row in
        store::week_rows(db, &leaderboard.game, day.monday(), changed.iter().copied()).await?
    {
        if let LeaderboardName::Day(day) = row.leaderboard {
            days.entry(row.player).or_default().push((day, row.run));
        } else {
            stored.insert(row.player, (row.rank_key, row.run));
        }
    }
    let mut changes = Vec::new();
    for player in changed {
        let days = days.remove(&player).unwrap_or_default();
        let ranks = days.iter().map(|(day, _)| rank(leaders.get(day)?, player));
        let key = RankKey::highest(points(ranks), 0);
        let row = days.iter().max().map(|&(_, latest_run)| (key, latest_run));
        if row.map(|(key, run)| (key.get(), run)) != stored.get(&player).copied() {
            changes.push((player, row));
        }
    }
    store::keep_week(
        db,
        write,
        (leaderboard, &now),
        &leaderboard.renamed(&LeaderboardName::week_of(day)),
        &changes,
    )
    .await?;
    Ok(!changes.is_empty())
}

#[cfg(test)]
mod tests {
    use super::points;

    #[test]
    fn the_best_five_days_count() {
        assert_eq!(points([Some(0)].into_iter()), 100);
        assert_eq!(points([Some(99), None, Some(98)].into_iter()), 1 + 1 + 2);
        assert_eq!(points([None, Some(1), None, Some(0), None, None, Some(9)].into_iter()), 292);
    }
}
