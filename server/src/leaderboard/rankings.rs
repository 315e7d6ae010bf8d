//! Keeps the live rankings equal to SQL's: by the outbox, and by a rebuild when one is missing.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parlor_shared::protocol::BoardName;

use super::weeks;
use crate::{
    error::{Error, Result},
    league::BoardKey,
    live::{RankedPlayers, Ranks, Topic},
    node::Node,
    tokens,
};

const ROWS_PER_ROUND: u32 = 1000;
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
            let turn = self.take_turn().await?;
            live.rebuild_ranking(&turn, board, store.rank_keys(board).await?).await?;
        }
        live.ranked(board, ranks).await?.ok_or(Error::Timeout("the rebuilt ranking"))
    }

    /// Applying a row twice is harmless, since it only says which row of SQL to copy.
    pub async fn apply_outbox(&self) -> Result<()> {
        let store = &self.0.store;
        if store.outbox(1).await?.is_empty() {
            return Ok(());
        }
        let _lock = store.lock_rankings().await?;
        let turn = self.take_turn().await?;
        // Scoring a week adds rows of its own.
        if self.apply_round(&turn).await? {
            self.apply_round(&turn).await?;
        }
        Ok(())
    }

    /// The lock alone is not enough: a node that froze has lost it without knowing, and a write
    /// that timed out may still arrive. So each write names its turn, and only the latest counts.
    async fn take_turn(&self) -> Result<String> {
        let turn = tokens::random::<8>();
        self.0.live.take_turn_at_rankings(&turn).await?;
        self.0.store.take_turn_at_rankings(&turn).await?;
        Ok(turn)
    }

    /// Returns whether a week has changed.
    async fn apply_round(&self, turn: &str) -> Result<bool> {
        let Node { live, store, .. } = &*self.0;
        let rows = store.outbox(ROWS_PER_ROUND).await?;
        let mut changes = BTreeMap::<_, Vec<_>>::new();
        for row in &rows {
            changes.entry(&row.board).or_default().push((row.rank_key, row.player));
        }
        let mut has_week_changed = false;
        for (board, changes) in changes {
            live.update_ranking(turn, board, &changes).await?;
            live.publish(&Topic::ranking(board), &());
            if let BoardName::Day(day) = board.name() {
                let changed = changes.iter().map(|&(_, player)| player).collect();
                has_week_changed |= weeks::rescore(store, turn, board, day, changed).await?;
            }
        }
        if rows.len() == ROWS_PER_ROUND as usize {
            store.outbox_filled.notify_one();
        }
        store.clear_outbox(rows.iter().map(|row| row.id).collect()).await?;
        Ok(has_week_changed)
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
