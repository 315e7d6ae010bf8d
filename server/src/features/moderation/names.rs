//! Finding players, and deciding on their names.

use parlor_shared::protocol::{
    ErrorCode, Player, PlayerId,
    api::{Act, PlayerSummary},
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Moderation,
    store::names::{self, NameChange},
};
use crate::{
    features::{
        barred_words,
        players::{given_name, tidy_name},
        staff::{Moderator, Object},
    },
    platform::error::{Error, Result},
};

const NAMES_PER_QUERY: u32 = 1000;

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// A part of their name, or of one that they have in a club; or their id.
    #[serde(default)]
    name: String,
    only: Option<Group>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Group {
    /// Owners and moderators.
    Staff,
    Banned,
    /// Those who had a barred word in their name before it was barred.
    BarredName,
}

impl Moderation {
    pub(super) async fn search(
        &self,
        Search { name, only }: &Search,
        mut before: PlayerId,
        limit: u32,
    ) -> Result<Vec<PlayerSummary>> {
        if name.contains(char::is_control) {
            return Err(Error::denied(ErrorCode::BadName, "no name has a control character"));
        }
        let db = &self.node.db;
        let filter = names::Filter {
            name: name.trim(),
            only_staff: *only == Some(Group::Staff),
            only_banned: *only == Some(Group::Banned),
        };
        if *only != Some(Group::BarredName) {
            return names::find_players(db, filter, before, limit).await;
        }
        let words = barred_words::list(db).await?;
        let mut found = Vec::new();
        while found.len() < limit as usize && !words.is_empty() {
            let page = names::find_players(db, filter, before, NAMES_PER_QUERY).await?;
            let Some(last) = page.last() else { break };
            before = last.player.id;
            for summary in page {
                found.extend(
                    (!summary.is_banned && words.is_in(&summary.player.name)).then_some(summary),
                );
                tokio::task::consume_budget().await;
            }
        }
        found.truncate(limit as usize);
        Ok(found)
    }

    pub(super) async fn keep_name(&self, by: &Moderator, player: PlayerId) -> Result<()> {
        self.subject(by, player).await?;
        let entry = by.log_entry(Act::KeepName, Object::Player(player));
        self.node.db.execute_all(vec![names::dismiss_reports(player), entry]).await
    }

    /// Without `wanted`, the player gets the name that a new guest would.
    pub(super) async fn replace_name(
        &self,
        by: &Moderator,
        player: PlayerId,
        wanted: Option<&str>,
    ) -> Result<Player> {
        let given = || Ok(given_name(player, self.node.language == "km"));
        self.change_name(by, player, NameChange::Replace(wanted.map_or_else(given, tidy_name)?))
            .await
    }

    pub(super) async fn change_name(
        &self,
        by: &Moderator,
        player: PlayerId,
        change: NameChange,
    ) -> Result<Player> {
        self.subject(by, player).await?;
        let act = match change {
            NameChange::Replace(_) => Act::ReplaceName,
            NameChange::Restore => Act::RestoreName,
            NameChange::Unlock => Act::UnlockName,
        };
        let entry = by.log_entry(act, Object::Player(player));
        let account = names::change_name(&self.node.db, player, change, entry).await?;
        Ok(Player { id: player, name: self.profiles.publish_change(account).await?.name })
    }
}
