//! Serves all of this node's watchers of one player, under a lease with the player's node.

use std::{sync::Arc, time::Duration};

use parlor_shared::{
    flat::Flat,
    protocol::{Event, PlayerId, RunId, Seen, ServerMessage, View, Watched},
    run::{Diff, Run},
};

use super::sighting::Sighting;
use crate::{
    access::{Access, Sight, Subject},
    error::Result,
    live::{FeedNews, Lease, Position, Subscription, Topic},
    mailbox::Broadcast,
    node::Node,
    rooms::{Member, Members, Room},
    store::Account,
};

/// How long the first watcher waits for a node to say that it has the player.
const FIRST_ANSWER_PATIENCE: Duration = Duration::from_millis(250);
/// After this many unanswered leases the player's node is taken to be gone.
const MAX_UNANSWERED_LEASES: u32 = 2;
/// Fan-out pauses this often, so that a crowd of watchers does not delay moves.
const WATCHERS_PER_TURN: usize = 64;

pub struct Watcher {
    viewer: Account,
    gives_up_rank: bool,
    /// What they have been shown, of which run. `None` means that they are owed a `watching`.
    shown: Option<(RunId, Sight)>,
}

impl Watcher {
    pub fn new(viewer: Account, gives_up_rank: bool) -> Self {
        Self { viewer, gives_up_rank, shown: None }
    }
}

pub struct Relay {
    node: Arc<Node>,
    access: Arc<Access>,
    player: Account,
    sighting: Option<Sighting>,
    has_looked: bool,
    has_asked_for_snapshot: bool,
    unanswered_leases: u32,
    /// The `watching` for each sight, while the replica has not changed.
    introductions: [Option<Arc<Broadcast>>; 2],
}

impl Relay {
    pub fn new(node: Arc<Node>, access: Arc<Access>, player: Account) -> Self {
        Self {
            node,
            access,
            player,
            sighting: None,
            has_looked: false,
            has_asked_for_snapshot: false,
            unanswered_leases: 0,
            introductions: Default::default(),
        }
    }

    fn lease(&self, wants_snapshot: bool) {
        self.node.live.publish(&Topic::leases(), &Lease { player: self.player.id, wants_snapshot });
    }

    /// At most once a tick, however many messages show that the replica is behind.
    fn ask_for_snapshot(&mut self) {
        if !std::mem::replace(&mut self.has_asked_for_snapshot, true) {
            self.lease(true);
        }
    }

    async fn look_for_player(&mut self, feed: &mut Subscription<FeedNews>) -> Result<()> {
        self.lease(true);
        let patience = tokio::time::Instant::now() + FIRST_ANSWER_PATIENCE;
        while self.sighting.is_none()
            && let Ok(news) = tokio::time::timeout_at(patience, feed.next()).await
        {
            self.hear(news, &mut Members::new()).await?;
        }
        if self.sighting.is_none()
            && let Some(stored) =
                self.node.store.latest_run(self.player.id, self.node.clock.now()).await?
        {
            self.sighting = Some(Sighting::stored(&self.node, stored).await?);
        }
        self.has_looked = true;
        Ok(())
    }

    async fn introduce(&mut self, member: &mut Member<Watcher>) -> Result<()> {
        let watcher = &mut member.guest;
        // Until access is decided, the watcher gets nothing of this run.
        let sight = match (&self.sighting, watcher.shown.take()) {
            (None, _) => Sight::ProgressOnly,
            (Some(seen), Some((run, Sight::Board))) if run == seen.info.id => Sight::Board,
            (Some(seen), _) => self.access.sight(&watcher.viewer, Subject::Run(&seen.info)).await?,
        };
        watcher.shown = self.sighting.as_ref().map(|seen| (seen.info.id, sight));
        let (player, seen) = (&self.player, self.sighting.as_ref());
        member.send(self.introductions[sight as usize].get_or_insert_with(|| {
            Broadcast::of(Event::Watching(Watched {
                code: player.watch_code.clone(),
                player: player.player(),
                run: seen.map(|seen| seen.info.clone()),
                is_live: seen.is_some_and(|seen| seen.shown_at.is_some()),
                view: seen.map_or(View::Nothing, |seen| seen.view(sight)),
                outcome: seen.and_then(|seen| seen.run.outcome()),
            }))
        }));
        Ok(())
    }

    async fn introduce_to_all(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        self.introductions = Default::default();
        let mut introduced = Ok(());
        for member in members.values_mut() {
            match introduced {
                Ok(()) => introduced = self.introduce(member).await,
                // The database is down, and the next tick tries again.
                Err(_) => member.guest.shown = None,
            }
        }
        introduced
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
        self.introductions = Default::default();
        let (player, run) = (self.player.id, &seen.run);
        let moved = Broadcast::of(ServerMessage::Seen(Seen { player, seq: at.seq, time_ms, diff }));
        let progressed = Broadcast::of(progress_of(player, run));
        for (count, member) in (1..).zip(members.values()) {
            match member.guest.shown {
                Some((_, Sight::Board)) => member.send(&moved),
                Some((_, Sight::ProgressOnly)) => member.send(&progressed),
                None => {}
            }
            if count % WATCHERS_PER_TURN == 0 {
                tokio::task::yield_now().await;
            }
        }
        if run.is_over() { self.introduce_to_all(members).await } else { Ok(()) }
    }

    /// With no node to ask, the database has the last word on the run.
    async fn fall_back_on_store(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        let Some(seen) = &self.sighting else { return Ok(()) };
        let is_unsettled = seen.shown_at.is_some() || seen.is_overdue(self.node.clock.now());
        if is_unsettled && let Some(stored) = self.node.store.run(seen.info.id).await? {
            self.sighting = Some(Sighting::stored(&self.node, stored).await?);
            self.introduce_to_all(members).await?;
        }
        Ok(())
    }
}

fn progress_of(player: PlayerId, run: &Run) -> Event {
    Event::Progress { player, progress: run.board().progress(), moves: run.tally().moves }
}

impl Room for Relay {
    type Key = PlayerId;
    type Guest = Watcher;
    type News = FeedNews;
    const TICK: Duration = Duration::from_millis(1500);

    fn topic(&self) -> Topic<FeedNews> {
        Topic::feed(self.player.id)
    }

    async fn admit(
        &mut self,
        newcomer: &mut Member<Watcher>,
        feed: &mut Subscription<FeedNews>,
    ) -> Result<()> {
        if !self.has_looked {
            self.look_for_player(feed).await?;
        }
        if let Some(seen) = self.sighting.as_ref().filter(|_| newcomer.guest.gives_up_rank) {
            self.access.give_up_rank(&newcomer.guest.viewer, &seen.info).await?;
        }
        self.introduce(newcomer).await
    }

    async fn hear(&mut self, news: FeedNews, members: &mut Members<Watcher>) -> Result<()> {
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

    async fn tick(&mut self, members: &mut Members<Watcher>) -> Result<()> {
        self.has_asked_for_snapshot = false;
        self.unanswered_leases = self.unanswered_leases.saturating_add(1);
        self.lease(false);
        if self.unanswered_leases > MAX_UNANSWERED_LEASES {
            self.fall_back_on_store(members).await?;
        }
        if self.sighting.is_some() {
            for member in members.values_mut().filter(|member| member.guest.shown.is_none()) {
                self.introduce(member).await?;
            }
        }
        Ok(())
    }
}
