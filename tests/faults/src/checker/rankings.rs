//! The leaderboards as the nodes serve them, against the rows in SQL.

use std::time::Duration;

use anyhow::{Context, ensure};
use parlor_shared::protocol::api::Leaderboard;
use reqwest::Method;

use super::{Check, Findings, holds};
use crate::{Cluster, Link, persist};

const PAGE: usize = 100;
const BROWSING_INTERVAL: Duration = Duration::from_millis(250);
const PUBLIC_BOARDS: &str = "SELECT DISTINCT bests.game, bests.board
    FROM bests JOIN runs ON runs.id = run_id WHERE league = 'bots' AND is_public";

/// A bot that reads the bots' leaderboards.
pub struct Reader<'a> {
    cluster: &'a Cluster,
    token: String,
}

impl<'a> Reader<'a> {
    pub async fn new(cluster: &'a Cluster) -> anyhow::Result<Self> {
        let token = cluster.new_bot().await?.token;
        Ok(Self { cluster, token })
    }

    /// A ranking is built only when it is read, and one that nobody had read could not go wrong.
    pub async fn browse_forever<T>(&self) -> T {
        loop {
            tokio::time::sleep(BROWSING_INTERVAL).await;
            self.browse().await.ok();
        }
    }

    async fn browse(&self) -> anyhow::Result<()> {
        let mut database = self.cluster.database().connect().await?;
        for (game, board) in database.rows::<(String, String)>(PUBLIC_BOARDS).await? {
            self.page(&game, &board, 0).await?;
            tokio::time::sleep(BROWSING_INTERVAL).await;
        }
        Ok(())
    }

    pub(super) async fn check(
        &self,
        database: &mut Link,
        findings: &mut Findings,
    ) -> anyhow::Result<()> {
        persist(|| async {
            let outbox =
                self.cluster.database().connect().await?.rows::<()>("SELECT 1 FROM outbox").await?;
            outbox.is_empty().then_some(()).context("the outbox is never applied")
        })
        .await?;
        for (game, board) in database.rows::<(String, String)>(PUBLIC_BOARDS).await? {
            let query = format!(
                "SELECT player_id FROM bests WHERE league = 'bots' AND game = '{game}'
                 AND board = '{board}' ORDER BY rank_key, player_id"
            );
            let stored = database.rows::<(i64,)>(&query).await?;
            let mut served = Vec::new();
            let mut total = 0;
            for offset in (0..=stored.len()).step_by(PAGE) {
                let page = persist(|| self.page(&game, &board, offset)).await?;
                served.extend(page.rows.iter().map(|row| (row.player.id.0,)));
                total = page.total as usize;
            }
            findings.note(
                Check::Rankings,
                holds(served == stored && total == stored.len(), || {
                    format!("{game}/{board} differs, with {total} rows to SQL's {}", stored.len())
                }),
            );
        }
        Ok(())
    }

    async fn page(&self, game: &str, board: &str, offset: usize) -> anyhow::Result<Leaderboard> {
        let path = format!("/leaderboards/{game}/{board}?limit={PAGE}&offset={offset}");
        let response = self.cluster.request(Method::GET, &path).bearer_auth(&self.token).send();
        let page: Leaderboard = response.await?.error_for_status()?.json().await?;
        ensure!(!page.stale, "{game}/{board} stays stale");
        Ok(page)
    }
}
