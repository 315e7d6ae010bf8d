//! Serves all of this node's watchers of one player, under a lease with the player's node.

use std::{sync::Arc, time::Duration};

use parlor_shared::{
    flat::Flat,
    protocol::{Event, PlayerId, Seen, ServerMessage},
    run::{Diff, Run},
};

use super::{
    messages::{FeedMessage, Lease, Position, WatcherList, feed_topic, lease_topic},
    watched_run::WatchedRun,
    watchers::{Watcher, Watchers},
};
use crate::{
    features::{access::Visibility, friends::privacy_topic},
    platform::{
        error::Result,
        mailbox::Broadcast,
        node::Node,
        pubsub::Subscription,
        rooms::{Member, Members, Room},
    },
};

/// How long the first watcher waits for a node to say that it has the player.
const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_millis(250);
/// After this many unanswered leases the player's node is taken to be gone.
const MAX_UNANSWERED_LEASES: u32 = 2;
/// Fan-out pauses this often, so that a crowd of watchers does not delay moves.
const WATCHERS_PER_YIELD: usize = 64;
/// Access, and an absent player's run, are read again this often, in case a message was lost.
const TICKS_PER_CHECK: u32 = 8;

pub enum WatchMessage {
    Feed(FeedMessage),
    PrivacyChanged,
}

pub struct WatchRoom {
    node: Arc<Node>,
    watchers: Watchers,
    watched: Option<WatchedRun>,
    has_looked: bool,
    has_asked_for_snapshot: bool,
    unanswered_leases: u32,
    ticks_until_check: u32,
}

impl WatchRoom {
    pub fn new(node: Arc<Node>, watchers: Watchers) -> Self {
        Self {
            node,
            watchers,
            watched: None,
            has_looked: false,
            has_asked_for_snapshot: false,
            unanswered_leases: 0,
            ticks_until_check: TICKS_PER_CHECK,
        }
    }

    fn lease(&self, wants_snapshot: bool) {
        let player = self.watchers.player;
        let node = self.node.id.clone();
        let list = self.watchers.list();
        self.node.pubsub.publish(&lease_topic(), &Lease { player, wants_snapshot, node, list });
    }

