//! Statements that run on both Postgres and SQLite, so that each is written once.

use std::{any::Any, convert::identity};

use futures_util::future::BoxFuture;
use parlor_shared::{
    day::Day,
    protocol::{ClubId, PlayerId, RunId},
};
use sqlx::{
    Arguments, AssertSqlSafe, Decode, FromRow, PgConnection, Postgres, Row as _, Sqlite,
    SqliteConnection, Type,
    postgres::{PgArguments, PgRow},
    sqlite::{SqliteArguments, SqliteRow},
};

use crate::platform::{error::Result, population::Population};

/// A row as its database sent it.
pub enum AnyRow {
    Postgres(PgRow),
    Sqlite(SqliteRow),
}

impl AnyRow {
    pub fn get<T>(&self, column: &str) -> Result<T>
    where
        T: for<'r> Decode<'r, Postgres>
            + Type<Postgres>
            + for<'r> Decode<'r, Sqlite>
            + Type<Sqlite>,
    {
        Ok(match self {
            Self::Postgres(row) => row.try_get(column)?,
            Self::Sqlite(row) => row.try_get(column)?,
        })
    }
}

/// What a query's rows are read as. A tuple takes the columns in order.
pub trait Row: Sized {
    fn read(row: &AnyRow) -> Result<Self>;
}

impl<T: for<'r> FromRow<'r, PgRow> + for<'r> FromRow<'r, SqliteRow>> Row for T {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(match row {
            AnyRow::Postgres(row) => T::from_row(row)?,
            AnyRow::Sqlite(row) => T::from_row(row)?,
        })
    }
}

/// The body of a transaction.
pub trait Work<T>:
    for<'c> FnOnce(Connection<'c>) -> BoxFuture<'c, Result<T>> + Send + 'static
{
}

impl<T, F> Work<T> for F where
    F: for<'c> FnOnce(Connection<'c>) -> BoxFuture<'c, Result<T>> + Send + 'static
{
}

/// A transaction with the type of its result erased, so that the code which runs it is compiled once.
pub type AnyWork = Box<dyn Work<AnyResult>>;
pub type AnyResult = Box<dyn Any + Send>;

pub struct Statement {
    postgres: &'static str,
    sqlite: &'static str,
    values: Vec<Value>,
}

pub fn sql(text: &'static str) -> Statement {
    Statement { postgres: text, sqlite: text, values: Vec::new() }
}

/// A statement that tests columns against bound lists of ids or names, which the dialects spell apart.
macro_rules! sql_with_ids {
    ($($before:expr, in $ids:literal),+ $(; $after:literal)?) => {
        $crate::platform::db::Statement::per_dialect(
            concat!($($before, " = ANY(", $ids, ") "),+ $(, $after)?),
            concat!($($before, " IN (SELECT value FROM json_each(", $ids, ")) "),+ $(, $after)?),
        )
    };
}
pub(crate) use sql_with_ids;

/// A statement that reads [bound rows](Statement::bind_rows), whose cells are `value ->> 0` and so
/// on. An update also lists its ids, so that no plan of Postgres's can read the whole table.
macro_rules! sql_with_rows {
    ($before:literal, from $rows:literal, $after:literal $(, in $ids:literal)?) => {
        $crate::platform::db::Statement::per_dialect(
            concat!(
                $before, " FROM jsonb_array_elements(CAST(", $rows, " AS jsonb)) ", $after
                $(, " = ANY(", $ids, ")")?
            ),
            concat!(
                $before, " FROM json_each(", $rows, ") ", $after
                $(, " IN (SELECT ids.value FROM json_each(", $ids, ") AS ids)")?
            ),
        )
    };
}
pub(crate) use sql_with_rows;

impl Statement {
    pub fn per_dialect(postgres: &'static str, sqlite: &'static str) -> Self {
        Self { postgres, sqlite, values: Vec::new() }
    }

    /// Gives the next of `$1`, `$2`… its value.
    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    /// Each row is a JSON array.
    pub fn bind_rows(self, rows: impl IntoIterator<Item = serde_json::Value>) -> Self {
        self.bind(rows.into_iter().collect::<serde_json::Value>().to_string())
    }

    pub fn bind_ids(self, players: impl IntoIterator<Item = PlayerId>) -> Self {
        self.bind(players.into_iter().map(|player| player.0).collect::<Vec<_>>())
    }
}

pub enum Value {
    Int(Option<i64>),
    Text(Option<String>),
    Bytes(Vec<u8>),
    Bool(bool),
    Ids(Vec<i64>),
    Names(Vec<String>),
    /// SQLite gets them as JSON, each in hexadecimal.
    Blobs(Vec<Vec<u8>>),
}

macro_rules! values {
    ($($type:ty => |$value:ident| $conversion:expr;)*) => {
        $(impl From<$type> for Value {
            fn from($value: $type) -> Self {
                $conversion
            }
        })*
    };
}

