//! Players' accounts.

mod devices;
mod keys;

use std::collections::HashMap;

use parlor_shared::{
    day::Timestamp,
    protocol::{Audience, Me, Player, PlayerId, api::Session},
};
use serde_json::json;

pub use self::devices::{NewToken, other_way_in};
use crate::platform::{
    db::{AnyRow, Row, Statement, Store, sql, sql_with_rows},
    error::{Error, Result},
    population::League,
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

    pub fn session(&self) -> Session {
        Session { me: self.me(), created_at: self.created_at, is_new: false }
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

impl Row for Account {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: PlayerId(row.get("id")?),
            league: read_league(&row.get::<String>("league")?)?,
            name: row.get("name")?,
            watch_code: row.get("watch_code")?,
            audience: read_audience(&row.get::<String>("audience")?),
            is_banned: row.get::<Option<i64>>("banned_at")?.is_some(),
            created_at: row.get("created_at")?,
            device: None,
        })
    }
}

pub fn read_league(name: &str) -> Result<League> {
    League::named(name).ok_or_else(|| Error::unreadable("league", name))
}

/// A choice that only a later release knows shows nothing.
pub fn read_audience(name: &str) -> Audience {
    name.parse().unwrap_or(Audience::Nobody)
}

impl Store {
    pub async fn add_players(
        &self,
        league: League,
        players: Vec<NewPlayer>,
        now: Timestamp,
    ) -> Result<Vec<Account>> {
        let rows =
            players.iter().map(|it| json!([it.name, it.watch_code, <&str>::from(it.audience)]));
        let insert = sql_with_rows!(
            "INSERT INTO players (league, created_at, name, watch_code, audience)
             SELECT $1, $2, value ->> 0, value ->> 1, value ->> 2", from "$3",
            "RETURNING id, league, name, watch_code, audience, banned_at, created_at"
        );
        let insert = insert.bind(league).bind(now).bind_rows(rows);
        self.transact(move |mut db| {
            Box::pin(async move {
                let rows: Vec<Account> = db.all(insert).await?;
                let mut by_code: HashMap<_, _> =
                    rows.into_iter().map(|row| (row.watch_code.clone(), row)).collect();
                let mut accounts = Vec::new();
                let mut tokens = Vec::new();
                for NewPlayer { watch_code, token, .. } in players {
                    let row = by_code.remove(&watch_code).ok_or(sqlx::Error::RowNotFound)?;
                    tokens.push((row.id, token));
                    accounts.push(row);
                }
                db.execute(NewToken::insert_all(&tokens, now)).await?;
                Ok(accounts)
            })
        })
        .await
    }

    pub async fn player(&self, id: PlayerId) -> Result<Option<Account>> {
        self.optional(with_columns!("SELECT", "FROM players WHERE id = $1").bind(id)).await
    }

    /// With the token's last noted visit.
    pub async fn player_with_token(
        &self,
        token_hash: [u8; 32],
    ) -> Result<Option<(Account, Option<Timestamp>)>> {
        let query = with_columns!(
            "SELECT",
            ", (SELECT seen_at FROM tokens WHERE hash = $1) AS seen_at
             FROM players WHERE id = (SELECT player_id FROM tokens WHERE hash = $1)"
        );
        let Some(row) = self.rows(query.bind(token_hash.to_vec())).await?.pop() else {
            return Ok(None);
        };
        let device = Some(DeviceId::of(&token_hash));
        Ok(Some((Account { device, ..Account::read(&row)? }, row.get("seen_at")?)))
    }

    pub async fn player_with_watch_code(&self, code: &str) -> Result<Option<Account>> {
        self.optional(with_columns!("SELECT", "FROM players WHERE watch_code = $1").bind(code))
            .await
    }

    pub async fn player_with_friend_code(&self, code: &str) -> Result<Option<Account>> {
        let query = with_columns!("SELECT", "FROM players WHERE friend_code = $1");
        self.optional(query.bind(code)).await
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

    async fn update_account(&self, update: Statement) -> Result<Account> {
        self.write(update).await?.ok_or_else(no_player)
    }
}

pub fn no_player() -> Error {
    Error::not_found("player")
}
