//! One player's friend list, live. It asks for their presence, and every node reports its own.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parlor_shared::{
    day::Timestamp,
    protocol::{Event, FriendList, PlayerId},
};

use super::{messages::friend_list_topic, read_friend_list};
use crate::{
    features::presence::{
        PresenceQuery, PresenceReport, QUERY_LIFETIME_MS, Status, presence_query_topic,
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

pub enum FriendListMessage {
    Changed,
    Presence(PresenceReport),
}

pub struct FriendListRoom {
    node: Arc<Node>,
    player: PlayerId,
    /// As SQL has it, without presence.
    friend_list: FriendList,
    /// Each node's last word on a friend, and until when it holds.
    answers: HashMap<(PlayerId, String), (Status, Timestamp)>,
    sent: Option<FriendList>,
    ticks: u32,
}

impl FriendListRoom {
    pub fn new(node: Arc<Node>, player: PlayerId) -> Self {
        Self {
            node,
            player,
            friend_list: FriendList::default(),
            answers: HashMap::new(),
            sent: None,
            ticks: 0,
        }
    }

    async fn read(&mut self) -> Result<()> {
        self.friend_list = read_friend_list(&self.node, self.player).await?;
        self.ask_for_presence();
        Ok(())
    }

    fn ask_for_presence(&self) {
        let players: Vec<_> =
            self.friend_list.friends.iter().map(|friend| friend.player.id).collect();
        if !players.is_empty() {
            let query = PresenceQuery { asker: self.player, players };
            self.node.pubsub.publish(&presence_query_topic(), &query);
        }
    }

    fn with_presence(&self) -> FriendList {
        let mut friend_list = self.friend_list.clone();
        for ((player, _), (status, _)) in &self.answers {
            if let Some(friend) = friend_list.friends.iter_mut().find(|it| it.player.id == *player)
            {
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
        subscription.add(presence_report_topic(self.player), FriendListMessage::Presence);
    }

    async fn on_join(
        &mut self,
        newcomer: &mut Member<()>,
        _: &mut Subscription<FriendListMessage>,
    ) -> Result<()> {
        self.read().await?;
        let friend_list = self.with_presence();
        newcomer.send(&Broadcast::of(Event::Friends(friend_list.clone())));
        self.sent.get_or_insert(friend_list);
        Ok(())
    }

    async fn handle_message(
        &mut self,
        message: FriendListMessage,
        members: &mut Members<()>,
    ) -> Result<()> {
        match message {
            FriendListMessage::Changed => self.read().await?,
            FriendListMessage::Presence(PresenceReport { node, players }) => {
                let until = self.node.clock.now() + QUERY_LIFETIME_MS;
                for (player, status) in players {
                    match status {
                        Status::Away => self.answers.remove(&(player, node.clone())),
                        status => self.answers.insert((player, node.clone()), (status, until)),
                    };
                }
            }
        }
        self.send_if_changed(members);
        Ok(())
    }

    async fn tick(&mut self, members: &mut Members<()>) -> Result<()> {
        let now = self.node.clock.now();
        self.ticks += 1;
        self.answers.retain(|_, (_, until)| *until > now);
        self.ask_for_presence();
        let read =
            if self.ticks.is_multiple_of(TICKS_PER_RESYNC) { self.read().await } else { Ok(()) };
        self.send_if_changed(members);
        read
    }
}
