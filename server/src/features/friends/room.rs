//! One player's friend list, live. It asks for their presence, and every node reports its own.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parlor_shared::{
    day::Timestamp,
    protocol::{Event, FriendList, PlayerId},
};
use tokio::time::Instant;

use super::{lists::FriendLists, messages::friend_list_topic};
use crate::{
    features::presence::{
        Asker, PresenceQuery, PresenceReport, QUERY_LIFETIME_MS, Status, presence_query_topic,
        presence_report_topic,
    },
    platform::{
        error::Result,
        mailbox::Broadcast,
        node::Node,
        pubsub::Subscription,
        rooms::{Member, Members, Room},
    },
};

/// Every so many ticks the list is read again, in case the message about a change was lost.
const TICKS_PER_RESYNC: u32 = 6;
/// From one sending of the list to the next. A longer list waits longer, which bounds the bytes.
const SHORTEST_GAP: Duration = Duration::from_millis(100);
const GAP_PER_FRIEND: Duration = Duration::from_millis(10);

pub enum FriendListMessage {
    Changed,
    Presence(PresenceReport),
}

struct Answer {
    node: String,
    status: Status,
    holds_until: Timestamp,
}

/// What has been gathered since the last flush. Each takes in the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pending {
    Nothing,
    Sending,
    Reading,
}

pub struct FriendListRoom {
    node: Arc<Node>,
    lists: Arc<FriendLists>,
    player: PlayerId,
    /// As SQL has it, without presence.
    friend_list: FriendList,
    /// The last word on each friend from each node that has them.
    answers: HashMap<PlayerId, Vec<Answer>>,
    sent: Option<FriendList>,
    pending: Pending,
    next_flush: Instant,
    ticks: u32,
}

impl FriendListRoom {
    pub fn new(node: Arc<Node>, lists: Arc<FriendLists>, player: PlayerId) -> Self {
        Self {
            node,
            lists,
            player,
            friend_list: FriendList::default(),
            answers: HashMap::new(),
            sent: None,
            pending: Pending::Nothing,
            next_flush: Instant::now(),
            ticks: 0,
        }
    }

    async fn read(&mut self) -> Result<()> {
        self.friend_list = self.lists.read(self.player).await?;
        self.ask_for_presence();
        Ok(())
    }

    fn ask_for_presence(&self) {
        let players: Vec<_> =
            self.friend_list.friends.iter().map(|friend| friend.player.id).collect();
        if !players.is_empty() {
            let query = PresenceQuery { asker: Asker::FriendList(self.player), players };
            self.node.pubsub.publish(&presence_query_topic(), &query);
        }
    }

    fn with_presence(&self) -> FriendList {
        let mut friend_list = self.friend_list.clone();
        for friend in &mut friend_list.friends {
            for Answer { status, .. } in self.answers.get(&friend.player.id).into_iter().flatten() {
                friend.is_online = true;
                if let (Status::Playing(activity), true) = (status, friend.can_watch) {
                    friend.playing = Some(activity.clone());
                }
            }
        }
        friend_list
    }

    fn send_if_changed(&mut self, members: &Members<()>) {
        let friend_list = self.with_presence();
        if self.sent.as_ref() != Some(&friend_list) {
            let broadcast = Broadcast::of(Event::Friends(friend_list.clone()));
            members.values().for_each(|member| member.send(&broadcast));
            self.sent = Some(friend_list);
        }
    }
}

impl Room for FriendListRoom {
    type Key = PlayerId;
    type MemberState = ();
    type Message = FriendListMessage;
    const TICK: Duration = Duration::from_secs(5);

    fn subscribe(&self, subscription: &mut Subscription<FriendListMessage>) {
        subscription.add(friend_list_topic(self.player), |()| FriendListMessage::Changed);
        subscription.add(
            presence_report_topic(Asker::FriendList(self.player)),
            FriendListMessage::Presence,
        );
    }

    async fn on_join(
        &mut self,
        newcomer: &mut Member<()>,
        _: &mut Subscription<FriendListMessage>,
    ) -> Result<()> {
        self.read().await?;
        let friend_list = self.with_presence();
        newcomer.send(&Broadcast::of(Event::Friends(friend_list.clone())));
        if *self.sent.get_or_insert_with(|| friend_list.clone()) != friend_list {
            self.pending = self.pending.max(Pending::Sending);
        }
        Ok(())
    }

    async fn handle_message(
        &mut self,
        message: FriendListMessage,
        _: &mut Members<()>,
    ) -> Result<()> {
        match message {
            FriendListMessage::Changed => self.pending = Pending::Reading,
            FriendListMessage::Presence(PresenceReport { node, players }) => {
                let holds_until = self.node.clock.now() + QUERY_LIFETIME_MS;
                for (player, status) in players {
                    let answers = self.answers.entry(player).or_default();
                    answers.retain(|answer| answer.node != node);
                    if !matches!(status, Status::Away) {
                        answers.reserve_exact(1);
                        answers.push(Answer { node: node.clone(), status, holds_until });
                    }
                }
                self.pending = self.pending.max(Pending::Sending);
            }
        }
        Ok(())
    }

    async fn tick(&mut self, _: &mut Members<()>) -> Result<()> {
        let now = self.node.clock.now();
        self.ticks += 1;
        self.answers.retain(|_, answers| {
            answers.retain(|answer| answer.holds_until > now);
            !answers.is_empty()
        });
        self.ask_for_presence();
        if self.ticks.is_multiple_of(TICKS_PER_RESYNC) {
            self.pending = Pending::Reading;
        } else if !self.friend_list.friends.is_empty() {
            self.pending = self.pending.max(Pending::Sending);
        }
        Ok(())
    }

    fn flush_at(&self) -> Option<Instant> {
        (self.pending != Pending::Nothing).then_some(self.next_flush)
    }

    async fn flush(&mut self, members: &mut Members<()>) -> Result<()> {
        let pending = std::mem::replace(&mut self.pending, Pending::Nothing);
        let read = if pending == Pending::Reading { self.read().await } else { Ok(()) };
        self.send_if_changed(members);
        let gap = SHORTEST_GAP + GAP_PER_FRIEND * self.friend_list.friends.len() as u32;
        self.next_flush = Instant::now() + gap;
        read
    }
}
