//! The call for a page of a leaderboard.

use parlor_shared::protocol::api::Leaderboard;

use super::live::LeaderboardId;
use crate::net::api::{PAGE_LENGTH, Reply, get, read};

pub async fn leaderboard(id: LeaderboardId, friends: bool, offset: u64) -> Reply<Leaderboard> {
    let LeaderboardId { game, board } = id;
    let page = format!("offset={offset}&limit={PAGE_LENGTH}");
    read(get(&format!("leaderboards/{game}/{board}?{page}&friends={friends}")).await?)
}
