//! Players' accounts.

use parlor_shared::{
    day::Timestamp,
    protocol::{Audience, Me, Player, PlayerId},
};

use super::{Statement, Store, devices::NewToken, sql};
use crate::{
    error::{Error, Result},
    league::League,
    tokens::DeviceId,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Account {
    pub id: PlayerId,
    pub league: League,
    pub name: String,
    pub watch_code: String,
    pub audience: Audience,
    pub is_banned: bool,
    pub created_at: Timestamp,
    /// Set if the account was found by a device's token.
    pub device: Option<DeviceId>,
}

impl Account {
    pub fn me(&self) -> Me {
        let Self { id, name, watch_code, audience, .. } = self.clone();
        Me { id, name, watch_code, audience }
    }

    pub fn player(&self) -> Player {
        Player { id: self.id, name: self.name.clone() }
    }
}

pub struct NewPlayer {
    pub name: String,
    pub watch_code: String,
    pub audience: Audience,
    pub token: NewToken,
}

macro_rules! with_columns {
    ($before:literal, $after:literal) => {
        sql(concat!(
            $before,
            " id, league, name, watch_code, audience, banned_at, created_at ",
            $after
        ))
    };
}

type AccountRow = (i64, String, String, String, String, Option<i64>, i64);

fn read_account(row: AccountRow) -> Result<Account> {
    let (id, league, name, watch_code, audience, banned_at, created_at) = row;
    Ok(Account {
        id: PlayerId(id),
        league: read_league(&league)?,
        name,
        watch_code,
        audience: read_audience(&audience),
        is_banned: banned_at.is_some(),
        created_at,
        device: None,
    })
}

pub(super) fn read_league(name: &str) -> Result<League> {
    League::named(name).ok_or_else(|| Error::unreadable("league", name))
}

/// A choice that only a later release knows shows nothing.
pub(super) fn read_audience(name: &str) -> Audience {
    name.parse().unwrap_or(Audience::Nobody)
}

impl Store {
    pub async fn add_players(
        &self,
        league: League,
        players: Vec<NewPlayer>,
        now: Timestamp,
    ) -> Result<Vec<Account>> {
        self.transact(move |mut db| {
            Box::pin(async move {
                let mut accounts = Vec::new();
                for NewPlayer { name, watch_code, audience, token } in players {
                    let insert = with_columns!(
                        "INSERT INTO players (league, name, watch_code, audience, created_at)
                         VALUES ($1, $2, $3, $4, $5) RETURNING",
                        ""
                    );
                    let insert = insert.bind(league).bind(name).bind(watch_code);
                    let row = db.optional(insert.bind(<&str>::from(audience)).bind(now)).await?;
                    let account = read_account(row.ok_or(sqlx::Error::RowNotFound)?)?;
                    db.execute(token.insert(account.id, now)).await?;
                    accounts.push(account);
                }
                Ok(accounts)
            })
        })
        .await
    }

    pub async fn player(&self, id: PlayerId) -> Result<Option<Account>> {
        self.account(with_columns!("SELECT", "FROM players WHERE id = $1").bind(id)).await
    }

    pub async fn player_with_token(&self, token_hash: [u8; 32]) -> Result<Option<Account>> {
        let query = with_columns!(
            "SELECT",
            "FROM players WHERE id = (SELECT player_id FROM tokens WHERE hash = $1)"
        );
        let account = self.account(query.bind(token_hash.to_vec())).await?;
        Ok(account.map(|account| Account { device: Some(DeviceId::of(&token_hash)), ..account }))
    }

    pub async fn player_with_watch_code(&self, code: &str) -> Result<Option<Account>> {
        self.account(with_columns!("SELECT", "FROM players WHERE watch_code = $1").bind(code)).await
    }

    pub async fn player_with_friend_code(&self, code: &str) -> Result<Option<Account>> {
        let query = with_columns!("SELECT", "FROM players WHERE friend_code = $1");
        self.account(query.bind(code)).await
    }

    /// The player's friend code, which becomes `fresh` if they have none yet.
    pub async fn friend_code(&self, player: PlayerId, fresh: String) -> Result<String> {
        let query = sql("SELECT friend_code FROM players WHERE id = $1").bind(player);
        if let Some((Some(code),)) = self.optional(query).await? {
            return Ok(code);
        }
        let give = sql("UPDATE players SET friend_code = coalesce(friend_code, $2)
             WHERE id = $1 RETURNING friend_code");
        let (code,) = self.write(give.bind(player).bind(fresh)).await?.ok_or_else(no_player)?;
        Ok(code)
    }

    /// Reports were of the old name, so they go with it.
    pub async fn rename_player(&self, player: PlayerId, name: String) -> Result<Account> {
        let forgive = sql("DELETE FROM reports WHERE player_id = $1
             AND NOT EXISTS (SELECT 1 FROM players WHERE id = $1 AND name = $2)");
        self.execute(forgive.bind(player).bind(&*name)).await?;
        let update = with_columns!("UPDATE players SET name = $2 WHERE id = $1 RETURNING", "");
        self.update_account(update.bind(player).bind(name)).await
    }

    pub async fn set_audience(&self, player: PlayerId, audience: Audience) -> Result<Account> {
        let update = with_columns!("UPDATE players SET audience = $2 WHERE id = $1 RETURNING", "");
        self.update_account(update.bind(player).bind(<&str>::from(audience))).await
    }

    pub async fn set_watch_code(&self, player: PlayerId, code: String) -> Result<Account> {
        let update =
            with_columns!("UPDATE players SET watch_code = $2 WHERE id = $1 RETURNING", "");
        self.update_account(update.bind(player).bind(code)).await
    }

    pub async fn settings(&self, player: PlayerId) -> Result<serde_json::Value> {
        let query = sql("SELECT settings FROM players WHERE id = $1").bind(player);
        let (json,): (String,) = self.optional(query).await?.ok_or_else(no_player)?;
        serde_json::from_str(&json).map_err(|cause| Error::unreadable("setting", cause))
    }

    pub async fn set_settings(&self, player: PlayerId, settings: &serde_json::Value) -> Result<()> {
        let update = sql("UPDATE players SET settings = $2 WHERE id = $1");
        self.execute(update.bind(player).bind(settings.to_string())).await
    }

    async fn account(&self, query: Statement) -> Result<Option<Account>> {
        self.optional(query).await?.map(read_account).transpose()
    }

    async fn update_account(&self, update: Statement) -> Result<Account> {
        read_account(self.write(update).await?.ok_or_else(no_player)?)
    }
}

pub(super) fn no_player() -> Error {
    Error::not_found("player")
}