values! {
    i64 => |int| Self::Int(Some(int));
    u32 => |int| Self::Int(Some(int.into()));
    Option<i64> => |int| Self::Int(int);
    ClubId => |id| id.0.into();
    PlayerId => |id| id.0.into();
    RunId => |id| id.0.into();
    &str => |text| text.to_owned().into();
    String => |text| Self::Text(Some(text));
    Option<String> => |text| Self::Text(text);
    Day => |day| day.to_string().into();
    Population => |population| population.name().into();
    Vec<u8> => |bytes| Self::Bytes(bytes);
    bool => |flag| Self::Bool(flag);
    Vec<i64> => |ids| Self::Ids(ids);
    Vec<String> => |names| Self::Names(names);
    Vec<Vec<u8>> => |blobs| Self::Blobs(blobs);
}

macro_rules! arguments {
    ($type:ty, $values:expr, $encode_list:expr, $encode_blobs:expr) => {{
        let mut arguments = <$type>::default();
        for value in $values {
            match value {
                Value::Int(int) => arguments.add(int),
                Value::Text(text) => arguments.add(text),
                Value::Bytes(bytes) => arguments.add(bytes),
                Value::Bool(flag) => arguments.add(flag),
                Value::Ids(ids) => arguments.add($encode_list(ids)),
                Value::Names(names) => arguments.add($encode_list(names)),
                Value::Blobs(blobs) => arguments.add($encode_blobs(blobs)),
            }
            .map_err(sqlx::Error::Encode)?;
        }
        arguments
    }};
}

fn postgres_arguments(values: Vec<Value>) -> Result<PgArguments> {
    Ok(arguments!(PgArguments, values, identity, identity))
}

/// Each becomes a part of one `WITH`, and its `$1`, `$2`… follow on from those before it.
fn joined_for_postgres(statements: &[Statement]) -> String {
    let mut parts = Vec::new();
    let mut earlier_values = 0;
    for (number, statement) in statements.iter().enumerate() {
        let renumber = |piece: &str| {
            let rest = piece.trim_start_matches(|it: char| it.is_ascii_digit());
            match piece[..piece.len() - rest.len()].parse::<usize>() {
                Ok(place) => format!("${}{rest}", earlier_values + place),
                Err(_) => piece.to_owned(),
            }
        };
        let text: String = statement.postgres.split('$').map(renumber).collect();
        parts.push(format!("part_{number} AS ({text})"));
        earlier_values += statement.values.len();
    }
    format!("WITH {} SELECT 1", parts.join(", "))
}

fn as_json(list: impl Into<serde_json::Value>) -> String {
    list.into().to_string()
}

fn as_hex_json(blobs: Vec<Vec<u8>>) -> String {
    as_json(Vec::from_iter(blobs.into_iter().map(hex::encode)))
}

pub enum Connection<'c> {
    Postgres(&'c mut PgConnection),
    Sqlite(&'c mut SqliteConnection),
}

impl Connection<'_> {
    pub async fn fetch(&mut self, statement: Statement) -> Result<Vec<AnyRow>> {
        Ok(match self {
            Self::Postgres(connection) => {
                let query =
                    sqlx::query_with(statement.postgres, postgres_arguments(statement.values)?);
                query.map(AnyRow::Postgres).fetch_all(&mut **connection).await?
            }
            Self::Sqlite(connection) => {
                let arguments = arguments!(SqliteArguments, statement.values, as_json, as_hex_json);
                let query = sqlx::query_with(statement.sqlite, arguments);
                query.map(AnyRow::Sqlite).fetch_all(&mut **connection).await?
            }
        })
    }

    /// Runs writes that return no rows, and of which none depends on another. On Postgres they share
    /// one round trip.
    pub async fn execute_together(&mut self, statements: Vec<Statement>) -> Result<()> {
        if let Self::Postgres(connection) = self {
            let text = AssertSqlSafe(joined_for_postgres(&statements));
            let values = statements.into_iter().flat_map(|statement| statement.values).collect();
            sqlx::query_with(text, postgres_arguments(values)?).execute(&mut **connection).await?;
            return Ok(());
        }
        for statement in statements {
            self.execute(statement).await?;
        }
        Ok(())
    }

    pub async fn all<T: Row>(&mut self, statement: Statement) -> Result<Vec<T>> {
        self.fetch(statement).await?.iter().map(T::read).collect()
    }

    pub async fn optional<T: Row>(&mut self, statement: Statement) -> Result<Option<T>> {
        self.fetch(statement).await?.last().map(T::read).transpose()
    }

    /// Runs each statement with the player as `$1`.
    pub async fn execute_for(
        &mut self,
        player: PlayerId,
        statements: &[&'static str],
    ) -> Result<()> {
        for text in statements {
            self.execute(sql(text).bind(player)).await?;
        }
        Ok(())
    }

    pub async fn execute(&mut self, statement: Statement) -> Result<()> {
        self.fetch(statement).await.map(drop)
    }
}
