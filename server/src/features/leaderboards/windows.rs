//! Rows of a leaderboard, in the live rankings' order or, when that cannot be had, in SQL's.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use parlor_shared::{
    game::RankKey,
    protocol::{LeaderboardName, PlayerId, Standing},
};

use super::{
    key::LeaderboardKey,
    live::{RankedPlayers, Ranks},
    rankings::Rankings,
    store::{self, LeaderboardRow},
};
use crate::platform::{error::Result, node::Node};

/// Some rows of a leaderboard.
#[derive(Default)]
pub struct Window {
    /// The length of the whole.
    pub total: u64,
    pub rows: Vec<Standing>,
}

#[derive(Clone)]
pub struct LeaderboardReader {
    pub node: Arc<Node>,
    pub rankings: Arc<Rankings>,
    pub key: LeaderboardKey,
}

impl LeaderboardReader {
    /// A week's rows in SQL are scored through the outbox too, so they can be behind.
    pub fn is_week(&self) -> bool {
        matches!(self.key.parsed_name(), LeaderboardName::Week(_))
    }

    pub async fn live(&self, windows: &[Ranks]) -> Result<Vec<Window>> {
        let windows: Vec<_> = windows.iter().map(|&ranks| (&self.key, ranks)).collect();
        self.with_rows(self.rankings.read(&windows).await?).await
    }

    /// Each window counts the whole board, so ask for few.
    pub async fn stored(&self, windows: &[Ranks]) -> Result<Vec<Window>> {
        let db = &self.node.db;
        let mut ranked = Vec::new();
        for &ranks in windows {
            let (total, rank) = store::count_ranks(db, &self.key, ranks.centre()).await?;
            let (offset, limit) = ranks.window(rank);
            let players = store::ranked_players(db, &self.key, offset, limit).await?;
            ranked.push(RankedPlayers { total, offset, players });
        }
        self.with_rows(ranked).await
    }

    /// Each window is of the ranking that its viewer and their friends make.
    pub async fn among_friends(&self, windows: &[(PlayerId, Ranks)]) -> Result<Vec<Window>> {
        let viewers = windows.iter().map(|&(viewer, _)| viewer);
        let orders = store::ranked_among_friends(&self.node.db, &self.key, viewers).await?;
        let cut = |&(viewer, ranks): &(PlayerId, Ranks)| {
            let order = orders.get(&viewer).map_or(&[][..], Vec::as_slice);
            let rank = order.iter().position(|&other| Some(other) == ranks.centre());
            let (offset, limit) = ranks.window(rank.map(|rank| rank as u64));
            let players = order.iter().skip(offset as usize).take(limit as usize).copied();
            RankedPlayers { total: order.len() as u64, offset, players: players.collect() }
        };
        self.with_rows(windows.iter().map(cut).collect()).await
    }

    /// One query serves all the windows.
    async fn with_rows(&self, windows: Vec<RankedPlayers>) -> Result<Vec<Window>> {
        let players: BTreeSet<_> =
            windows.iter().flat_map(|window| window.players.iter().copied()).collect();
        let mut stored = HashMap::new();
        if !players.is_empty() {
            stored = store::leaderboard_rows(&self.node.db, &self.key, players.into_iter()).await?;
        }
        let is_week = self.is_week();
        let standing = |(rank, player)| {
            let LeaderboardRow { player, run, rank_key, outcome } = stored.get(player)?.clone();
            let points = is_week.then(|| RankKey::highest_value(rank_key) as u32);
            Some(Standing { rank, player, outcome, run, points })
        };
        let windows = windows.iter().map(|window| Window {
            total: window.total,
            rows: (window.offset + 1..).zip(&window.players).filter_map(standing).collect(),
        });
        Ok(windows.collect())
    }
}
