//! A club's page, live, for all who have it open on this node.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parlor_shared::{
    day::Timestamp,
    protocol::{ClubId, ClubPage, ClubRole, ErrorCode, Event, PlayerId},
};
use tokio::time::Instant;

use super::{club_topic, page, store::no_club};
use crate::{
    features::presence::{
        Asker, PresenceQuery, PresenceReport, QUERY_LIFETIME_MS, Status, presence_query_topic,
        presence_report_topic,
    },
    platform::{
        error::{Error, Result},
        mailbox::Broadcast,
        node::Node,
        pubsub::Subscription,
        rooms::{Member, Members, Room},
    },
};

/// Nothing is published of a result or a new name, so the page is read this often. A larger club
/// waits longer, which bounds the database's work and the bytes.
const SHORTEST_GAP: Duration = Duration::from_secs(2);
const GAP_PER_MEMBER: Duration = Duration::from_millis(20);
const PRESENCE_INTERVAL: Duration = Duration::from_secs(5);

pub enum ClubMessage {
    Changed,
    Presence(PresenceReport),
}

pub struct Follower {
    pub player: PlayerId,
    /// They have been told that they are no longer in the club, and get no more.
    pub is_out: bool,
}

pub struct ClubRoom {
    node: Arc<Node>,
    club: ClubId,
    /// As hosts were last sent it.
    page: Option<ClubPage>,
    /// By player and node: the game, and until when that holds.
    playing: HashMap<(PlayerId, String), (String, Timestamp)>,
    read_at: Instant,
    presence_asked_at: Option<Instant>,
    is_stale: bool,
}

impl ClubRoom {
    pub fn new(node: Arc<Node>, club: ClubId) -> Self {
        let read_at = Instant::now();
        Self {
            node,
            club,
            page: None,
            playing: HashMap::new(),
            read_at,
            presence_asked_at: None,
            is_stale: false,
        }
    }

    /// `None` once the club is closed.
    async fn read(&mut self) -> Result<Option<ClubPage>> {
        self.read_at = Instant::now();
        let mut page = match page::read(&self.node, self.club).await {
            Err(Error::Denied(why)) if why.code == ErrorCode::NotFound => return Ok(None),
            page => page?,
        };
        self.is_stale = false;
        let now = self.node.clock.now();
        self.playing.retain(|_, (_, until)| *until > now);
        let games: HashMap<_, _> =
            self.playing.iter().map(|((player, _), (game, _))| (*player, game)).collect();
        for member in
            page.members.iter_mut().filter(|it| it.may_watch && it.role >= ClubRole::Member)
        {
            member.playing = games.get(&member.player.id).copied().cloned();
        }
        Ok(Some(page))
    }

    fn ask_for_presence(&mut self) {
        let members = self.page.iter().flat_map(|page| &page.members);
        let players =
            members.filter(|member| member.may_watch).map(|member| member.player.id).collect();
        let query = PresenceQuery { asker: Asker::Club(self.club), players };
        self.node.pubsub.publish(&presence_query_topic(), &query);
        self.presence_asked_at = Some(Instant::now());
    }
}

fn role_of(page: Option<&ClubPage>, player: PlayerId) -> Option<ClubRole> {
    let member = page?.members.iter().find(|member| member.player.id == player)?;
    Some(member.role).filter(|&role| role >= ClubRole::Member)
}

fn view(page: &ClubPage, role: ClubRole) -> Arc<Broadcast> {
    Broadcast::of(Event::Club(page::as_seen_by(role, page.clone())))
}

impl Room for ClubRoom {
    type Key = ClubId;
    type MemberState = Follower;
    type Message = ClubMessage;
    const TICK: Duration = Duration::from_millis(250);

    fn subscribe(&self, subscription: &mut Subscription<ClubMessage>) {
        subscription.add(club_topic(self.club), |()| ClubMessage::Changed);
        subscription.add(presence_report_topic(Asker::Club(self.club)), ClubMessage::Presence);
    }

    async fn on_join(
        &mut self,
        newcomer: &mut Member<Follower>,
        _: &mut Subscription<ClubMessage>,
    ) -> Result<()> {
        let player = newcomer.state.player;
        // A crowd that arrives together shares one reading. The next tick tells the others of a new one.
        let fresh = match role_of(self.page.as_ref(), player) {
            Some(_) => None,
            None => self.read().await?,
        };
        let page = fresh.as_ref().or(self.page.as_ref()).ok_or_else(no_club)?;
        newcomer.send(&view(page, role_of(Some(page), player).ok_or_else(no_club)?));
        if self.page.is_none() {
            self.page = fresh;
        } else {
            self.is_stale |= fresh.is_some();
        }
        Ok(())
    }

    async fn handle_message(
        &mut self,
        message: ClubMessage,
        _: &mut Members<Follower>,
    ) -> Result<()> {
        let ClubMessage::Presence(PresenceReport { node, players }) = message else {
            self.is_stale = true;
            return Ok(());
        };
        let until = self.node.clock.now() + QUERY_LIFETIME_MS;
        for (player, status) in players {
            match status {
                Status::Playing(activity) => {
                    self.playing.insert((player, node.clone()), (activity.game, until))
                }
                Status::Away | Status::Online => self.playing.remove(&(player, node.clone())),
            };
        }
        Ok(())
    }

    async fn tick(&mut self, followers: &mut Members<Follower>) -> Result<()> {
        if self.presence_asked_at.is_none_or(|at| at.elapsed() > PRESENCE_INTERVAL) {
            self.ask_for_presence();
        }
        let size = self.page.as_ref().map_or(0, |page| page.members.len() as u32);
        let gap = SHORTEST_GAP + GAP_PER_MEMBER * size;
        if self.read_at.elapsed() < if self.is_stale { gap / 10 } else { gap } {
            return Ok(());
        }
        let page = self.read().await?;
        if page == self.page {
            return Ok(());
        }
        let mut views = [None, None];
        for follower in followers.values_mut().filter(|follower| !follower.state.is_out) {
            if let Some((page, role)) =
                page.as_ref().zip(role_of(page.as_ref(), follower.state.player))
            {
                follower.send(
                    views[usize::from(role >= ClubRole::Host)]
                        .get_or_insert_with(|| view(page, role)),
                );
            } else {
                let error = no_club().into_problem();
                follower
                    .send(&Broadcast::of(Event::Error { request: "follow_club".into(), error }));
                follower.state.is_out = true;
            }
        }
        self.page = page;
        Ok(())
    }
}
