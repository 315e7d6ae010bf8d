//! Who races with whom.

mod gates;
mod ghosts;

use std::collections::{BTreeSet, HashMap};

use parlor_shared::{
    game::Outcome,
    protocol::{Player, PlayerId, RunId},
};

pub use self::{
    gates::{Arrival, arrive_at_gates},
    ghosts::{add_ghosts, erase_old_ghosts, ghost_candidates},
};
use crate::{
    features::{
        access::store::unplaced,
        runs::{AGAINST_A_REPLAY, LANES_IN_FIRST_GROUP, PRIVATE, Seat, store::read_result},
    },
    platform::{
        codes,
        db::{Database, sql_with_ids},
        error::Result,
    },
};

#[derive(Clone)]
pub struct Racer {
    pub lane: u32,
    pub run: RunId,
    pub player: Player,
    pub outcome: Option<Outcome>,
    pub is_unplaced: bool,
}

#[derive(Clone, Default)]
pub struct Roster {
    pub racers: Vec<Racer>,
    pub ghosts: Vec<Racer>,
}

/// One for each seat, in order: those in its [group](Seat::group).
pub async fn rosters(db: &Database, seats: &[Seat]) -> Result<Vec<Roster>> {
    // No joins, which Postgres begins with all the players until it has statistics.
    let query = sql_with_ids!(
        concat!(
            "SELECT FALSE, heat, lane, id, player_id, result, ",
            unplaced!(),
            ", (SELECT CASE WHEN heat NOT LIKE $4 || '%' THEN name ELSE coalesce(
                     (SELECT CASE WHEN is_removed THEN '' ELSE entrants.name END FROM entrants
                      WHERE code = substr(heat, length($4) + 1, CAST($5 AS INT))
                      AND entrants.player_id = runs.player_id), name) END
                 FROM players WHERE id = player_id AND banned_at IS NULL)
             FROM runs WHERE heat"
        ), in "$1",
        "AND (lane < $3 OR lane", in "$2",
        ") UNION ALL SELECT TRUE, heat, lane, run_id, (SELECT player_id FROM runs WHERE id = run_id),
             (SELECT result FROM runs WHERE id = run_id), FALSE,
             (SELECT name FROM players WHERE id = (SELECT player_id FROM runs WHERE id = run_id))
         FROM ghosts WHERE heat", in "$1"
    );
    let heats: BTreeSet<_> = seats.iter().map(|seat| seat.heat.clone()).collect();
    let later_lanes = seats.iter().map(Seat::group).filter(|group| group.start > 0).flatten();
    let query = query.bind(Vec::from_iter(heats)).bind(Vec::from_iter(later_lanes.map(i64::from)));
    let query = query.bind(LANES_IN_FIRST_GROUP).bind(PRIVATE).bind(codes::SHORT as u32);
    type Row = (bool, String, i64, i64, i64, Option<String>, bool, Option<String>);
    let rows: Vec<Row> = db.all(query).await?;
    let mut rosters = HashMap::<_, Roster>::new();
    for (is_ghost, heat, lane, run, id, result, is_unplaced, name) in rows {
        let Some(name) = name.filter(|name| !name.is_empty()) else { continue };
        let result = result.as_deref().map(read_result).transpose()?;
        let is_under_review = result.as_ref().is_some_and(|result| result.review.is_some());
        let racer = Racer {
            lane: lane as u32,
            run: RunId(run),
            player: Player { id: PlayerId(id), name },
            outcome: result.map(|result| result.outcome),
            is_unplaced: is_under_review || (is_unplaced && !heat.starts_with(AGAINST_A_REPLAY)),
        };
        let roster = rosters.entry(Seat { heat, lane: racer.lane }.group_name()).or_default();
        if is_ghost { &mut roster.ghosts } else { &mut roster.racers }.push(racer);
    }
    Ok(seats
        .iter()
        .map(|seat| rosters.get(&seat.group_name()).cloned().unwrap_or_default())
        .collect())
}
