//! Serves all of this node's watchers of one player, under a lease with the player's node.

use std::{sync::Arc, time::Duration};

use parlor_shared::{
    flat::Flat,
    protocol::{Event, PlayerId, Seen, ServerMessage},
    run::{Diff, Run},
};

use super::{
    messages::{Crowd, FeedNews, Lease, Position, feed_topic, lease_topic},
    watched_run::Sighting,
    watchers::{Gallery, Watcher},
};
use crate::{
    features::{access::Sight, friends::privacy_topic},
    platform::{
        error::Result,
        mailbox::Broadcast,
        node::Node,
        pubsub::Subscription,
        rooms::{Member, Members, Room},
    },
};

/// How long the first watcher waits for a node to say that it has the player.
const FIRST_ANSWER_PATIENCE: Duration = Duration::from_millis(250);
/// After this many unanswered leases the player's node is taken to be gone.
const MAX_UNANSWERED_LEASES: u32 = 2;
/// Fan-out pauses this often, so that a crowd of watchers does not delay moves.
const WATCHERS_PER_TURN: usize = 64;
/// Access, and an absent player's run, are read again this often, in case news of them was lost.
const TICKS_PER_CHECK: u32 = 8;

pub enum WatchMessage {
    Feed(FeedNews),
    PrivacyChanged,
}

pub struct Relay {
    node: Arc<Node>,
    gallery: Gallery,
    sighting: Option<Sighting>,
    has_looked: bool,
    has_asked_for_snapshot: bool,
    unanswered_leases: u32,
    ticks_until_check: u32,
}

impl Relay {
    pub fn new(node: Arc<Node>, gallery: Gallery) -> Self {
        Self {
            node,
            gallery,
            sighting: None,
            has_looked: false,
            has_asked_for_snapshot: false,
            unanswered_leases: 0,
            ticks_until_check: TICKS_PER_CHECK,
        }
    }

    fn lease(&self, wants_snapshot: bool) {
        let (player, node, crowd) =
            (self.gallery.player, self.node.id.clone(), self.gallery.crowd());
        self.node.live.publish(&lease_topic(), &Lease { player, wants_snapshot, node, crowd });
    }

    /// A larger crowd is only counted, with the next tick's lease.
    fn name_watchers(&self) {
        if self.gallery.crowd().count as usize <= Crowd::MAX_NAMED {
            self.lease(false);
        }
    }

    /// At most once a tick, however many messages show that the replica is behind.
    fn ask_for_snapshot(&mut self) {
        if !std::mem::replace(&mut self.has_asked_for_snapshot, true) {
            self.lease(true);
        }
    }

    async fn look_for_player(&mut self, feed: &mut Subscription<WatchMessage>) -> Result<()> {
        self.lease(true);
        let patience = tokio::time::Instant::now() + FIRST_ANSWER_PATIENCE;
        while self.sighting.is_none()
            && let Ok(news) = tokio::time::timeout_at(patience, feed.next()).await
        {
            self.hear(news, &mut Members::new()).await?;
        }
        if self.sighting.is_none() {
            self.sighting = Sighting::after(None, &self.node, self.gallery.player).await?;
        }
        self.has_looked = true;
        Ok(())
    }

    async fn introduce_to_all(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        self.gallery.introduce_to_all(members, self.sighting.as_ref()).await
    }

    /// If the database is down, every tick tries again.
    async fn check_watchers(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        self.ticks_until_check = 0;
        self.gallery.check_all(members, self.sighting.as_ref()).await?;
        self.ticks_until_check = TICKS_PER_CHECK;
        Ok(())
    }

    async fn pass_on(
        &mut self,
        at: Position,
        time_ms: u64,
        diff: Diff,
        members: &mut Members<Watcher>,
    ) -> Result<()> {
        let Some(seen) = self.sighting.as_mut().filter(|seen| seen.is_same_epoch(at)) else {
            return Ok(());
        };
        if at.seq <= seen.run.seq() {
            return Ok(());
        }
        if at.seq != seen.run.seq() + 1 || seen.run.apply(&diff, time_ms).is_err() {
            self.ask_for_snapshot();
            return Ok(());
        }
        self.gallery.forget_introductions();
        let (player, run) = (self.gallery.player, &seen.run);
        let moved = Broadcast::of(ServerMessage::Seen(Seen { player, seq: at.seq, time_ms, diff }));
        let progressed = Broadcast::of(progress_of(player, run));
        for (count, member) in (1..).zip(members.values()) {
            match member.guest.sight() {
                Sight::Full => member.send(&moved),
                Sight::ProgressOnly => member.send(&progressed),
                Sight::Nothing => {}
            }
            if count % WATCHERS_PER_TURN == 0 {
                tokio::task::yield_now().await;
            }
        }
        if run.is_over() { self.introduce_to_all(members).await } else { Ok(()) }
    }

