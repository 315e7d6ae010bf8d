//! What a big screen shows of a race.

use std::{cmp::Reverse, collections::HashMap};

use parlor_shared::protocol::{Entrant, Lobby, PlayerId, RoundResult, Runner, Screen};

use super::{
    lobby::{LEADERS, Reading},
    race::PrivateRace,
    results, store,
};
use crate::platform::{error::Result, node::Node};

/// As many names as can be read from the back of a room.
const MAX_NAMES: usize = 40;
/// Of a crowd's runners, those that stay when more have finished. The others follow the finishing line.
const FIXED_LEADERS: usize = 3;

pub fn compose(
    reading: &Reading,
    progress: &HashMap<PlayerId, u64>,
    winner: Option<(String, RoundResult)>,
) -> Screen {
    let racers = &reading.lobby.racers;
    let runner = |racer: &Entrant| Runner {
        place: 0,
        player: racer.player.clone(),
        progress: racer.outcome.map_or_else(
            || progress.get(&racer.player.id).copied().unwrap_or(0),
            |outcome| outcome.progress,
        ),
        outcome: racer.outcome,
    };
    let in_round = racers.iter().filter(|racer| racer.run.is_some() && !racer.unplaced);
    let mut runners: Vec<_> = in_round.map(runner).collect();
    let is_crowd = runners.len() > MAX_NAMES;
    let field = runners.iter().filter(|_| is_crowd).map(|runner| runner.progress).collect();
    runners.sort_by_key(|runner| {
        let rank_key = runner.outcome.and_then(|outcome| outcome.merit.rank_key);
        (Reverse(runner.progress), rank_key.is_none(), rank_key)
    });
    (1..).zip(&mut runners).for_each(|(place, runner)| runner.place = place);
    if is_crowd {
        let finished = runners.iter().take_while(|runner| runner.outcome.is_some()).count();
        let skipped = finished.saturating_sub(2 * FIXED_LEADERS).min(runners.len() - LEADERS);
        runners.drain(FIXED_LEADERS..FIXED_LEADERS + skipped);
        runners.truncate(LEADERS);
    }
    let present = racers.iter().rev().filter(|it| it.is_present && it.plays && runners.is_empty());
    let arrivals = present.take(MAX_NAMES).map(|racer| racer.player.clone()).collect();
    let mut lobby = Lobby { racers: Vec::new(), last_round: Vec::new(), ..reading.common_part() };
    lobby.table.truncate(LEADERS);
    Screen { lobby, arrivals, runners, field, winner }
}

/// Of the latest round that is scored. A daily's run is left out while it could spoil the room.
pub async fn winner(node: &Node, reading: &Reading) -> Result<Option<(String, RoundResult)>> {
    let race = &reading.race;
    let Some(latest) = store::results::scored_rounds(&node.db, &race.code).await?.pop() else {
        return Ok(None);
    };
    let PrivateRace { round, .. } =
        store::find_race(&node.db, &race.code, Some(latest.round), node.clock.now()).await?;
    let could_spoil = round.is_daily && round.day(node) >= node.today() && !race.shows_boards;
    let results = results::of_round(node, race, &reading.entries, latest.round).await?;
    let winner = results.into_iter().next().filter(|result| result.place.is_some());
    Ok(winner.map(|it| (latest.game, RoundResult { run: it.run.filter(|_| !could_spoil), ..it })))
}
