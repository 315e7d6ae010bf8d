//! The players who have a socket on this node: what they are playing, and a way to reach them.

mod headcount;
mod messages;
mod sign_outs;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use parlor_shared::{
    day::Timestamp,
    protocol::{Activity, Event, Me, PlayerId, RunInfo},
};
use tokio::{sync::Notify, time::sleep};

pub use self::messages::{
    Asker, PresenceQuery, PresenceReport, Status, presence_query_topic, presence_report_topic,
};
use crate::{
    features::players::{Account, DeviceId, account_topic, sign_out_topic},
    platform::{
        expiry,
        mailbox::{Broadcast, Mailbox, Notice},
        node::Node,
        population::Population,
        pubsub::Subscription,
        tasks::Tasks,
    },
};

/// How long a query, and the report on it, hold. Friends repeat it well within this time.
pub const QUERY_LIFETIME_MS: i64 = 12_000;

/// Changes gather for this long, so that each asker gets one report of them all.
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

pub struct Presence {
    node: Arc<Node>,
    here: Mutex<Here>,
    has_changes: Notify,
    headcounts: Mutex<headcount::Headcounts>,
}

#[derive(Default)]
struct Here {
    tabs: HashMap<PlayerId, Vec<Tab>>,
    /// Who wants to hear of each player, and until when.
    askers: HashMap<PlayerId, Vec<(Asker, Timestamp)>>,
    /// Those who are asked about, and have changed since the last report.
    changed: HashSet<PlayerId>,
}

struct Tab {
    mailbox: Arc<Mailbox>,
    device: Option<DeviceId>,
    population: Population,
    playing: Option<Box<Activity>>,
}

/// A socket's presence, which ends when this is dropped.
pub struct OnlineGuard {
    presence: Arc<Presence>,
    player: PlayerId,
    mailbox: Arc<Mailbox>,
}

/// Friends see the run for as long as this is kept.
pub struct PlayingGuard(Weak<OnlineGuard>);

impl Here {
    fn status(&self, player: PlayerId) -> Status {
        let Some(tabs) = self.tabs.get(&player) else { return Status::Away };
        let playing = tabs.iter().rev().find_map(|tab| tab.playing.as_deref());
        playing.cloned().map_or(Status::Online, Status::Playing)
    }
}

impl Presence {
    pub async fn start(node: Arc<Node>, tasks: &Tasks) -> Arc<Self> {
        let queries = node.pubsub.subscribe(presence_query_topic()).await;
        let sign_outs = node.pubsub.subscribe(sign_out_topic()).await;
        let accounts = node.pubsub.subscribe(account_topic()).await;
        let headcounts = node.pubsub.subscribe(headcount::headcount_topic()).await;
        let presence = Arc::new(Self {
            node,
            here: Mutex::default(),
            has_changes: Notify::new(),
            headcounts: Mutex::default(),
        });
        tasks.spawn(presence.clone().tell_headcount_forever());
        tasks.spawn(presence.clone().hear_headcounts_forever(headcounts));
        tasks.spawn(presence.clone().report_changes_forever());
        tasks.spawn(presence.clone().answer_queries_forever(queries));
        tasks.spawn(presence.clone().close_signed_out_forever(sign_outs));
        tasks.spawn(presence.clone().pass_on_accounts_forever(accounts));
        tasks.spawn(presence.clone().recheck_devices_forever());
        presence
    }

    pub fn mark_online(
        self: &Arc<Self>,
        account: &Account,
        mailbox: &Arc<Mailbox>,
    ) -> Arc<OnlineGuard> {
        let tab = Tab {
            mailbox: mailbox.clone(),
            device: account.device,
            population: account.population,
            playing: None,
        };
        self.change(account.id, |tabs| {
            // Most players have one tab, and a list would start with room for four.
            tabs.reserve_exact(1);
            tabs.push(tab);
        });
        Arc::new(OnlineGuard {
            presence: self.clone(),
            player: account.id,
            mailbox: mailbox.clone(),
        })
    }

    pub fn has(&self, player: PlayerId) -> bool {
        self.here.lock().tabs.contains_key(&player)
    }

