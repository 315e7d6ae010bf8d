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
use tokio::sync::{mpsc, oneshot};

use crate::platform::{
    error::{Error, Result},
    mailbox::{Broadcast, Mailbox, Notice},
    pubsub::{Live, Subscription},
};

pub trait Room: Send + 'static {
    type Key: Clone + Eq + Hash + Send + Sync;
    /// What the room knows about a member.
    type Guest: Send + Sync;
    type News: Send;
    const TICK: Duration;

    /// Adds the topics that the room listens to.
    fn subscribe(&self, subscription: &mut Subscription<Self::News>);

    /// Brings a newcomer up to date. `news` is there for a room that must wait for an answer.
    fn admit(
        &mut self,
        newcomer: &mut Member<Self::Guest>,
        news: &mut Subscription<Self::News>,
    ) -> impl Future<Output = Result<()>> + Send;

    fn hear(
        &mut self,
        news: Self::News,
        members: &mut Members<Self::Guest>,
    ) -> impl Future<Output = Result<()>> + Send;

    /// Sends what has changed, and heals whatever a lost message left behind.
    fn tick(
        &mut self,
        members: &mut Members<Self::Guest>,
    ) -> impl Future<Output = Result<()>> + Send;

    fn dismiss(&mut self, _guest: &Self::Guest) {}
}

pub type Members<Guest> = HashMap<u64, Member<Guest>>;

pub struct Member<Guest> {
    pub guest: Guest,
    membership: u64,
    mailbox: Arc<Mailbox>,
}

impl<Guest> Member<Guest> {
    pub fn send(&self, broadcast: &Arc<Broadcast>) {
        let (membership, broadcast) = (Some(self.membership), broadcast.clone());
        self.mailbox.post(Notice::Broadcast { membership, broadcast });
    }
}

enum Knock<Guest> {
    Join(Member<Guest>, oneshot::Sender<Result<()>>),
    Leave(u64),
}

/// Each socket waits for its join to be answered, which bounds the queue.
struct Entrance<Guest> {
    knocks: mpsc::UnboundedSender<Knock<Guest>>,
    members: usize,
}

type Entrances<R> = Arc<Mutex<HashMap<<R as Room>::Key, Entrance<<R as Room>::Guest>>>>;

pub struct Rooms<R: Room> {
    entrances: Entrances<R>,
    live: Arc<Live>,
}

/// A place in a room, given up when dropped.
pub struct Membership {
    id: u64,
    leave: Option<Box<dyn FnOnce() + Send + Sync>>,
}

static MEMBERSHIPS: AtomicU64 = AtomicU64::new(0);

impl<R: Room> Rooms<R> {
    pub fn new(live: Arc<Live>) -> Self {
        Self { entrances: Arc::default(), live }
    }

    /// Joins the room with this key, which `build` makes if this node has none.
    pub async fn join(
        &self,
        key: R::Key,
        guest: R::Guest,
        mailbox: &Arc<Mailbox>,
        build: impl FnOnce() -> R,
    ) -> Result<Membership> {
        let id = MEMBERSHIPS.fetch_add(1, Ordering::Relaxed);
        let (answer, admitted) = oneshot::channel();
        {
            let mut entrances = self.entrances.lock();
            let entrance = entrances.entry(key.clone()).or_insert_with(|| {
                let (knocks, knocked) = mpsc::unbounded_channel();
                tokio::spawn(host(build(), knocked, self.live.clone()));
                Entrance { knocks, members: 0 }
            });
            entrance.members += 1;
            let member = Member { guest, membership: id, mailbox: mailbox.clone() };
            entrance.knocks.send(Knock::Join(member, answer)).ok();
        }
        let entrances = self.entrances.clone();
        let membership =
            Membership { id, leave: Some(Box::new(move || leave::<R>(&entrances, &key, id))) };
        admitted.await.map_err(|_| Error::Internal("a room has stopped".into()))??;
        Ok(membership)
    }
}

fn leave<R: Room>(entrances: &Entrances<R>, key: &R::Key, id: u64) {
    let mut entrances = entrances.lock();
    let Some(entrance) = entrances.get_mut(key) else { return };
    entrance.knocks.send(Knock::Leave(id)).ok();
    entrance.members -= 1;
    if entrance.members == 0 {
        entrances.remove(key);
    }
}

async fn host<R: Room>(room: R, knocks: mpsc::UnboundedReceiver<Knock<R::Guest>>, live: Arc<Live>) {
    let mut members = Members::new();
    let served = AssertUnwindSafe(serve(room, knocks, &live, &mut members)).catch_unwind().await;
    if served.is_err() {
        // Their sockets come back to a new room, where this one would stay dead while any remained.
        for member in members.values() {
            member.mailbox.hang_up(CloseCode::TryAgain, "the server failed; reconnect");
        }
    }
}

async fn serve<R: Room>(
    mut room: R,
    mut knocks: mpsc::UnboundedReceiver<Knock<R::Guest>>,
    live: &Live,
    members: &mut Members<R::Guest>,
) {
    let mut subscription = live.empty_subscription();
    room.subscribe(&mut subscription);
    subscription.until_confirmed().await;
    let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + R::TICK, R::TICK);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let handled = tokio::select! {
            knock = knocks.recv() => match knock {
                Some(Knock::Join(mut member, answer)) => {
                    let admitted = room.admit(&mut member, &mut subscription).await;
                    if admitted.is_ok() {
                        members.insert(member.membership, member);
                    }
                    answer.send(admitted).ok();
                    Ok(())
                }
                Some(Knock::Leave(id)) => {
                    if let Some(member) = members.remove(&id) {
                        room.dismiss(&member.guest);
                    }
                    Ok(())
                }
                None => return,
            },
            news = subscription.next() => room.hear(news, members).await,
            _ = ticks.tick() => room.tick(members).await,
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
