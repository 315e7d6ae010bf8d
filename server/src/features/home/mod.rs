//! What the home screen shows: today's dailies as they stand for one player, and their streak.

mod routes;

use std::sync::Arc;

use parlor_shared::{
    day::Day,
    game::AnyGame,
    protocol::api::{Dailies, Daily},
};

pub use self::routes::routes;
use crate::{
    features::{
        leaderboards::{LeaderboardKey, Leaderboards},
        players::Account,
        runs,
        streaks::{self, Streaks},
    },
    platform::{error::Result, node::Node},
};

pub struct Home {
    node: Arc<Node>,
    leaderboards: Arc<Leaderboards>,
}

impl Home {
    pub fn new(node: Arc<Node>, leaderboards: Arc<Leaderboards>) -> Self {
        Self { node, leaderboards }
    }

    /// Ranks are left out if Redis is down.
    pub async fn dailies(&self, player: &Account) -> Result<Dailies> {
        let now = self.node.clock.now();
        let day = Day::containing(now);
        let key = |game: &dyn AnyGame| LeaderboardKey {
            population: player.population,
            game: game.name().to_owned(),
            name: day.to_string(),
        };
        let keys: Vec<_> = self.node.catalog.games().map(key).collect();
        let mut ranks =
            self.leaderboards.own_ranks(player.id, &keys).await.unwrap_or_default().into_iter();
        let mut games = Vec::new();
        for LeaderboardKey { game, .. } in keys {
            let own = ranks.next();
            games.push(Daily {
                attempt: runs::store::find_attempt(&self.node.db, player.id, &game, day).await?,
                game,
                finishers: own.as_ref().map(|own| own.total),
                rank: own.filter(|own| !own.players.is_empty()).map(|own| own.offset + 1),
            });
        }
        let streak =
            Streaks::of(&streaks::store::streak_days(&self.node.db, player.id).await?, day).current;
        Ok(Dailies { day, now, next_at: day.next().starts_at(), games, streak })
    }
}
