//! One leaderboard, live, for all who have it open on this node.

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::{Event, PlayerId, Standing};

use super::{NEIGHBOURS_EACH_SIDE, rankings::Rankings};
use crate::{
    error::Result,
    league::BoardKey,
    live::{Ranks, Subscription, Topic},
    mailbox::Broadcast,
    rooms::{Member, Members, Room},
};

const TOP: Ranks = Ranks::From { offset: 0, limit: 10 };
const TICKS_PER_NEIGHBOURS: u32 = 4;
/// Every so many ticks the top is read again, in case the news of a change was lost.
const TICKS_PER_HEALING: u32 = 20;

pub struct Follower {
    player: PlayerId,
    neighbours: Option<Vec<Standing>>,
}

impl Follower {
    pub fn new(player: PlayerId) -> Self {
        Self { player, neighbours: None }
    }

    fn window(&self) -> Ranks {
        Ranks::Around { player: self.player, reach: NEIGHBOURS_EACH_SIDE }
    }
}

pub struct Standings {
    rankings: Rankings,
    key: BoardKey,
    /// The top as the members have it.
    sent: Option<(u64, Vec<Standing>)>,
    is_top_stale: bool,
    are_neighbours_stale: bool,
    ticks: u32,
}

impl Standings {
    pub fn new(rankings: Rankings, key: BoardKey) -> Self {
        Self {
            rankings,
            key,
            sent: None,
            is_top_stale: false,
            are_neighbours_stale: false,
            ticks: 0,
        }
    }

    async fn read_top(&self) -> Result<(u64, Vec<Standing>)> {
        let (total, mut windows) = self.rankings.standings(&self.key, &[TOP]).await?;
        Ok((total, windows.pop().unwrap_or_default()))
    }

    fn announce(&self, (total, top): (u64, Vec<Standing>)) -> Arc<Broadcast> {
        let BoardKey { game, board, .. } = self.key.clone();
        Broadcast::of(Event::Standings { game, board, total, top })
    }

    async fn send_neighbours(&self, members: Vec<&mut Member<Follower>>) -> Result<()> {
        let windows: Vec<_> = members.iter().map(|member| member.guest.window()).collect();
        let (_, windows) = self.rankings.standings(&self.key, &windows).await?;
        for (member, rows) in members.into_iter().zip(windows) {
            if member.guest.neighbours.as_ref() != Some(&rows) {
                let BoardKey { game, board, .. } = self.key.clone();
                member.send(&Broadcast::of(Event::Neighbours { game, board, rows: rows.clone() }));
                member.guest.neighbours = Some(rows);
            }
        }
        Ok(())
    }
}

impl Room for Standings {
    type Key = BoardKey;
    type Guest = Follower;
    type News = ();
    const TICK: Duration = Duration::from_millis(500);

    fn topic(&self) -> Topic<()> {
        Topic::ranking(&self.key)
    }

    async fn admit(
        &mut self,
        newcomer: &mut Member<Follower>,
        _: &mut Subscription<()>,
    ) -> Result<()> {
        let top = self.read_top().await?;
        self.is_top_stale |= *self.sent.get_or_insert_with(|| top.clone()) != top;
        newcomer.send(&self.announce(top));
        self.send_neighbours(vec![newcomer]).await
    }

    async fn hear(&mut self, (): (), _: &mut Members<Follower>) -> Result<()> {
        (self.is_top_stale, self.are_neighbours_stale) = (true, true);
        Ok(())
    }

    async fn tick(&mut self, members: &mut Members<Follower>) -> Result<()> {
        self.ticks += 1;
        if self.is_top_stale || self.ticks.is_multiple_of(TICKS_PER_HEALING) {
            let top = self.read_top().await?;
            self.is_top_stale = false;
            if self.sent.as_ref() != Some(&top) {
                let broadcast = self.announce(top.clone());
                members.values().for_each(|member| member.send(&broadcast));
                (self.sent, self.are_neighbours_stale) = (Some(top), true);
            }
        }
        if self.are_neighbours_stale && self.ticks.is_multiple_of(TICKS_PER_NEIGHBOURS) {
            self.send_neighbours(members.values_mut().collect()).await?;
            self.are_neighbours_stale = false;
        }
        Ok(())
    }
}
