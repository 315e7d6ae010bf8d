//! Players and their tokens.

use parlor_shared::{
    day::Timestamp,
    protocol::{Me, Player, PlayerId},
};

use super::{Statement, Store, sql};
use crate::{
    error::{Error, Result},
    league::League,
};

#[derive(Debug, Clone)]
pub struct Account {
    pub id: PlayerId,
    pub league: League,
    pub name: String,
    pub watch_code: String,
}

impl Account {
    pub fn me(&self) -> Me {
        Me { id: self.id, name: self.name.clone(), watch_code: self.watch_code.clone() }
    }

    pub fn player(&self) -> Player {
        Player { id: self.id, name: self.name.clone() }
    }
}

pub struct NewPlayer {
    pub name: String,
    pub watch_code: String,
    pub token_hash: [u8; 32],
}

pub(super) fn read_league(name: &str) -> Result<League> {
    League::named(name).ok_or_else(|| Error::unreadable("league", name))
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
                for NewPlayer { name, watch_code, token_hash } in players {
                    let player = sql("INSERT INTO players (league, name, watch_code, created_at)
                         VALUES ($1, $2, $3, $4) RETURNING id");
                    let player = player.bind(league).bind(&*name).bind(&*watch_code).bind(now);
                    let (id,) = db.optional(player).await?.ok_or(sqlx::Error::RowNotFound)?;
                    let token =
                        sql("INSERT INTO tokens (hash, player_id, created_at) VALUES ($1, $2, $3)");
                    db.execute(token.bind(token_hash.to_vec()).bind(id).bind(now)).await?;
                    accounts.push(Account { id: PlayerId(id), league, name, watch_code });
                }
                Ok(accounts)
            })
        })
        .await
    }

    pub async fn player_with_token(&self, token_hash: [u8; 32]) -> Result<Option<Account>> {
        let query = sql("SELECT id, league, name, watch_code FROM players
             WHERE id = (SELECT player_id FROM tokens WHERE hash = $1)");
        self.account(query.bind(token_hash.to_vec())).await
    }

    pub async fn player_with_watch_code(&self, code: &str) -> Result<Option<Account>> {
        let query = sql("SELECT id, league, name, watch_code FROM players WHERE watch_code = $1");
        self.account(query.bind(code)).await
    }

    pub async fn rename_player(&self, player: PlayerId, name: &str) -> Result<()> {
        let update = sql("UPDATE players SET name = $2 WHERE id = $1").bind(player).bind(name);
        self.write::<()>(update).await.map(drop)
    }

    async fn account(&self, query: Statement) -> Result<Option<Account>> {
        let read = |(id, league, name, watch_code): (i64, String, String, String)| {
            Ok(Account { id: PlayerId(id), league: read_league(&league)?, name, watch_code })
        };
        self.optional(query).await?.map(read).transpose()
    }
}
