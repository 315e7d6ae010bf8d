//! Leaderboards: the order comes from the live rankings, and the rows from SQL.

mod key;
mod live;
mod ranking_writer;
mod rankings;
mod room;
mod routes;
pub mod store;
mod weeks;
mod windows;

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::{ErrorCode, LeaderboardName, PlayerId, api::Leaderboard};

pub use self::{
    key::LeaderboardKey,
    live::{LiveRankings, RankedPlayers},
    routes::routes,
};
use self::{
    live::Ranks,
    ranking_writer::RankingWriter,
    rankings::Rankings,
    room::{Follower, LeaderboardRoom},
    windows::{LeaderboardReader, Window},
};
use crate::{
    features::{deals::Deals, players::Account},
    platform::{
        error::{Error, Result},
        mailbox::Mailbox,
        node::Node,
        population::Population,
        rooms::{Membership, Rooms},
        tasks::Tasks,
    },
};

/// The player's own row, and two on each side.
fn around(player: PlayerId) -> Ranks {
    Ranks::Around { player, reach: 2 }
}

/// A leaderboard as a client names it.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub game: &'a str,
    pub leaderboard: &'a str,
    pub among_friends: bool,
}

pub struct Leaderboards {
    node: Arc<Node>,
    deals: Arc<Deals>,
    rankings: Arc<Rankings>,
    followed: Rooms<LeaderboardRoom>,
}

impl Leaderboards {
    pub async fn start(node: Arc<Node>, deals: Arc<Deals>, tasks: &Tasks) -> Result<Self> {
        // The database may be a copy, or may have been served without this Redis meanwhile.
        store::begin_generation(&node.db).await?;
        let rankings = Arc::new(Rankings::new(node.clone()));
        tasks.spawn(RankingWriter::new(rankings.clone()).write_forever());
        Ok(Self { followed: Rooms::new(node.pubsub.clone()), node, deals, rankings })
    }

    /// Call it after a commit that has changed a best, so that the live rankings soon follow.
    pub fn note_outbox_filled(&self) {
        self.rankings.outbox_filled.notify_one();
    }

    /// Fails unless the live rankings can be read and written.
    pub async fn check(&self) -> Result<()> {
        self.rankings.live_rankings.check().await
    }

    /// For how long results have failed to reach the live rankings.
    pub fn lag(&self) -> Duration {
        self.rankings.behind_for().unwrap_or_default()
    }

    /// `viewer` is `None` for a read-only key, which has no friends and no neighbours.
    pub async fn page(
        &self,
        viewer: Option<&Account>,
        choice: Choice<'_>,
        page: Ranks,
    ) -> Result<Leaderboard> {
        let leaderboard =
            self.board(viewer.map_or(Population::People, |it| it.population), choice)?;
        let windows = Vec::from_iter([page].into_iter().chain(viewer.map(|it| around(it.id))));
        let is_current = self.rankings.catch_up().await.is_ok();
        let fresh = match (choice.among_friends, is_current) {
            (true, _) => {
                let no_friends = || Error::denied(ErrorCode::BadRequest, "a key has no friends");
                let viewer = viewer.ok_or_else(no_friends)?.id;
                let windows = Vec::from_iter(windows.iter().map(|&ranks| (viewer, ranks)));
                Some(leaderboard.among_friends(&windows).await?)
            }
            (false, true) => leaderboard.live(&windows).await.ok(),
            (false, false) => None,
        };
        let stale = fresh.is_none() || (leaderboard.is_week() && !is_current);
        let read = match fresh {
            Some(fresh) => fresh,
            None => leaderboard.stored(&windows).await?,
        };
        let mut read = read.into_iter();
        let Window { total, rows } = read.next().unwrap_or_default();
        let neighbours = read.next().unwrap_or_default().rows;
        Ok(Leaderboard { board: leaderboard.key.name, total, rows, neighbours, stale })
    }

    /// Sends the top ten and the viewer's neighbours, for as long as the membership is kept.
    /// It returns at once, so that no start or move waits behind a leaderboard.
    pub fn follow(
        &self,
        viewer: &Account,
        choice: Choice<'_>,
        mailbox: &Arc<Mailbox>,
    ) -> Result<Membership> {
        let leaderboard = self.board(viewer.population, choice)?;
        let key = leaderboard.key.clone();
        let follower = Follower::new(viewer.id, choice.among_friends);
        let build = || LeaderboardRoom::new(leaderboard);
        Ok(self.followed.join_without_waiting(key, follower, mailbox, build))
    }

    /// For each, the leaderboard's length, and the place of the player if one is named.
    pub async fn places(
        &self,
        wanted: &[(&LeaderboardKey, Option<PlayerId>)],
    ) -> Result<Vec<RankedPlayers>> {
        let window = |player| match player {
            Some(player) => Ranks::Around { player, reach: 0 },
            None => Ranks::From { offset: 0, limit: 0 },
        };
        let windows: Vec<_> = wanted.iter().map(|&(key, player)| (key, window(player))).collect();
        self.rankings.read(&windows).await
    }

    /// Waits briefly until the results that are committed now are in the live rankings.
    pub async fn await_results(&self) -> Result<()> {
        self.rankings.await_next_write().await
    }

    fn board(&self, population: Population, choice: Choice<'_>) -> Result<LeaderboardReader> {
        let game = self.node.game(choice.game)?;
        let name = key::read_name(choice.leaderboard, self.node.today())?;
        let exists = match &name {
            LeaderboardName::Day(day) | LeaderboardName::DayByMoves(day) => {
                self.deals.has_daily_on(*day)
            }
            LeaderboardName::Week(monday) => {
                (0..7).any(|day| self.deals.has_daily_on(monday.plus(day)))
            }
            LeaderboardName::Mode(mode) => {
                game.mode(mode, None).is_ok_and(|it| it.has_leaderboard && it.name == *mode)
            }
        };
        let key =
            LeaderboardKey { population, game: game.name().to_owned(), name: name.to_string() };
        let leaderboard = exists.then(|| LeaderboardReader {
            node: self.node.clone(),
            rankings: self.rankings.clone(),
            key,
        });
        leaderboard.ok_or_else(|| Error::not_found("leaderboard"))
    }
}
