//! Players' accounts.

mod devices;
mod keys;

use std::collections::HashMap;

use parlor_shared::{
    day::Timestamp,
    protocol::{Audience, PlayerId, Role},
};
use serde_json::json;

pub use self::{
    devices::{
        NewToken, VISIT_INTERVAL, has_another_way_in, list_devices, note_visits, other_way_in,
        remove_device, signed_in_devices,
    },
    keys::{
        add_unconfirmed_key, confirm_recovery_key, has_recovery_code, player_with_key, redeem_key,
        set_pairing_key, set_recovery_key,
    },
};
use super::{
    account::{Account, DeviceId},
    given_names::given_name,
};
use crate::platform::{
    db::{AnyRow, Connection, Database, Row, Statement, sql, sql_with_ids, sql_with_rows},
    error::{Error, Result},
    population::Population,
};

pub struct NewPlayer {
    pub reads_khmer: bool,
    pub watch_code: String,
    pub audience: Audience,
    pub token: NewToken,
}

macro_rules! with_account_columns {
    ($before:literal, $after:literal) => {
        sql(concat!(
            $before,
            " id, league, name, watch_code, audience, role, has_clubs, banned_at, created_at ",
            $after
        ))
    };
}

pub(crate) use with_account_columns;

impl Row for Account {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: PlayerId(row.get("id")?),
            population: Population::read(&row.get::<String>("league")?)?,
            name: row.get("name")?,
            watch_code: row.get("watch_code")?,
            audience: read_audience(&row.get::<String>("audience")?),
            role: read_role(row.get("role")?),
            has_clubs: row.get("has_clubs")?,
            is_banned: row.get::<Option<i64>>("banned_at")?.is_some(),
            created_at: row.get("created_at")?,
            device: None,
        })
    }
}

/// A choice that only a later release knows shows nothing.
pub fn read_audience(name: &str) -> Audience {
    name.parse().unwrap_or(Audience::Nobody)
}

pub fn read_role(name: Option<String>) -> Option<Role> {
    name?.parse().ok()
}

/// Nobody is added unless `invitation` returns a row, in the same transaction.
pub async fn add_players(
    db: &Database,
    population: Population,
    players: Vec<NewPlayer>,
    invitation: Option<Statement>,
    now: Timestamp,
) -> Result<Vec<Account>> {
    let rows = players.iter().map(|it| json!([it.watch_code, <&str>::from(it.audience)]));
    let insert = sql_with_rows!(
        "INSERT INTO players (league, created_at, name, watch_code, audience)
         SELECT $1, $2, '', value ->> 0, value ->> 1", from "$3",
        "RETURNING id, league, name, watch_code, audience, role, has_clubs, banned_at, created_at"
    );
    let insert = insert.bind(population).bind(now).bind_rows(rows);
    db.transact(move |mut connection| {
        Box::pin(async move {
            if let Some(invitation) = invitation {
                connection.optional::<()>(invitation).await?.ok_or_else(no_invitation)?;
            }
            let rows: Vec<Account> = connection.all(insert).await?;
            let mut by_code: HashMap<_, _> =
                rows.into_iter().map(|row| (row.watch_code.clone(), row)).collect();
            let mut accounts = Vec::new();
            let mut tokens = Vec::new();
            for NewPlayer { watch_code, token, reads_khmer, .. } in players {
                let row = by_code.remove(&watch_code).ok_or(sqlx::Error::RowNotFound)?;
                tokens.push((row.id, token));
                accounts.push(Account { name: given_name(row.id, reads_khmer), ..row });
            }
            connection.execute(save_names(&accounts)).await?;
            connection.execute(NewToken::insert_all(&tokens, now)).await?;
            Ok(accounts)
        })
    })
    .await
}

/// A given name follows from the id, which only the insert decides.
fn save_names(accounts: &[Account]) -> Statement {
    let update = sql_with_rows!(
        "UPDATE players SET name = value ->> 1", from "$1",
        "WHERE players.id = CAST(value ->> 0 AS BIGINT) AND players.id", in "$2"
    );
    let names = accounts.iter().map(|account| json!([account.id, account.name]));
    update.bind_rows(names).bind_ids(accounts.iter().map(|account| account.id))
}

pub async fn find_player(db: &Database, id: PlayerId) -> Result<Option<Account>> {
    db.optional(with_account_columns!("SELECT", "FROM players WHERE id = $1").bind(id)).await
}

/// A token's player, and its last noted visit.
#[derive(Clone)]
pub struct TokenHolder {
    pub account: Account,
    pub seen_at: Option<Timestamp>,
}

/// One for each hash, in order.
pub async fn token_holders(db: &Database, hashes: &[[u8; 32]]) -> Result<Vec<Option<TokenHolder>>> {
    // Not a plain join, which Postgres begins with all the players until it has statistics.
    let query = Statement::per_dialect(
        "SELECT hash, seen_at, player.* FROM tokens, LATERAL
             (SELECT id, league, name, watch_code, audience, role, has_clubs, banned_at, created_at
              FROM players WHERE id = player_id LIMIT 1) AS player
         WHERE hash = ANY($1)",
        "SELECT hash, seen_at, id, league, name, watch_code, audience, role, has_clubs, banned_at,
             players.created_at
         FROM tokens JOIN players ON id = player_id
         WHERE hash IN (SELECT unhex(value) FROM json_each($1))",
    );
    let mut holders = HashMap::new();
    for row in db.rows(query.bind(Vec::from_iter(hashes.iter().map(Vec::from)))).await? {
        let hash: Vec<u8> = row.get("hash")?;
        let account = Account { device: Some(DeviceId::of(&hash)), ..Account::read(&row)? };
        holders.insert(hash, TokenHolder { account, seen_at: row.get("seen_at")? });
    }
    Ok(hashes.iter().map(|hash| holders.get(&hash[..]).cloned()).collect())
}

pub async fn player_with_watch_code(db: &Database, code: &str) -> Result<Option<Account>> {
    db.optional(with_account_columns!("SELECT", "FROM players WHERE watch_code = $1").bind(code))
        .await
}

/// As JSON, one for each player, in order.
pub async fn read_settings(db: &Database, players: &[PlayerId]) -> Result<Vec<Option<String>>> {
    let query = sql_with_ids!("SELECT id, settings FROM players WHERE id", in "$1");
    let rows: Vec<(i64, String)> = db.all(query.bind_ids(players.iter().copied())).await?;
    let settings: HashMap<_, _> = rows.into_iter().collect();
    Ok(players.iter().map(|player| settings.get(&player.0).cloned()).collect())
}

pub async fn set_settings(
    db: &Database,
    player: PlayerId,
    settings: &serde_json::Value,
) -> Result<()> {
    let update = sql("UPDATE players SET settings = $2 WHERE id = $1");
    db.execute(update.bind(player).bind(settings.to_string())).await
}

pub fn no_invitation() -> Error {
    Error::not_found("invitation; it may be mistyped, used up, withdrawn or expired")
}

pub fn no_player() -> Error {
    Error::not_found("player")
}

/// Makes changes to one player's rows take turns, until the transaction ends.
pub async fn lock_player(connection: &mut Connection<'_>, player: PlayerId) -> Result<()> {
    let lock = sql("UPDATE players SET coins = coins WHERE id = $1 RETURNING id");
    connection.optional::<()>(lock.bind(player)).await?.ok_or_else(no_player)
}
