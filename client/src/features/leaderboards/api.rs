//! The call for more of a leaderboard than is live.

use parlor_shared::protocol::{Standing, api::Leaderboard};

use super::live::LeaderboardId;
use crate::net::api::{Reply, get, read};

/// The most that the server gives at once.
const LONGEST_PAGE: usize = 100;

/// The first `length` rows, and then the player's own among its neighbours.
pub async fn first_rows(id: &LeaderboardId, friends: bool, length: usize) -> Reply<Vec<Standing>> {
    let LeaderboardId { game, board } = id;
    let mut rows = Vec::new();
    let mut neighbours = Vec::new();
    for offset in (0..length).step_by(LONGEST_PAGE) {
        let limit = LONGEST_PAGE.min(length - offset);
        let path =
            format!("leaderboards/{game}/{board}?offset={offset}&limit={limit}&friends={friends}");
        let page: Leaderboard = read(get(&path).await?)?;
        rows.extend(page.rows);
        neighbours = page.neighbours;
    }
    rows.extend(neighbours);
    Ok(rows)
}
