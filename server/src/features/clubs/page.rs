//! Reads a club's page, in as many statements for any number of members.

use std::collections::HashMap;

use parlor_shared::protocol::{ClubId, ClubMember, ClubPage, ClubResult, ClubRole, Period};

use super::{
    champions, points,
    store::{self, Entry, results},
};
use crate::{
    features::private_races,
    platform::{error::Result, node::Node},
};

/// As a host sees it, and without who is playing.
pub async fn read(node: &Node, id: ClubId) -> Result<ClubPage> {
    let db = &node.db;
    let club = store::find(db, id).await?;
    champions::crown(node, &club).await?;
    let day = node.today();
    let games = node.game_names();
    let [week, month] = [Period::Week, Period::Month].map(|period| period.start(day));
    let (finishes, runs) = results::finishes(db, id, &games, (week.min(month), day.next())).await?;
    let todays = || finishes.iter().zip(&runs).filter(|(finish, _)| finish.day == day);
    let outcomes = results::outcomes(db, todays().map(|(_, run)| *run)).await?;
    let placings = points::placings(&Vec::from_iter(todays().map(|(finish, _)| finish.clone())));
    let mut today = HashMap::new();
    for ((finish, &run), placing) in todays().zip(placings) {
        let merit = outcomes.get(&run).map(|outcome| outcome.merit).unwrap_or_default();
        let result = ClubResult {
            run,
            place: placing.place,
            score: merit.score,
            race_time_ms: merit.race_time_ms,
        };
        today.insert((finish.player, finish.game), result);
    }
    let [mut week, mut month] =
        [week, month].map(|first| points::totals(&finishes, games.len(), first));
    let member = |Entry { player, role, may_watch }| ClubMember {
        today: (0..games.len()).map(|game| today.remove(&(player.id, game))).collect(),
        week: week.remove(&player.id).unwrap_or_else(|| vec![0; games.len()]),
        month: month.remove(&player.id).unwrap_or_else(|| vec![0; games.len()]),
        playing: None,
        player,
        role,
        may_watch,
    };
    let members = store::entries(db, id).await?.into_iter().map(member).collect();
    let champions = results::champions(db, id).await?;
    let races = private_races::store::of_club(db, id, node.clock.now()).await?;
    let store::Club { name, code, needs_approval, .. } = club;
    Ok(ClubPage { id, name, code, needs_approval, day, games, members, champions, races })
}

pub fn as_seen_by(role: ClubRole, mut page: ClubPage) -> ClubPage {
    page.members.retain(|member| role >= ClubRole::Host || member.role >= ClubRole::Member);
    page
}

/// Without the codes of the club and its tournaments, by which a reader could join them.
pub fn as_read_by_a_key(page: ClubPage) -> ClubPage {
    ClubPage { code: String::new(), races: Vec::new(), ..as_seen_by(ClubRole::Member, page) }
}
