//! Finds the players whose tokens have been sent, many at a time.

use std::sync::Arc;

use super::{
    Account,
    store::{self, TokenHolder, VISIT_INTERVAL},
};
use crate::platform::{clock::millis, error::Result, node::Node, tasks::spawn_detached};

pub const PER_BATCH: usize = 500;

/// Visits are noted in the background, so that no request waits for a write or fails with it.
pub async fn identify(node: Arc<Node>, hashes: Vec<[u8; 32]>) -> Result<Vec<Option<Account>>> {
    let holders = store::token_holders(&node.db, &hashes).await?;
    let now = node.clock.now();
    let is_new_visit = |holder: &TokenHolder| {
        holder.seen_at.is_none_or(|seen_at| now - seen_at >= millis(VISIT_INTERVAL))
    };
    let visits: Vec<_> = (hashes.into_iter().zip(&holders))
        .filter(|(_, holder)| holder.as_ref().is_some_and(is_new_visit))
        .map(|(hash, _)| hash)
        .collect();
    if !visits.is_empty() {
        spawn_detached(async move {
            if let Err(error) = store::note_visits(&node.db, &visits, now).await {
                tracing::debug!(%error, "could not note visits; the next requests will");
            }
        });
    }
    Ok(holders.into_iter().map(|holder| Some(holder?.account)).collect())
}
