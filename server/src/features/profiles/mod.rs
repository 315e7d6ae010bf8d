//! What others see of a player: their name, who may watch them, and their profile page.

mod routes;
mod store;
mod weeks;

use std::sync::Arc;

use parlor_shared::protocol::{
    Audience, Me, PlayerId,
    api::{DayResult, FinishedRun, GameProfile, Profile, Relationship},
};

pub use self::routes::routes;
use crate::{
    features::{
        access::Access,
        barred_words,
        friends::{self, publish_player_change, publish_to_relations},
        leaderboards,
        players::{self, Account, tidy_name},
        runs,
        streaks::{self, Streaks},
    },
    platform::{error::Result, node::Node},
};

/// 53 weeks.
const CALENDAR_DAYS: i32 = 371;
const CHART_RESULTS: usize = 30;

pub struct Profiles {
    node: Arc<Node>,
    access: Arc<Access>,
}

impl Profiles {
    pub fn new(node: Arc<Node>, access: Arc<Access>) -> Self {
        Self { node, access }
    }

    pub async fn rename(&self, player: PlayerId, wanted: &str) -> Result<Me> {
        let name = tidy_name(wanted)?;
        barred_words::refuse_if_barred(&self.node.db, &name).await?;
        self.publish_change(store::rename_player(&self.node.db, player, name).await?).await
    }

    pub async fn set_audience(&self, player: PlayerId, audience: Audience) -> Result<Me> {
        self.publish_change(store::set_audience(&self.node.db, player, audience).await?).await
    }

    /// Links with the old code stop working.
    pub async fn replace_watch_code(&self, player: PlayerId) -> Result<Me> {
        self.publish_change(
            store::set_watch_code(&self.node.db, player, players::new_watch_code()).await?,
        )
        .await
    }

    pub async fn profile(&self, viewer: &Account, player: PlayerId) -> Result<Profile> {
        let db = &self.node.db;
        let today = self.node.today();
        let owner = self.access.player(viewer.into(), player).await?;
        let mut games = Vec::new();
        for game in self.node.catalog.games() {
            let (bests, others): (Vec<_>, Vec<_>) =
                leaderboards::store::personal_bests(db, &[player], game.name())
                    .await?
                    .into_iter()
                    .map(|(_, best)| best)
                    .partition(|best| {
                        game.mode(&best.mode, None).is_ok_and(|mode| mode.has_leaderboard)
                    });
            let attempts =
                runs::store::finished_attempts(db, player, game.name(), 7 * weeks::WEEKS).await?;
            let ranked = attempts.into_iter().filter(|attempt| attempt.result.review.is_none());
            let dailies = ranked.rev().filter_map(|FinishedRun { run, result }| {
                Some(DayResult { day: run.day?, run: run.id, outcome: result.outcome })
            });
            let mut dailies: Vec<_> = dailies.collect();
            let weeks = weeks::typical(&dailies, today);
            dailies.drain(..dailies.len().saturating_sub(CHART_RESULTS));
            let game = game.name().to_owned();
            let other_bests = others.len() as u32;
            games.push(GameProfile { game, bests, other_bests, dailies, weeks });
        }
        let mut days = streaks::store::streak_days(db, player).await?;
        let streaks = Streaks::of(&days, today, &self.node.site().calendar);
        days.retain(|&day| day > today.plus(-CALENDAR_DAYS));
        Ok(Profile {
            player: owner.player(),
            tie: if player == viewer.id { Relationship::Own } else { Relationship::Friend },
            created_at: owner.created_at,
            today,
            streak: streaks.current,
            longest_streak: streaks.longest,
            days,
            games,
        })
    }

    /// Tells the player's devices and friends.
    pub async fn publish_change(&self, account: Account) -> Result<Me> {
        self.node.pubsub.publish(&players::account_topic(), &account.me());
        publish_player_change(&self.node.pubsub, account.id);
        publish_to_relations(
            &self.node.pubsub,
            &friends::store::relations(&self.node.db, account.id).await?,
        );
        Ok(account.me())
    }
}