    /// Sends an event to the player's sockets on this node.
    pub fn notify(&self, player: PlayerId, event: Event) {
        let broadcast = Broadcast::of(event);
        for tab in self.here.lock().tabs.get(&player).into_iter().flatten() {
            tab.mailbox.post(Notice::Broadcast { membership: None, broadcast: broadcast.clone() });
        }
    }

    /// Sends an event to every socket on this node.
    pub fn notify_all(&self, event: Event) {
        let broadcast = Broadcast::of(event);
        for tab in self.here.lock().tabs.values().flatten() {
            tab.mailbox.post(Notice::Broadcast { membership: None, broadcast: broadcast.clone() });
        }
    }

    fn change(&self, player: PlayerId, change: impl FnOnce(&mut Vec<Tab>)) {
        let mut here = self.here.lock();
        let tabs = here.tabs.entry(player).or_default();
        change(tabs);
        if tabs.is_empty() {
            here.tabs.remove(&player);
        }
        if here.askers.contains_key(&player) {
            here.changed.insert(player);
            self.has_changes.notify_one();
        }
    }

    async fn report_changes_forever(self: Arc<Self>) {
        loop {
            self.has_changes.notified().await;
            self.report_changes();
            sleep(REPORT_INTERVAL).await;
        }
    }

    /// It holds the lock until all is published, so that no later answer is overtaken.
    fn report_changes(&self) {
        let mut here = self.here.lock();
        let now = self.node.clock.now();
        let mut reports = HashMap::<_, Vec<_>>::new();
        for player in std::mem::take(&mut here.changed) {
            for &(asker, until) in here.askers.get(&player).into_iter().flatten() {
                if until > now {
                    reports.entry(asker).or_default().push((player, here.status(player)));
                }
            }
        }
        reports.into_iter().for_each(|(asker, players)| self.answer(asker, players));
    }

    fn answer(&self, asker: Asker, players: Vec<(PlayerId, Status)>) {
        let report = PresenceReport { node: self.node.id.clone(), players };
        self.node.pubsub.publish(&presence_report_topic(asker), &report);
    }

    fn answer_query(&self, PresenceQuery { asker, players }: PresenceQuery) {
        let mut here = self.here.lock();
        let now = self.node.clock.now();
        expiry::make_room(&mut here.askers, players.len(), |askers| {
            askers.iter().any(|&(_, until)| until > now)
        });
        let mut present = Vec::new();
        for player in players {
            let askers = here.askers.entry(player).or_default();
            askers.retain(|&(other, until)| other != asker && until > now);
            askers.push((asker, now + QUERY_LIFETIME_MS));
            if here.tabs.contains_key(&player) {
                present.push((player, here.status(player)));
            }
        }
        if !present.is_empty() {
            self.answer(asker, present);
        }
    }

    async fn pass_on_accounts_forever(self: Arc<Self>, mut accounts: Subscription<Me>) {
        loop {
            let me = accounts.next().await;
            self.notify(me.id, Event::Me { me });
        }
    }

    async fn answer_queries_forever(self: Arc<Self>, mut queries: Subscription<PresenceQuery>) {
        loop {
            self.answer_query(queries.next().await);
        }
    }
}

impl OnlineGuard {
    pub fn mark_playing(self: &Arc<Self>, run: &RunInfo) -> PlayingGuard {
        let activity = Activity { game: run.game.clone(), mode: run.mode.clone(), kind: run.kind };
        self.set_playing(Some(Box::new(activity)));
        PlayingGuard(Arc::downgrade(self))
    }

    fn is_of(&self, tab: &Tab) -> bool {
        Arc::ptr_eq(&tab.mailbox, &self.mailbox)
    }

    fn set_playing(&self, playing: Option<Box<Activity>>) {
        self.presence.change(self.player, |tabs| {
            if let Some(tab) = tabs.iter_mut().find(|tab| self.is_of(tab)) {
                tab.playing = playing;
            }
        });
    }
}

impl Drop for OnlineGuard {
    fn drop(&mut self) {
        self.presence.change(self.player, |tabs| tabs.retain(|tab| !self.is_of(tab)));
    }
}

impl Drop for PlayingGuard {
    fn drop(&mut self) {
        if let Some(online) = self.0.upgrade() {
            online.set_playing(None);
        }
    }
}
