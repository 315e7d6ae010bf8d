//! Erases guests who came once and never played, and bots.

use std::time::Duration;

use parlor_shared::protocol::PlayerId;

use super::Players;
use crate::{clock::millis, error::Result, limits::IDLE_GUEST_LIFETIME};

const INTERVAL: Duration = Duration::from_hours(6);
/// Each query looks at this many, so that it stays short however many players there are.
const PLAYERS_PER_QUERY: u32 = 200;

impl Players {
    /// Every node does, since erasing twice is harmless.
    pub async fn sweep_forever(self) {
        loop {
            match self.sweep().await {
                Ok(0) => {}
                Ok(guests) => tracing::info!(guests, "erased idle guests"),
                Err(error) => tracing::warn!(%error, "cannot erase idle guests"),
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }

    /// Returns how many, which is 0 once none is left.
    pub async fn erase_some_bots(&self) -> Result<u32> {
        let bots = self.0.store.latest_bots(PLAYERS_PER_QUERY).await?;
        for &bot in &bots {
            self.erase(bot).await?;
        }
        Ok(bots.len() as u32)
    }

    async fn sweep(&self) -> Result<u32> {
        let (store, before) = (&self.0.store, self.0.clock.now() - millis(IDLE_GUEST_LIFETIME));
        let (mut after, mut erased) = (PlayerId(0), 0);
        loop {
            let page = store.idleness(before, after, PLAYERS_PER_QUERY).await?;
            for &(guest, _) in page.iter().filter(|(_, is_idle)| *is_idle) {
                // Asked again, in case they came back while those before them were erased.
                if store.idleness(before, PlayerId(guest.0 - 1), 1).await? == [(guest, true)] {
                    self.erase(guest).await?;
                    erased += 1;
                }
            }
            match page.last() {
                Some(&(last, _)) => after = last,
                None => return Ok(erased),
            }
        }
    }
}
