//! One leaderboard, live, for all who have it open on this node. However many they are, a tick
//! takes a few statements and sends a bounded number of messages.

use std::{collections::HashSet, convert::identity, sync::Arc, time::Duration};

use parlor_shared::protocol::{Event, PlayerId, Standing};

use super::{
    around,
    key::{LeaderboardKey, ranking_topic},
    live::Ranks,
    windows::{LeaderboardReader, Window},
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
/// Followers who are new, or whose own row has changed.
const URGENT_PER_TICK: usize = 2000;
/// The others take turns at having their neighbours read, and at being sent the top.
const NEIGHBOURS_PER_TICK: usize = 50;
const TOPS_PER_TICK: usize = 100;
/// Each of these has up to 200 rows to be put in order.
const AMONG_FRIENDS_PER_TICK: usize = 50;

#[derive(PartialEq)]
struct Top {
    total: u64,
    rows: Vec<Standing>,
    is_stale: bool,
}

/// A top with its message, which all who are sent it share.
struct Announcement {
    top: Top,
    broadcast: Arc<Broadcast>,
    made_at: u32,
}

pub struct Follower {
    player: PlayerId,
    among_friends: bool,
    /// As they have them.
    top: Option<Arc<Announcement>>,
    neighbours: Option<Vec<Standing>>,
    /// The tick at which their neighbours were read. `None` makes them urgent.
    read_at: Option<u32>,
}

impl Follower {
    pub fn new(player: PlayerId, among_friends: bool) -> Self {
        Self { player, among_friends, top: None, neighbours: None, read_at: None }
    }

    /// One who is not on the leaderboard is told by a message when they come onto it.
    fn ticks_between_readings(&self) -> u32 {
        let is_absent = self.neighbours.as_ref().is_some_and(Vec::is_empty);
        if is_absent && !self.among_friends { TICKS_PER_RESYNC } else { TICKS_PER_NEIGHBOURS }
    }
}

pub struct LeaderboardRoom {
    leaderboard: LeaderboardReader,
    top: Option<Arc<Announcement>>,
    /// Whose rows have changed since the last tick.
    changed: HashSet<PlayerId>,
    is_top_outdated: bool,
    /// The tick at which the last change was noticed.
    changed_at: u32,
    has_read_for_a_newcomer: bool,
    ticks: u32,
}

impl LeaderboardRoom {
    pub fn new(leaderboard: LeaderboardReader) -> Self {
        Self {
            leaderboard,
            top: None,
            changed: HashSet::new(),
            is_top_outdated: true,
            changed_at: 0,
            has_read_for_a_newcomer: false,
            ticks: 0,
        }
    }

    /// `last` is kept if it says the same.
    fn announcement(&self, top: Top, last: &Option<Arc<Announcement>>) -> Arc<Announcement> {
        last.clone().filter(|last| last.top == top).unwrap_or_else(|| {
            let LeaderboardKey { game, name: board, .. } = self.leaderboard.key.clone();
            let standings = Event::Standings {
                game,
                board,
                total: top.total,
                top: top.rows.clone(),
                stale: top.is_stale,
            };
            Arc::new(Announcement { top, broadcast: Broadcast::of(standings), made_at: self.ticks })
        })
    }

    fn send_neighbours(&self, member: &mut Member<Follower>, rows: Vec<Standing>) {
        member.state.read_at = Some(self.ticks);
        if member.state.neighbours.as_ref() != Some(&rows) {
            let LeaderboardKey { game, name: board, .. } = self.leaderboard.key.clone();
            member.send(&Broadcast::of(Event::Neighbours { game, board, rows: rows.clone() }));
            member.state.neighbours = Some(rows);
        }
    }

    /// Reads the top, and these members' neighbours. They get both, so that ranks and total agree.
    async fn update(&mut self, members: Vec<&mut Member<Follower>>) -> Result<()> {
        let own = members.iter().map(|member| around(member.state.player));
        let wanted: Vec<_> = [TOP].into_iter().chain(own).collect();
        let live = self.leaderboard.live(&wanted).await;
        let is_stale = live.is_err();
        let windows = match live {
            Ok(windows) => windows,
            Err(_) => self.leaderboard.stored(&[TOP]).await?,
        };
        let mut windows = windows.into_iter();
        let Window { total, rows } = windows.next().unwrap_or_default();
        let top = self.announcement(Top { total, rows, is_stale }, &self.top);
        if self.top.as_ref().is_some_and(|last| !Arc::ptr_eq(last, &top)) {
            self.changed_at = self.ticks;
        }
        for (member, window) in members.into_iter().zip(windows) {
            if member.state.neighbours.as_ref() != Some(&window.rows) {
                send_top(member, &top);
            }
            self.send_neighbours(member, window.rows);
        }
        self.top = Some(top);
        self.is_top_outdated = false;
        Ok(())
    }

    async fn update_among_friends(&self, members: Vec<&mut Member<Follower>>) -> Result<()> {
        if members.is_empty() {
            return Ok(());
        }
        let players = members.iter().map(|member| member.state.player);
        let wanted: Vec<_> = players.flat_map(|it| [(it, TOP), (it, around(it))]).collect();
        let mut windows = self.leaderboard.among_friends(&wanted).await?.into_iter();
        let is_stale =
            self.leaderboard.is_week() && self.leaderboard.rankings.behind_for().is_some();
        for member in members {
            let Window { total, rows } = windows.next().unwrap_or_default();
            let top = self.announcement(Top { total, rows, is_stale }, &member.state.top);
            send_top(member, &top);
            self.send_neighbours(member, windows.next().unwrap_or_default().rows);
        }
        Ok(())
    }

    /// Those whose neighbours may have changed: the urgent first, then who has waited longest.
    fn due<'a>(
        &self,
        members: &'a mut Members<Follower>,
        among_friends: bool,
    ) -> Vec<&'a mut Member<Follower>> {
        let is_due = |follower: &Follower| {
            follower.read_at.is_none_or(|read_at| {
                read_at <= self.changed_at
                    && self.ticks - read_at >= follower.ticks_between_readings()
            })
        };
        let mut due: Vec<_> = (members.values_mut())
            .filter(|member| member.state.among_friends == among_friends && is_due(&member.state))
            .collect();
        due.sort_unstable_by_key(|member| member.state.read_at);
        due
    }

    /// Sends the top to those who have the oldest.
    fn spread_top(&self, members: &mut Members<Follower>) {
        let Some(top) = &self.top else { return };
        let mut behind: Vec<_> = (members.values_mut())
            .filter(|member| !member.state.among_friends && !has_top(member, top))
            .collect();
        behind.sort_unstable_by_key(|member| member.state.top.as_ref().map(|top| top.made_at));
        behind.into_iter().take(TOPS_PER_TICK).for_each(|member| send_top(member, top));
    }

    fn is_stale(&self) -> bool {
        self.top.as_ref().is_some_and(|it| it.top.is_stale)
    }
}

