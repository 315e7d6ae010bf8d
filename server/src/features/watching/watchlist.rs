//! The players whom one socket watches.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parlor_shared::protocol::{Cheer, ErrorCode, MAX_WATCHED_PLAYERS, PlayerId};

use super::{Target, Watching};
use crate::{
    features::players::Account,
    platform::{
        error::{Error, Result},
        mailbox::Mailbox,
        rooms::Membership,
    },
};

const SHORTEST_CHEER_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Watchlist {
    watched: Vec<(Target, Membership)>,
    cheered_at: Option<Instant>,
}

impl Watchlist {
    pub fn memberships(&self) -> impl Iterator<Item = &Membership> {
        self.watched.iter().map(|(_, membership)| membership)
    }

    /// It replaces any earlier watch of the same player.
    pub async fn watch(
        &mut self,
        watching: &Watching,
        viewer: &Account,
        mailbox: &Arc<Mailbox>,
        target: Target,
        give_up_rank: bool,
    ) -> Result<()> {
        let others = self.watched.iter().filter(|(watched, _)| watched.player != target.player);
        if others.count() >= MAX_WATCHED_PLAYERS {
            let message = format!("a socket can watch at most {MAX_WATCHED_PLAYERS} players");
            return Err(Error::denied(ErrorCode::TooLarge, message));
        }
        // The player sees the name that the viewer has now, not the one they connected with.
        let viewer = watching.players.with_id(viewer.id).await?;
        let membership = watching.watch(viewer, target.clone(), give_up_rank, mailbox).await?;
        self.unwatch(|watched| watched.player == target.player);
        self.watched.push((target, membership));
        Ok(())
    }

    pub fn unwatch(&mut self, is_meant: impl Fn(&Target) -> bool) {
        self.watched.retain(|(watched, _)| !is_meant(watched));
    }

    pub async fn cheer(
        &mut self,
        watching: &Watching,
        from: &Account,
        player: PlayerId,
        cheer: Cheer,
    ) -> Result<()> {
        let watched = self.watched.iter().find(|(watched, _)| watched.player == player);
        let (target, _) = watched.ok_or_else(|| Error::not_found("watched player"))?;
        if cheer == Cheer::Other {
            return Err(Error::not_found("cheer"));
        }
        if self.cheered_at.is_some_and(|at| at.elapsed() < SHORTEST_CHEER_INTERVAL) {
            return Err(Error::denied(ErrorCode::TooFast, "too many cheers; wait a moment"));
        }
        self.cheered_at = Some(Instant::now());
        watching.cheer(&watching.players.with_id(from.id).await?, target, cheer).await
    }
}
