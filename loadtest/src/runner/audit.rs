//! Holds the stored results and ranks against what the bots were told as they played.

use std::collections::{BTreeMap, HashMap};

use futures_util::future::join_all;
use parlor_shared::{
    game::RankKey,
    protocol::{
        PlayerId, RunId, RunResult, Standing,
        api::{FinishedRun, Leaderboard, RunPage},
    },
};

use crate::{api::Api, bots::PlayerResults, context::LoadTest};

const CONNECTIONS: usize = 8;

/// Its game and name.
type LeaderboardKey<'a> = (&'a str, &'a str);
/// What a leaderboard is ordered by.
type Place = (Option<RankKey>, PlayerId);

impl PlayerResults {
    fn bests(&self) -> BTreeMap<LeaderboardKey<'_>, &FinishedRun> {
        let mut bests = BTreeMap::new();
        for finished in &self.finished {
            let Some(key) = finished.result.leaderboard.as_deref() else { continue };
            let best = bests.entry((&*finished.run.game, key)).or_insert(finished);
            if self.place(finished) < self.place(best) {
                *best = finished;
            }
        }
        bests
    }

    fn place(&self, finished: &FinishedRun) -> Place {
        (finished.result.outcome.merit.rank_key, self.guest.me.id)
    }
}

pub async fn check(test: &LoadTest, players: &[PlayerResults]) {
    let mut orders = BTreeMap::<LeaderboardKey<'_>, Vec<Place>>::new();
    for player in players {
        for (key, best) in player.bests() {
            orders.entry(key).or_default().push(player.place(best));
        }
    }
    orders.values_mut().for_each(|order| order.sort());
    let orders = &orders;
    let shares = (0..CONNECTIONS).map(|share| async move {
        let mut api = Api::at_any(&test.plan.endpoints, share);
        for player in players.iter().skip(share).step_by(CONNECTIONS) {
            if let Err(cause) = check_player(test, &mut api, player, orders).await {
                return test.stats.error(format!("cannot read results back: {cause:#}"));
            }
        }
    });
    join_all(shares).await;
}

async fn check_player(
    test: &LoadTest,
    api: &mut Api,
    player: &PlayerResults,
    orders: &BTreeMap<LeaderboardKey<'_>, Vec<Place>>,
) -> anyhow::Result<()> {
    if player.finished.is_empty() {
        return Ok(());
    }
    let stats = &test.stats;
    let token = &player.guest.token;
    let stored = stored_results(api, token).await?;
    for FinishedRun { run, result } in &player.finished {
        match stored.get(&run.id) {
            None => stats.mismatch("a result was not stored"),
            Some(stored) if stored != result => stats.mismatch("a stored result had changed"),
            Some(_) => stats.count(|counts| counts.results_checked += 1),
        }
    }
    for (key @ (game, name), best) in player.bests() {
        let page: Leaderboard =
            api.get(&format!("/leaderboards/{game}/{name}?limit=1"), token).await?;
        match judge_rank(&page, best.run.id, player.place(best), &orders[&key]) {
            Ok(()) => stats.count(|counts| counts.ranks_checked += 1),
            Err(problem) => stats.mismatch(problem),
        }
    }
    Ok(())
}

async fn stored_results(api: &mut Api, token: &str) -> anyhow::Result<HashMap<RunId, RunResult>> {
    let mut results = HashMap::new();
    let mut next = Some(RunId(i64::MAX));
    while let Some(before) = next {
        let page: RunPage = api.get(&format!("/me/runs?limit=100&before={before}"), token).await?;
        results.extend(page.runs.into_iter().map(|finished| (finished.run.id, finished.result)));
        next = page.next;
    }
    Ok(results)
}

/// Other tests' bots may be on the board, so ours only bound the rank; alone, they fix it.
fn judge_rank(
    page: &Leaderboard,
    best: RunId,
    place: Place,
    ours: &[Place],
) -> Result<(), &'static str> {
    let place_of = |row: &Standing| (row.outcome.merit.rank_key, row.player.id);
    let own = page.neighbours.iter().find(|row| place_of(row) == place && row.run == best);
    let rank = own.ok_or("a best result was not on its leaderboard")?.rank;
    let above = ours.partition_point(|other| *other < place) as u64;
    let below = ours.len() as u64 - above - 1;
    let follows = |a: &Standing, b: &Standing| place_of(a) < place_of(b) && a.rank + 1 == b.rank;
    let is_right = rank > above
        && rank + below <= page.total
        && page.neighbours.iter().is_sorted_by(|a, b| follows(a, b));
    is_right.then_some(()).ok_or("a rank did not fit the results")
}
