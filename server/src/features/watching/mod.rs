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
    room::Relay,
    watcher_counts::Onlookers,
    watchers::{Gallery, Watcher},
};
pub use self::{publisher::Feed, watchlist::Watchlist};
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
    relays: Rooms<Relay>,
    onlookers: Arc<Onlookers>,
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
        let leases = node.live.subscribe(lease_topic()).await;
        let cheers = node.live.subscribe(cheer_topic()).await;
        tasks.spawn(pass_on_cheers_forever(presence.clone(), cheers));
        let onlookers = Arc::new(Onlookers::new(presence));
        tasks.spawn(onlookers.clone().count_forever(leases));
        Self { relays: Rooms::new(node.live.clone()), node, players, access, onlookers }
    }

    /// Sends what `viewer` may see of the player, for as long as the membership is kept.
    async fn watch(
        &self,
        viewer: Account,
        target: Target,
        gives_up_rank: bool,
        mailbox: &Arc<Mailbox>,
    ) -> Result<Membership> {
        let (player, watcher) = (target.player, Watcher::new(viewer, target.link, gives_up_rank));
        let build = || Relay::new(self.node.clone(), Gallery::new(self.access.clone(), player));
        self.relays.join(player, watcher, mailbox, build).await
    }

    async fn cheer(&self, from: &Account, target: &Target, cheer: Cheer) -> Result<()> {
        let door = self.access.door(target.player).await?;
        let viewer = Viewer { account: Some(from), link: target.link.as_deref() };
        let feed = Subject::Feed(door.as_ref().ok_or_else(|| Error::not_found("player"))?);
        self.access.demand(viewer, feed, "player").await?;
        let cheered = Cheered { player: target.player, from: from.player(), cheer };
        self.node.live.publish(&cheer_topic(), &cheered);
        Ok(())
    }

    /// The `watchers` event for a socket that has missed it, if anyone is watching.
    pub fn watchers_of(&self, player: PlayerId) -> Option<Event> {
        self.onlookers.of(player)
    }
}

async fn pass_on_cheers_forever(presence: Arc<Presence>, mut cheers: Subscription<Cheered>) {
    loop {
        let Cheered { player, from, cheer } = cheers.next().await;
        presence.tell(player, Event::Cheered { from, cheer });
    }
}
