//! One leaderboard, live, for all who have it open on this node.

use std::{convert::identity, sync::Arc, time::Duration};

use parlor_shared::protocol::{Event, PlayerId, Standing};

use super::{
    around,
    key::{LeaderboardKey, ranking_topic},
    live::Ranks,
    windows::{LeaderboardReader, Windows},
};
use crate::platform::{
    error::Result,
    mailbox::Broadcast,
    pubsub::Subscription,
    rooms::{Member, Members, Room},
};

const TOP: Ranks = Ranks::From { offset: 0, limit: 10 };
const TICKS_PER_NEIGHBOURS: u32 = 4;
/// Every so many ticks the top is read again, in case the message about a change was lost.
const TICKS_PER_RESYNC: u32 = 20;

#[derive(Clone, PartialEq)]
struct Top {
    total: u64,
    rows: Vec<Standing>,
    is_stale: bool,
}

impl Top {
    fn of(Windows { total, rows }: Windows, is_stale: bool) -> Self {
        Self { total, rows: rows.into_iter().next().unwrap_or_default(), is_stale }
    }
}

pub struct Follower {
    player: PlayerId,
    among_friends: bool,
    /// As they have them. Only those who follow their friends have a top of their own.
    top: Option<Top>,
    neighbours: Option<Vec<Standing>>,
}

impl Follower {
    pub fn new(player: PlayerId, among_friends: bool) -> Self {
        Self { player, among_friends, top: None, neighbours: None }
    }
}

pub struct LeaderboardRoom {
    leaderboard: LeaderboardReader,
    /// The top as the members have it.
    sent: Option<Top>,
    has_top_changed: bool,
    have_neighbours_changed: bool,
    ticks: u32,
}

impl LeaderboardRoom {
    pub fn new(leaderboard: LeaderboardReader) -> Self {
        Self {
            leaderboard,
            sent: None,
            has_top_changed: false,
            have_neighbours_changed: false,
            ticks: 0,
        }
    }

    async fn read_top(&self) -> Result<Top> {
        match self.leaderboard.live(&[TOP]).await {
            Ok(windows) => Ok(Top::of(windows, false)),
            Err(_) => Ok(Top::of(self.leaderboard.stored(&[TOP]).await?, true)),
        }
    }

    fn announce(&self, Top { total, rows, is_stale }: Top) -> Arc<Broadcast> {
        let LeaderboardKey { game, name: board, .. } = self.leaderboard.key.clone();
        Broadcast::of(Event::Standings { game, board, total, top: rows, stale: is_stale })
    }

    fn send_neighbours(&self, member: &mut Member<Follower>, rows: Vec<Standing>) {
        if member.state.neighbours.as_ref() != Some(&rows) {
            let LeaderboardKey { game, name: board, .. } = self.leaderboard.key.clone();
            member.send(&Broadcast::of(Event::Neighbours { game, board, rows: rows.clone() }));
            member.state.neighbours = Some(rows);
        }
    }

    async fn update_among_friends(&self, member: &mut Member<Follower>) -> Result<()> {
        let player = member.state.player;
        let mut windows = self.leaderboard.among_friends(player, &[TOP, around(player)]).await?;
        let neighbours = windows.rows.pop().unwrap_or_default();
        let is_stale =
            self.leaderboard.is_week() && self.leaderboard.rankings.behind_for().is_some();
        let top = Top::of(windows, is_stale);
        if member.state.top.as_ref() != Some(&top) {
            member.send(&self.announce(top.clone()));
            member.state.top = Some(top);
        }
        self.send_neighbours(member, neighbours);
        Ok(())
    }

    async fn update_neighbours(&self, members: &mut Members<Follower>) -> Result<()> {
        let (among_friends, others): (Vec<_>, Vec<_>) =
            members.values_mut().partition(|member| member.state.among_friends);
        for member in among_friends {
            self.update_among_friends(member).await?;
        }
        let windows: Vec<_> = others.iter().map(|member| around(member.state.player)).collect();
        for (member, rows) in others.into_iter().zip(self.leaderboard.live(&windows).await?.rows) {
            self.send_neighbours(member, rows);
        }
        Ok(())
    }
}

impl Room for LeaderboardRoom {
    type Key = LeaderboardKey;
    type MemberState = Follower;
    type Message = ();
    const TICK: Duration = Duration::from_millis(500);

    fn subscribe(&self, subscription: &mut Subscription<()>) {
        subscription.add(ranking_topic(&self.leaderboard.key), identity);
    }

    async fn on_join(
        &mut self,
        newcomer: &mut Member<Follower>,
        _: &mut Subscription<()>,
    ) -> Result<()> {
        if newcomer.state.among_friends {
            return self.update_among_friends(newcomer).await;
        }
        // While the live rankings are down, a crowd must not count the board once for each newcomer.
        if let Some(top) = self.sent.clone().filter(|top| top.is_stale) {
            newcomer.send(&self.announce(top));
            return Ok(());
        }
        let top = self.read_top().await?;
        self.has_top_changed |= *self.sent.get_or_insert_with(|| top.clone()) != top;
        newcomer.send(&self.announce(top.clone()));
        if !top.is_stale {
            let mut own = self.leaderboard.live(&[around(newcomer.state.player)]).await?;
            self.send_neighbours(newcomer, own.rows.pop().unwrap_or_default());
        }
        Ok(())
    }

    async fn handle_message(&mut self, (): (), _: &mut Members<Follower>) -> Result<()> {
        self.has_top_changed = true;
        self.have_neighbours_changed = true;
        Ok(())
    }

    async fn tick(&mut self, members: &mut Members<Follower>) -> Result<()> {
        self.ticks += 1;
        if self.has_top_changed || self.ticks.is_multiple_of(TICKS_PER_RESYNC) {
            let top = self.read_top().await?;
            self.has_top_changed = false;
            if self.sent.as_ref() != Some(&top) {
                let broadcast = self.announce(top.clone());
                let followers = members.values().filter(|member| !member.state.among_friends);
                followers.for_each(|member| member.send(&broadcast));
                self.sent = Some(top);
                self.have_neighbours_changed = true;
            }
        }
        let is_live = self.sent.as_ref().is_none_or(|top| !top.is_stale);
        if is_live
            && self.have_neighbours_changed
            && self.ticks.is_multiple_of(TICKS_PER_NEIGHBOURS)
        {
            self.update_neighbours(members).await?;
            self.have_neighbours_changed = false;
        }
        Ok(())
    }
}
