//! Watching a player from run to run, cheering, and telling the player who watches.

mod messages;
mod publisher;
mod room;
mod watched_run;
mod watcher_counts;
mod watchers;
mod watchlist;

use std::sync::Arc;

use parlor_shared::protocol::{Cheer, Event, PlayerId};

use self::{
    messages::{Cheered, cheer_topic, lease_topic},
    room::WatchRoom,
    watcher_counts::WatcherCounts,
    watchers::{Watcher, Watchers},
};
pub use self::{publisher::Publisher, watchlist::Watchlist};
use crate::{
    features::{
        access::{Access, Subject, Viewer},
        players::{Account, Players},
        presence::Presence,
    },
    platform::{
        error::{Error, Result},
        mailbox::Mailbox,
        node::Node,
        pubsub::Subscription,
        rooms::{Membership, Rooms},
        tasks::Tasks,
    },
};

pub struct Watching {
    node: Arc<Node>,
    players: Arc<Players>,
    access: Arc<Access>,
    rooms: Rooms<WatchRoom>,
    counts: Arc<WatcherCounts>,
}

/// A player to watch, and the watch code that led to them, if one did.
#[derive(Clone, PartialEq, Eq)]
pub struct Target {
    pub player: PlayerId,
    pub link: Option<String>,
}

impl Watching {
    pub async fn start(
        node: Arc<Node>,
        players: Arc<Players>,
        presence: Arc<Presence>,
        access: Arc<Access>,
        tasks: &Tasks,
    ) -> Self {
        let leases = node.pubsub.subscribe(lease_topic()).await;
        let cheers = node.pubsub.subscribe(cheer_topic()).await;
        tasks.spawn(pass_on_cheers_forever(presence.clone(), cheers));
        let counts = Arc::new(WatcherCounts::new(presence));
        tasks.spawn(counts.clone().count_forever(leases));
        Self { rooms: Rooms::new(node.pubsub.clone()), node, players, access, counts }
    }

    /// Sends what `viewer` may see of the player, for as long as the membership is kept.
    async fn watch(
        &self,
        viewer: Account,
        target: Target,
        gives_up_rank: bool,
        mailbox: &Arc<Mailbox>,
    ) -> Result<Membership> {
        let player = target.player;
        let watcher = Watcher::new(viewer, target.link, gives_up_rank);
        let build =
            || WatchRoom::new(self.node.clone(), Watchers::new(self.access.clone(), player));
        self.rooms.join(player, watcher, mailbox, build).await
    }

    async fn cheer(&self, from: &Account, target: &Target, cheer: Cheer) -> Result<()> {
        let privacy = self.access.privacy(target.player).await?;
        let viewer = Viewer { account: Some(from), link: target.link.as_deref() };
        let feed = Subject::Feed(privacy.as_ref().ok_or_else(|| Error::not_found("player"))?);
        self.access.require_full(viewer, feed, "player").await?;
        let cheered = Cheered { player: target.player, from: from.player(), cheer };
        self.node.pubsub.publish(&cheer_topic(), &cheered);
        Ok(())
    }

    /// The `watchers` event for a socket that has missed it, if anyone is watching.
    pub fn watchers_of(&self, player: PlayerId) -> Option<Event> {
        self.counts.of(player)
    }
}

async fn pass_on_cheers_forever(presence: Arc<Presence>, mut cheers: Subscription<Cheered>) {
    loop {
        let Cheered { player, from, cheer } = cheers.next().await;
        presence.notify(player, Event::Cheered { from, cheer });
    }
}
