//! Keeps the live rankings equal to SQL's: by the outbox, and by a rebuild when one is missing.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use futures_util::future::try_join_all;
use parlor_shared::protocol::Standing;

use crate::{
    error::{Error, Result},
    league::BoardKey,
    live::{RankedPlayers, Ranks, Topic},
    node::Node,
};

const ROWS_PER_ROUND: u32 = 2000;
/// Finds the rows of a node that died before it applied them.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
const REST_BETWEEN_ROUNDS: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Rankings(Arc<Node>);

impl Rankings {
    pub fn new(node: Arc<Node>) -> Self {
        Self(node)
    }

    pub async fn players(&self, board: &BoardKey, ranks: Ranks) -> Result<RankedPlayers> {
        let Node { live, store, .. } = &*self.0;
        if let Some(ranked) = live.ranked(board, ranks).await? {
            return Ok(ranked);
        }
        let _lock = store.lock_rankings().await?;
        if live.ranked(board, ranks).await?.is_none() {
            live.rebuild_ranking(board, store.rank_keys(board).await?).await?;
        }
        live.ranked(board, ranks).await?.ok_or(Error::Timeout("the rebuilt ranking"))
    }

    /// The board's length, and the rows of each window. One query serves all the windows.
    pub async fn standings(
        &self,
        board: &BoardKey,
        windows: &[Ranks],
    ) -> Result<(u64, Vec<Vec<Standing>>)> {
        let windows = try_join_all(windows.iter().map(|&ranks| self.players(board, ranks))).await?;
        let players: BTreeSet<_> =
            windows.iter().flat_map(|window| window.players.iter().copied()).collect();
        let rows = self.0.store.leaderboard_rows(board, players.into_iter()).await?;
        let standings = |window: &RankedPlayers| {
            let ranked = (window.offset + 1..).zip(&window.players);
            let found = ranked.filter_map(|(rank, player)| Some((rank, rows.get(player)?.clone())));
            found.map(|(rank, (player, outcome))| Standing { rank, player, outcome }).collect()
        };
        Ok((
            windows.first().map_or(0, |window| window.total),
            windows.iter().map(standings).collect(),
        ))
    }

    /// Applying a row twice is harmless, since it only says which row of SQL to copy.
    pub async fn apply_outbox(&self) -> Result<()> {
        let Node { live, store, .. } = &*self.0;
        if store.outbox(1).await?.is_empty() {
            return Ok(());
        }
        let _lock = store.lock_rankings().await?;
        let rows = store.outbox(ROWS_PER_ROUND).await?;
        let mut changes = BTreeMap::<_, Vec<_>>::new();
        for row in &rows {
            changes.entry(&row.board).or_default().push((row.rank_key, row.player));
        }
        for (board, changes) in changes {
            live.update_ranking(board, &changes).await?;
            live.publish(&Topic::ranking(board), &());
        }
        if rows.len() == ROWS_PER_ROUND as usize {
            store.outbox_filled.notify_one();
        }
        store.clear_outbox(rows.iter().map(|row| row.id).collect()).await
    }

    pub async fn apply_outbox_forever(self) {
        loop {
            if let Err(error) = self.apply_outbox().await {
                tracing::warn!(%error, "the leaderboards are behind");
            }
            tokio::time::sleep(REST_BETWEEN_ROUNDS).await;
            tokio::time::timeout(POLL_INTERVAL, self.0.store.outbox_filled.notified()).await.ok();
        }
    }
}