    async fn follow_feed(&mut self, news: FeedNews, members: &mut Members<Watcher>) -> Result<()> {
        let seen = self.sighting.as_ref();
        match news {
            FeedNews::Moved { at, time_ms, diff } => {
                return self.pass_on(at, time_ms, Diff::from_ints(&diff)?, members).await;
            }

            FeedNews::Left { at } => {
                if let Some(seen) = self.sighting.as_mut().filter(|seen| seen.position() == at) {
                    seen.shown_at = None;
                    return self.introduce_to_all(members).await;
                }
            }
            FeedNews::Still { at, shown_at } | FeedNews::Snapshot { at, shown_at, .. }
                if seen.is_some_and(|seen| !seen.gives_way_to(at, shown_at)) => {}
            FeedNews::Still { at, .. } | FeedNews::Snapshot { at, .. }
                if seen.is_some_and(|seen| seen.position() == at && seen.shown_at.is_some()) =>
            {
                self.unanswered_leases = 0;
            }
            FeedNews::Still { .. } => self.ask_for_snapshot(),
            FeedNews::Snapshot { at, shown_at, info, state } => {
                let run = Run::restore(self.node.game(&info.game)?, &state)?;
                self.sighting =
                    Some(Sighting { info, epoch: at.epoch, run, shown_at: Some(shown_at) });
                self.unanswered_leases = 0;
                return self.introduce_to_all(members).await;
            }
        }
        Ok(())
    }

    /// With no node to ask, the database has the last word.
    async fn fall_back_on_store(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        let stored = Sighting::after(self.sighting.as_ref(), &self.node, self.gallery.player);
        let Some(stored) = stored.await? else { return Ok(()) };
        self.sighting = Some(stored);
        self.introduce_to_all(members).await
    }
}

fn progress_of(player: PlayerId, run: &Run) -> Event {
    Event::Progress { player, progress: run.board().progress(), moves: run.tally().moves }
}

impl Room for Relay {
    type Key = PlayerId;
    type Guest = Watcher;
    type News = WatchMessage;
    const TICK: Duration = Duration::from_millis(1500);

    fn subscribe(&self, subscription: &mut Subscription<WatchMessage>) {
        subscription.add(feed_topic(self.gallery.player), WatchMessage::Feed);
        subscription.add(privacy_topic(self.gallery.player), |()| WatchMessage::PrivacyChanged);
    }

    async fn admit(
        &mut self,
        newcomer: &mut Member<Watcher>,
        feed: &mut Subscription<WatchMessage>,
    ) -> Result<()> {
        self.gallery.check(&newcomer.guest).await?;
        if !self.has_looked {
            self.look_for_player(feed).await?;
            // The door may have changed during that wait.
            self.gallery.check(&newcomer.guest).await?;
        }
        self.gallery.seat(newcomer, self.sighting.as_ref()).await?;
        self.name_watchers();
        Ok(())
    }

    async fn hear(&mut self, news: WatchMessage, members: &mut Members<Watcher>) -> Result<()> {
        match news {
            WatchMessage::Feed(news) => self.follow_feed(news, members).await,
            WatchMessage::PrivacyChanged => {
                self.check_watchers(members).await?;
                self.name_watchers();
                Ok(())
            }
        }
    }

    async fn tick(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        self.has_asked_for_snapshot = false;
        self.unanswered_leases = self.unanswered_leases.saturating_add(1);
        self.lease(false);
        self.ticks_until_check = self.ticks_until_check.saturating_sub(1);
        let is_check_due = self.ticks_until_check == 0;
        if is_check_due {
            self.check_watchers(members).await?;
        }
        self.gallery.check_rivals(members).await?;
        let now = self.node.clock.now();
        let is_unsettled = self.sighting.as_ref().is_some_and(|seen| seen.is_unsettled(now));
        if self.unanswered_leases > MAX_UNANSWERED_LEASES && (is_unsettled || is_check_due) {
            self.fall_back_on_store(members).await?;
        }
        self.gallery.introduce_where_owed(members, self.sighting.as_ref()).await
    }

    fn dismiss(&mut self, watcher: &Watcher) {
        self.gallery.unseat(watcher);
        self.name_watchers();
    }
}