fn has_top(member: &Member<Follower>, top: &Arc<Announcement>) -> bool {
    member.state.top.as_ref().is_some_and(|theirs| Arc::ptr_eq(theirs, top))
}

fn send_top(member: &mut Member<Follower>, top: &Arc<Announcement>) {
    if !has_top(member, top) {
        member.send(&top.broadcast);
        member.state.top = Some(top.clone());
    }
}

impl Room for LeaderboardRoom {
    type Key = LeaderboardKey;
    type MemberState = Follower;
    type Message = Vec<PlayerId>;
    const TICK: Duration = Duration::from_millis(500);

    fn subscribe(&self, subscription: &mut Subscription<Self::Message>) {
        subscription.add(ranking_topic(&self.leaderboard.key), identity);
    }

    /// The first newcomer of a tick is served at once, and the others together at its end. So is
    /// the first if the reading fails.
    async fn on_join(
        &mut self,
        newcomer: &mut Member<Follower>,
        _: &mut Subscription<Self::Message>,
    ) -> Result<()> {
        let is_first = !std::mem::replace(&mut self.has_read_for_a_newcomer, true);
        if newcomer.state.among_friends {
            if is_first {
                self.update_among_friends(vec![newcomer]).await.ok();
            }
            return Ok(());
        }
        if is_first && !self.is_stale() {
            self.update(vec![&mut *newcomer]).await.ok();
        }
        if let Some(top) = self.top.as_ref().filter(|_| is_first || self.is_stale()) {
            send_top(newcomer, top);
        }
        Ok(())
    }

    async fn handle_message(
        &mut self,
        changed: Vec<PlayerId>,
        _: &mut Members<Follower>,
    ) -> Result<()> {
        self.changed.extend(changed);
        self.changed_at = self.ticks;
        self.is_top_outdated = true;
        Ok(())
    }

    async fn tick(&mut self, members: &mut Members<Follower>) -> Result<()> {
        self.ticks += 1;
        self.has_read_for_a_newcomer = false;
        let changed = std::mem::take(&mut self.changed);
        for member in members.values_mut().filter(|it| changed.contains(&it.state.player)) {
            member.state.read_at = None;
        }
        self.is_top_outdated |= self.ticks.is_multiple_of(TICKS_PER_RESYNC);

        let mut due = self.due(members, false);
        let urgent = due.partition_point(|member| member.state.read_at.is_none());
        due.truncate(urgent.min(URGENT_PER_TICK) + NEIGHBOURS_PER_TICK);
        // Without the live rankings, each reading counts the whole leaderboard in SQL.
        let should_read = self.is_top_outdated || !(due.is_empty() || self.is_stale());
        let updated = if should_read { self.update(due).await } else { Ok(()) };
        self.spread_top(members);

        let mut due = self.due(members, true);
        due.truncate(AMONG_FRIENDS_PER_TICK);
        self.update_among_friends(due).await.and(updated)
    }
}
