//! A room serves all of this node's sockets that follow one thing, such as a heat or a
//! leaderboard. It is a task that lives while it has members, and hears of changes through pub/sub.

use std::{
    collections::HashMap,
    hash::Hash,
    panic::AssertUnwindSafe,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures_util::FutureExt;
use parking_lot::Mutex;
use parlor_shared::protocol::CloseCode;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until},
};

use crate::platform::{
    error::{Error, Result},
    mailbox::{Broadcast, Mailbox, Notice},
    pubsub::{PubSub, Subscription},
    tasks::spawn_detached,
};

pub trait Room: Send + 'static {
    type Key: Clone + Eq + Hash + Send + Sync;
    /// What the room knows about a member.
    type MemberState: Send + Sync;
    type Message: Send;
    const TICK: Duration;

    /// Adds the topics that the room listens to.
    fn subscribe(&self, subscription: &mut Subscription<Self::Message>);

    /// Brings a newcomer up to date. `subscription` is there for a room that must wait for an answer.
    fn on_join(
        &mut self,
        newcomer: &mut Member<Self::MemberState>,
        subscription: &mut Subscription<Self::Message>,
    ) -> impl Future<Output = Result<()>> + Send;

    fn handle_message(
        &mut self,
        message: Self::Message,
        members: &mut Members<Self::MemberState>,
    ) -> impl Future<Output = Result<()>> + Send;

    /// Sends what has changed, and makes up for any message that was lost.
    fn tick(
        &mut self,
        members: &mut Members<Self::MemberState>,
    ) -> impl Future<Output = Result<()>> + Send;

    /// When a room with a slow tick wants to [`flush`](Self::flush) the changes that it has gathered.
    fn flush_at(&self) -> Option<Instant> {
        None
    }

    fn flush(
        &mut self,
        _members: &mut Members<Self::MemberState>,
    ) -> impl Future<Output = Result<()>> + Send {
        async { Ok(()) }
    }

    fn on_leave(&mut self, _state: &Self::MemberState) {}
}

pub type Members<MemberState> = HashMap<u64, Member<MemberState>>;

pub struct Member<MemberState> {
    pub state: MemberState,
    membership: u64,
    mailbox: Arc<Mailbox>,
}

impl<MemberState> Member<MemberState> {
    pub fn send(&self, broadcast: &Arc<Broadcast>) {
        let membership = Some(self.membership);
        let broadcast = broadcast.clone();
        self.mailbox.post(Notice::Broadcast { membership, broadcast });
    }

    /// Sends it with the socket's next write, or at the next call of this or of `flush_deferred`.
    pub fn defer(&self, broadcast: &Arc<Broadcast>) {
        self.mailbox.defer(self.membership, broadcast.clone());
    }

    pub fn flush_deferred(&self) {
        self.mailbox.flush_deferred();
    }
}

enum RoomCommand<MemberState> {
    Join(Member<MemberState>, oneshot::Sender<Result<()>>),
    Leave(u64),
}

/// The limit on each socket's requests bounds the queue.
struct RoomHandle<MemberState> {
    commands: mpsc::UnboundedSender<RoomCommand<MemberState>>,
    members: usize,
}

type RoomHandles<R> = Arc<Mutex<HashMap<<R as Room>::Key, RoomHandle<<R as Room>::MemberState>>>>;

pub struct Rooms<R: Room> {
    handles: RoomHandles<R>,
    pubsub: Arc<PubSub>,
}

/// A place in a room, given up when dropped.
pub struct Membership {
    id: u64,
    leave: Option<Box<dyn FnOnce() + Send + Sync>>,
}

static MEMBERSHIPS: AtomicU64 = AtomicU64::new(0);

impl<R: Room> Rooms<R> {
    pub fn new(pubsub: Arc<PubSub>) -> Self {
        Self { handles: Arc::default(), pubsub }
    }

