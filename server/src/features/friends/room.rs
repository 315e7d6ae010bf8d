//! One player's friend list, live. It asks for their presence, and every node reports its own.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parlor_shared::{
    day::Timestamp,
    protocol::{Circle, Event, PlayerId},
};

use super::{messages::friend_list_topic, read_circle};
use crate::{
    features::presence::{
        PresenceQuery, PresenceReport, ROLL_CALL_MS, Status, presence_query_topic,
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

/// Every so many ticks the circle is read again, in case the news of a change was lost.
const TICKS_PER_HEALING: u32 = 6;

pub enum CircleNews {
    Changed,
    Presence(PresenceReport),
}

pub struct Lookout {
    node: Arc<Node>,
    player: PlayerId,
    /// As SQL has it, without presence.
    circle: Circle,
    /// Each node's last word on a friend, and until when it holds.
    answers: HashMap<(PlayerId, String), (Status, Timestamp)>,
    sent: Option<Circle>,
    ticks: u32,
}

impl Lookout {
    pub fn new(node: Arc<Node>, player: PlayerId) -> Self {
        let (circle, answers) = Default::default();
        Self { node, player, circle, answers, sent: None, ticks: 0 }
    }

    async fn read(&mut self) -> Result<()> {
        self.circle = read_circle(&self.node, self.player).await?;
        self.call_roll();
        Ok(())
    }

    fn call_roll(&self) {
        let players: Vec<_> = self.circle.friends.iter().map(|friend| friend.player.id).collect();
        if !players.is_empty() {
            let query = PresenceQuery { asker: self.player, players };
            self.node.live.publish(&presence_query_topic(), &query);
        }
    }

    fn with_presence(&self) -> Circle {
        let mut circle = self.circle.clone();
        for ((player, _), (status, _)) in &self.answers {
            if let Some(friend) = circle.friends.iter_mut().find(|it| it.player.id == *player) {
                friend.is_online = true;
                if let (Status::Playing(activity), true) = (status, friend.can_watch) {
                    friend.playing = Some(activity.clone());
                }
            }
        }
        circle
    }

    fn send_if_changed(&mut self, members: &Members<()>) {
        let circle = self.with_presence();
        if self.sent.as_ref() != Some(&circle) {
            let broadcast = Broadcast::of(Event::Friends(circle.clone()));
            members.values().for_each(|member| member.send(&broadcast));
            self.sent = Some(circle);
        }
    }
}

impl Room for Lookout {
    type Key = PlayerId;
    type Guest = ();
    type News = CircleNews;
    const TICK: Duration = Duration::from_secs(5);

    fn subscribe(&self, subscription: &mut Subscription<CircleNews>) {
        subscription.add(friend_list_topic(self.player), |()| CircleNews::Changed);
        subscription.add(presence_report_topic(self.player), CircleNews::Presence);
    }

    async fn admit(
        &mut self,
        newcomer: &mut Member<()>,
        _: &mut Subscription<CircleNews>,
    ) -> Result<()> {
        self.read().await?;
        let circle = self.with_presence();
        newcomer.send(&Broadcast::of(Event::Friends(circle.clone())));
        self.sent.get_or_insert(circle);
        Ok(())
    }

    async fn hear(&mut self, news: CircleNews, members: &mut Members<()>) -> Result<()> {
        match news {
            CircleNews::Changed => self.read().await?,
            CircleNews::Presence(PresenceReport { node, players }) => {
                let until = self.node.clock.now() + ROLL_CALL_MS;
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
        self.call_roll();
        let read =
            if self.ticks.is_multiple_of(TICKS_PER_HEALING) { self.read().await } else { Ok(()) };
        self.send_if_changed(members);
        read
    }
}
