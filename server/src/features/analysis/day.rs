//! Where a result lies among those of its daily.

use parlor_shared::{
    game::{DAILY, RankKey},
    protocol::{
        PlayerId, RunId,
        api::{DayComparison, Ghost},
    },
};

use crate::{
    features::{
        access::{Access, Subject, Visibility},
        leaderboards::{self, LeaderboardKey},
        players::Account,
        runs::{self, store::StoredRun},
    },
    platform::{error::Result, node::Node},
};

const STEPS: u64 = 12;
const MOST_COMPARED: u32 = 100_000;
/// The worst one in this many would squeeze all others into the first step.
const OUTLIERS: usize = 20;

pub async fn compare(
    node: &Node,
    access: &Access,
    viewer: &Account,
    run: &StoredRun,
) -> Result<Option<DayComparison>> {
    let Some(day) = run.info.day.filter(|_| run.info.mode == DAILY) else { return Ok(None) };
    let game = run.info.game.clone();
    let key = LeaderboardKey { population: viewer.population, game, name: day.into() };
    let ranked = leaderboards::store::rank_keys(&node.db, &key, (0, PlayerId(0)), MOST_COMPARED);
    let (keys, players): (Vec<_>, Vec<_>) = ranked.await?.into_iter().unzip();
    let first = leaderboards::store::leaderboard_rows(&node.db, &key, players.into_iter().take(1));
    let Some(first) = first.await?.into_values().next() else { return Ok(None) };
    let own = run.result.as_ref().and_then(|it| it.outcome.merit.rank_key).map(RankKey::get);
    let comparison = distribution(&keys, own, first.outcome.merit.race_time_ms.is_some());
    if first.run == run.info.id {
        return Ok(Some(comparison));
    }
    Ok(Some(DayComparison { winner: winner(node, access, viewer, first.run).await?, ..comparison }))
}

async fn winner(
    node: &Node,
    access: &Access,
    viewer: &Account,
    run: RunId,
) -> Result<Option<Ghost>> {
    let (privacy, stored) = access.finished_run(run).await?;
    if access.visibility(viewer.into(), Subject::Ghost(&privacy)).await? == Visibility::Nothing {
        return Ok(None);
    }
    let moves = access.visibility(viewer.into(), Subject::Run(&privacy, &stored.info)).await?;
    let ghost = runs::ghost(node, &stored, privacy.owner.player()).await?;
    Ok(Some(Ghost { replay: (moves == Visibility::Full).then_some(run), ..ghost }))
}

/// `keys` are in order, and not empty.
fn distribution(keys: &[u64], own: Option<u64>, is_timed: bool) -> DayComparison {
    let best = own.into_iter().fold(keys[0], u64::min);
    let worst = own.into_iter().fold(keys[keys.len() - 1 - keys.len() / OUTLIERS], u64::max);
    let behind = |key| RankKey::lowest_value(key) - RankKey::lowest_value(best);
    let step = |key| (behind(key) * STEPS / (behind(worst) + 1)).min(STEPS - 1) as usize;
    let mut steps = vec![0; STEPS as usize];
    keys.iter().for_each(|&key| steps[step(key)] += 1);
    let value = if is_timed { RankKey::lowest_value } else { RankKey::highest_value };
    DayComparison {
        total: keys.len() as u32,
        beaten: own.map_or(0, |own| keys.iter().filter(|&&key| key > own).count() as u32),
        steps,
        own_step: own.map(|own| step(own) as u32),
        is_timed,
        best: value(best),
        worst: value(worst),
        winner: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_very_slow_result_does_not_squeeze_the_others() {
        let key = |seconds: u64| RankKey::lowest(seconds * 1_000, 9).get();
        let keys = Vec::from_iter((60..84).chain([1_800]).map(key));
        let day = distribution(&keys, Some(key(70)), true);
        assert_eq!((day.total, day.beaten, day.own_step), (25, 14, Some(5)));
        assert_eq!((day.best, day.worst), (60_000, 83_000));
        assert_eq!(day.steps, [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3]);
    }

    #[test]
    fn practice_may_beat_the_only_score() {
        let key = |score| RankKey::highest(score, 0).get();
        let day = distribution(&[key(500)], Some(key(900)), false);
        assert_eq!((day.best, day.worst, day.beaten, day.own_step), (900, 500, 1, Some(0)));
        assert_eq!(distribution(&[key(500)], None, false).own_step, None);
    }
}