    /// Joins the room with this key, which `build` makes if this node has none.
    pub async fn join(
        &self,
        key: R::Key,
        state: R::MemberState,
        mailbox: &Arc<Mailbox>,
        build: impl FnOnce() -> R,
    ) -> Result<Membership> {
        let (answer, admitted) = oneshot::channel();
        let membership = self.enter(key, state, mailbox, build, answer);
        admitted.await.map_err(|_| Error::Internal("a room has stopped".into()))??;
        Ok(membership)
    }

    /// For a room that turns nobody away.
    pub fn join_without_waiting(
        &self,
        key: R::Key,
        state: R::MemberState,
        mailbox: &Arc<Mailbox>,
        build: impl FnOnce() -> R,
    ) -> Membership {
        self.enter(key, state, mailbox, build, oneshot::channel().0)
    }

    fn enter(
        &self,
        key: R::Key,
        state: R::MemberState,
        mailbox: &Arc<Mailbox>,
        build: impl FnOnce() -> R,
        answer: oneshot::Sender<Result<()>>,
    ) -> Membership {
        let id = MEMBERSHIPS.fetch_add(1, Ordering::Relaxed);
        {
            let mut handles = self.handles.lock();
            let handle = handles.entry(key.clone()).or_insert_with(|| {
                let (commands, received) = mpsc::unbounded_channel();
                spawn_detached(supervise(build(), received, self.pubsub.clone()));
                RoomHandle { commands, members: 0 }
            });
            handle.members += 1;
            let member = Member { state, membership: id, mailbox: mailbox.clone() };
            handle.commands.send(RoomCommand::Join(member, answer)).ok();
        }
        let handles = self.handles.clone();
        Membership { id, leave: Some(Box::new(move || leave::<R>(&handles, &key, id))) }
    }
}

fn leave<R: Room>(handles: &RoomHandles<R>, key: &R::Key, id: u64) {
    let mut handles = handles.lock();
    let Some(handle) = handles.get_mut(key) else { return };
    handle.commands.send(RoomCommand::Leave(id)).ok();
    handle.members -= 1;
    if handle.members == 0 {
        handles.remove(key);
    }
}

async fn supervise<R: Room>(
    room: R,
    commands: mpsc::UnboundedReceiver<RoomCommand<R::MemberState>>,
    pubsub: Arc<PubSub>,
) {
    let mut members = Members::new();
    let served =
        AssertUnwindSafe(serve(room, commands, &pubsub, &mut members)).catch_unwind().await;
    if served.is_err() {
        // Their sockets come back to a new room, where this one would stay dead while any remained.
        for member in members.values() {
            member.mailbox.disconnect(CloseCode::TryAgain, "the server failed; reconnect");
        }
    }
}

async fn serve<R: Room>(
    mut room: R,
    mut commands: mpsc::UnboundedReceiver<RoomCommand<R::MemberState>>,
    pubsub: &PubSub,
    members: &mut Members<R::MemberState>,
) {
    let mut subscription = pubsub.empty_subscription();
    room.subscribe(&mut subscription);
    subscription.until_confirmed().await;
    let mut ticks = tokio::time::interval_at(Instant::now() + R::TICK, R::TICK);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let flush_at = room.flush_at();
        let handled = tokio::select! {
            command = commands.recv() => match command {
                Some(RoomCommand::Join(mut member, answer)) => {
                    let admitted = room.on_join(&mut member, &mut subscription).await;
                    if admitted.is_ok() {
                        members.insert(member.membership, member);
                    }
                    answer.send(admitted).ok();
                    Ok(())
                }
                Some(RoomCommand::Leave(id)) => {
                    if let Some(member) = members.remove(&id) {
                        room.on_leave(&member.state);
                    }
                    Ok(())
                }
                None => return,
            },
            message = subscription.next() => room.handle_message(message, members).await,
            _ = ticks.tick() => room.tick(members).await,
            () = sleep_until(flush_at.unwrap_or_else(Instant::now)), if flush_at.is_some() => {
                room.flush(members).await
            }
        };
        if let Err(error) = handled {
            tracing::debug!(%error, "a room will catch up later");
        }
    }
}

impl Membership {
    pub fn id(&self) -> u64 {
        self.id
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        if let Some(leave) = self.leave.take() {
            leave();
        }
    }
}
