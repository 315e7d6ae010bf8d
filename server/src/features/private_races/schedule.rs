//! Moves races on: it calls the rounds that are planned, ends them, scores them and opens the next.
//!
//! Every node does this for every race, with or without a socket in it. The store takes each step once.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use parlor_shared::{day::Timestamp, protocol::Pacing};

use super::{
    points,
    race::{COUNTDOWN_MS, PrivateRace},
    store::{
        self,
        results::{self, StoredResult},
        rounds::{self, RoundRun},
    },
};
use crate::{
    features::play::Play,
    platform::{error::Result, node::Node},
};

const INTERVAL: Duration = Duration::from_millis(500);
const ROUNDS_PER_LOOK: u32 = 1_000;
const ROUNDS_AT_ONCE: usize = 4;
/// A round that all others have finished waits this long for a racer who has gone.
const ABSENCE_MS: i64 = 60_000;
/// It waits this long after its start for those who are present but take no lane.
const LATE_ENTRY_MS: i64 = 30_000;
/// After a round's end, sockets get this long to end their runs and have them saved.
const GRACE_MS: i64 = 1_000;

pub async fn call_round(node: &Node, race: &PrivateRace) -> Result<()> {
    let starts_at = node.clock.now() + COUNTDOWN_MS;
    let ends_at = starts_at + i64::from(race.round.limit_ms(node)?);
    rounds::call(&node.db, race, starts_at, race.is_tournament().then_some(ends_at)).await?;
    race.publish_change(node);
    Ok(())
}

pub async fn advance_forever(node: Arc<Node>, play: Arc<Play>) {
    // Nobody's presence was renewed before this, so nobody counts as gone until a while after it.
    let mut outage_ended_at = node.clock.now();
    loop {
        tokio::time::sleep(INTERVAL).await;
        let Ok(due) = rounds::due(&node.db, node.clock.now(), ROUNDS_PER_LOOK).await else {
            outage_ended_at = node.clock.now();
            continue;
        };
        let advance_one = async |(code, round): (String, u32)| {
            if let Err(error) = advance(&node, &play, (&code, round), outage_ended_at).await {
                tracing::warn!(round, %error, "cannot move a private race on yet");
            }
        };
        stream::iter(due).for_each_concurrent(ROUNDS_AT_ONCE, advance_one).await;
    }
}

async fn advance(
    node: &Node,
    play: &Arc<Play>,
    (code, number): (&str, u32),
    outage_ended_at: Timestamp,
) -> Result<()> {
    let db = &node.db;
    let now = node.clock.now();
    let race = store::find_race(db, code, Some(number), now).await?;
    let round = &race.round;
    match (round.starts_at, round.ends_at) {
        (None, _) if round.planned_at.is_some() => return call_round(node, &race).await,
        (None, _) => rounds::end_race(db, code, now).await?,
        (Some(starts_at), Some(ends_at)) if now < ends_at => {
            let since = if now - outage_ended_at < ABSENCE_MS { 0 } else { now - ABSENCE_MS };
            if !rounds::is_done(db, &race, since, now - starts_at < LATE_ENTRY_MS).await? {
                return Ok(());
            }
            rounds::end(db, code, number, now).await?;
        }
        (Some(_), ends_at) => {
            if !have_runs_ended(node, play, &race, ends_at).await? {
                return Ok(());
            }
            score(node, &race).await?;
        }
    }
    race.publish_change(node);
    Ok(())
}

/// Ends those that a round with an end has left open. A ranked attempt is never cut short: it goes
/// on, and counts on its leaderboard but not in the round.
async fn have_runs_ended(
    node: &Node,
    play: &Arc<Play>,
    race: &PrivateRace,
    ends_at: Option<Timestamp>,
) -> Result<bool> {
    let open = rounds::open_runs(&node.db, race.heat()).await?;
    let Some(ends_at) = ends_at.filter(|_| !open.is_empty()) else { return Ok(open.is_empty()) };
    let is_grace_over = node.clock.now() >= ends_at + GRACE_MS;
    if race.round.is_daily {
        return Ok(is_grace_over);
    }
    play.call_off(open.clone());
    if is_grace_over {
        play.end_unattended(open).await;
    }
    Ok(false)
}

async fn score(node: &Node, race: &PrivateRace) -> Result<()> {
    let runs = rounds::runs(&node.db, race.heat()).await?;
    let is_in_time =
        |ended_at| !race.round.is_daily || race.round.ends_at.is_none_or(|end| ended_at <= end);
    let outcome = |run: &RoundRun| run.outcome.filter(|&(_, at)| is_in_time(at)).map(|it| it.0);
    let (unplaced, placed): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.is_unplaced);
    let placings = points::placings(&Vec::from_iter(placed.iter().map(|run| outcome(run))));
    let unplaced = unplaced.into_iter().map(|run| (run, (None, 0)));
    let result = |(run, (place, points)): (&RoundRun, _)| StoredResult {
        player: run.player,
        place,
        points,
        outcome: outcome(run),
        run: Some(run.id),
    };
    let results: Vec<_> = placed.into_iter().zip(placings).chain(unplaced).map(result).collect();
    let now = node.clock.now();
    // Rounds that nobody has planned would follow each other for ever.
    if race.pacing == Pacing::Auto
        && race.last_round.is_none()
        && results.iter().all(|it| it.points == 0)
    {
        rounds::end_race(&node.db, &race.code, now).await?;
    }
    let next_at = (race.pacing == Pacing::Auto).then_some(now + i64::from(race.break_ms));
    results::score(&node.db, race, &results, (next_at, now)).await
}