    /// A larger crowd is only counted, with the next tick's lease.
    fn name_watchers(&self) {
        if self.watchers.list().count as usize <= WatcherList::MAX_NAMED {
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
        let deadline = tokio::time::Instant::now() + FIRST_ANSWER_TIMEOUT;
        while self.watched.is_none()
            && let Ok(message) = tokio::time::timeout_at(deadline, feed.next()).await
        {
            self.handle_message(message, &mut Members::new()).await?;
        }
        if self.watched.is_none() {
            self.watched = WatchedRun::after(None, &self.node, self.watchers.player).await?;
        }
        self.has_looked = true;
        Ok(())
    }

    async fn send_views(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        self.watchers.send_views(members, self.watched.as_ref()).await
    }

    /// If the database is down, every tick tries again.
    async fn check_watchers(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        self.ticks_until_check = 0;
        self.watchers.check_all(members, self.watched.as_ref()).await?;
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
        let Some(seen) = self.watched.as_mut().filter(|seen| seen.is_same_epoch(at)) else {
            return Ok(());
        };
        if at.seq <= seen.run.seq() {
            return Ok(());
        }
        if at.seq != seen.run.seq() + 1 || seen.run.apply(&diff, time_ms).is_err() {
            self.ask_for_snapshot();
            return Ok(());
        }
        self.watchers.forget_views();
        let player = self.watchers.player;
        let run = &seen.run;
        let moved = Broadcast::of(ServerMessage::Seen(Seen { player, seq: at.seq, time_ms, diff }));
        let progressed = Broadcast::of(progress_of(player, run));
        for (count, member) in (1..).zip(members.values()) {
            match member.state.visibility() {
                Visibility::Full => member.send(&moved),
                Visibility::ProgressOnly => member.send(&progressed),
                Visibility::Nothing => {}
            }
            if count % WATCHERS_PER_YIELD == 0 {
                tokio::task::yield_now().await;
            }
        }
        if run.is_over() { self.send_views(members).await } else { Ok(()) }
    }

    async fn follow_feed(
        &mut self,
        message: FeedMessage,
        members: &mut Members<Watcher>,
    ) -> Result<()> {
        let seen = self.watched.as_ref();
        match message {
            FeedMessage::Moved { at, time_ms, diff } => {
                return self.pass_on(at, time_ms, Diff::from_ints(&diff)?, members).await;
            }

            FeedMessage::Left { at } => {
                if let Some(seen) = self.watched.as_mut().filter(|seen| seen.position() == at) {
                    seen.shown_at = None;
                    return self.send_views(members).await;
                }
            }
            FeedMessage::Still { at, shown_at } | FeedMessage::Snapshot { at, shown_at, .. }
                if seen.is_some_and(|seen| !seen.gives_way_to(at, shown_at)) => {}
            FeedMessage::Still { at, .. } | FeedMessage::Snapshot { at, .. }
                if seen.is_some_and(|seen| seen.position() == at && seen.shown_at.is_some()) =>
            {
                self.unanswered_leases = 0;
            }
            FeedMessage::Still { .. } => self.ask_for_snapshot(),
            FeedMessage::Snapshot { at, shown_at, info, state } => {
                let run = Run::restore(self.node.game(&info.game)?, &state)?;
                self.watched =
                    Some(WatchedRun { info, epoch: at.epoch, run, shown_at: Some(shown_at) });
                self.unanswered_leases = 0;
                return self.send_views(members).await;
            }
        }
        Ok(())
    }

    /// With no node to ask, the database has the last word.
    async fn fall_back_on_store(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        let stored = WatchedRun::after(self.watched.as_ref(), &self.node, self.watchers.player);
        let Some(stored) = stored.await? else { return Ok(()) };
        self.watched = Some(stored);
        self.send_views(members).await
    }
}

fn progress_of(player: PlayerId, run: &Run) -> Event {
    Event::Progress { player, progress: run.board().progress(), moves: run.tally().moves }
}

impl Room for WatchRoom {
    type Key = PlayerId;
    type MemberState = Watcher;
    type Message = WatchMessage;
    const TICK: Duration = Duration::from_millis(1500);

    fn subscribe(&self, subscription: &mut Subscription<WatchMessage>) {
        subscription.add(feed_topic(self.watchers.player), WatchMessage::Feed);
        subscription.add(privacy_topic(self.watchers.player), |()| WatchMessage::PrivacyChanged);
    }

    async fn on_join(
        &mut self,
        newcomer: &mut Member<Watcher>,
        feed: &mut Subscription<WatchMessage>,
    ) -> Result<()> {
        self.watchers.check(&newcomer.state).await?;
        if !self.has_looked {
            self.look_for_player(feed).await?;
            // The player's privacy may have changed during that wait.
            self.watchers.check(&newcomer.state).await?;
        }
        self.watchers.add(newcomer, self.watched.as_ref()).await?;
        self.name_watchers();
        Ok(())
    }

    async fn handle_message(
        &mut self,
        message: WatchMessage,
        members: &mut Members<Watcher>,
    ) -> Result<()> {
        match message {
            WatchMessage::Feed(message) => self.follow_feed(message, members).await,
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
        self.watchers.check_rivals(members).await?;
        let now = self.node.clock.now();
        let is_unsettled = self.watched.as_ref().is_some_and(|seen| seen.is_unsettled(now));
        if self.unanswered_leases > MAX_UNANSWERED_LEASES && (is_unsettled || is_check_due) {
            self.fall_back_on_store(members).await?;
        }
        self.watchers.send_owed_views(members, self.watched.as_ref()).await
    }

    fn on_leave(&mut self, watcher: &Watcher) {
        self.watchers.remove(watcher);
        self.name_watchers();
    }
}
