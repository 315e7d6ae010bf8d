//! Reads today's dailies for many players at a time.

use std::{collections::HashMap, sync::Arc};

use parlor_shared::protocol::{
    PlayerId, RunId,
    api::{Dailies, Daily},
};

use crate::{
    features::{
        heats::RACE_SLOT,
        leaderboards::{LeaderboardKey, Leaderboards, RankedPlayers},
        runs::{
            self,
            store::{AttemptKey, Slot, StoredAttempt},
        },
        streaks::{self, Streaks},
    },
    platform::{error::Result, node::Node, population::Population},
};

const RECENT_DAYS: i32 = 7;

#[derive(Clone, Copy)]
pub struct Viewer {
    pub player: PlayerId,
    pub population: Population,
}

pub struct Reading {
    pub dailies: Dailies,
    /// The viewer has a ranked result that the live rankings do not have yet.
    pub lacks_a_rank: bool,
}

/// A leaderboard, and the player to find on it.
type Lookup = (LeaderboardKey, Option<PlayerId>);

/// Ranks are left out if the live rankings are down.
pub async fn read(
    node: Arc<Node>,
    leaderboards: Arc<Leaderboards>,
    playing: u32,
    viewers: Vec<Viewer>,
) -> Result<Vec<Reading>> {
    let now = node.clock.now();
    let site = node.site();
    let day = site.calendar.day_at(now);
    let games: Vec<_> = node.catalog.games().map(|game| game.name()).collect();
    let entries: Vec<_> =
        viewers.iter().flat_map(|&viewer| games.iter().map(move |&game| (viewer, game))).collect();
    let keys =
        entries.iter().map(|&(viewer, game)| AttemptKey { player: viewer.player, game, day });
    let attempts = runs::store::find_attempts(&node.db, &Vec::from_iter(keys)).await?;
    let slot = |&(viewer, game): &(Viewer, _)| Slot {
        player: viewer.player,
        game,
        name: RACE_SLOT.into(),
    };
    let slots: Vec<_> = entries.iter().map(slot).collect();
    let open_races = runs::store::runs_in_slots(&node.db, &slots).await?;
    let players = viewers.iter().map(|viewer| viewer.player).collect();
    let streak_days = streaks::store::streak_days_of(&node.db, players).await?;

    let name = day.to_string();
    let lookup = |(&(Viewer { player, population }, game), attempt): (&(Viewer, &str), _)| {
        let key = LeaderboardKey { population, game: game.to_owned(), name: name.clone() };
        (key, is_ranked(attempt).then_some(player))
    };
    let lookups: Vec<Lookup> = entries.iter().zip(&attempts).map(lookup).collect();
    let places = find_places(&leaderboards, &lookups).await;

    let mut found = lookups.iter().zip(attempts).zip(open_races);
    let reading = |viewer: &Viewer| {
        let mut lacks_a_rank = false;
        let daily = |((lookup, attempt), open_race): ((&Lookup, StoredAttempt), Option<RunId>)| {
            let place = places.get(lookup);
            let rank = place.filter(|it| !it.players.is_empty()).map(|it| it.offset + 1);
            lacks_a_rank |= is_ranked(&attempt) && place.is_some() && rank.is_none();
            let finishers = place.map(|place| place.total);
            Daily {
                game: lookup.0.game.clone(),
                attempt: attempt.into(),
                finishers,
                rank,
                open_race,
            }
        };
        let games = found.by_ref().take(games.len()).map(daily).collect();
        let days = streak_days.get(&viewer.player).map_or(&[][..], Vec::as_slice);
        let dailies = Dailies {
            day,
            now,
            next_at: site.calendar.start_of(day.next()),
            first_day: node.installation.first_day,
            games,
            streak: Streaks::of(days, day, &site.calendar).current,
            recent_days: days[days.partition_point(|&it| it <= day.plus(-RECENT_DAYS))..].to_vec(),
            playing,
        };
        Reading { dailies, lacks_a_rank }
    };
    Ok(viewers.iter().map(reading).collect())
}

fn is_ranked(attempt: &StoredAttempt) -> bool {
    matches!(attempt, StoredAttempt::Finished(_, result) if result.leaderboard.is_some())
}

/// All who are not on a leaderboard share one lookup of its length.
async fn find_places<'a>(
    leaderboards: &Leaderboards,
    lookups: &'a [Lookup],
) -> HashMap<&'a Lookup, RankedPlayers> {
    let mut distinct: Vec<_> = lookups.iter().collect();
    distinct.sort_unstable();
    distinct.dedup();
    let wanted: Vec<_> = distinct.iter().map(|(key, player)| (key, *player)).collect();
    distinct.into_iter().zip(leaderboards.places(&wanted).await.unwrap_or_default()).collect()
}
