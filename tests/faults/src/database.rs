//! A look into a server's database, on either back end.

use std::path::PathBuf;

use sqlx::{
    AssertSqlSafe, Connection, FromRow, PgConnection, SqliteConnection, postgres::PgRow,
    sqlite::SqliteRow,
};

#[derive(Clone)]
pub enum Database {
    Sqlite(PathBuf),
    Postgres(String),
}

pub enum Link {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

impl Database {
    pub async fn connect(&self) -> sqlx::Result<Link> {
        Ok(match self {
            Self::Sqlite(file) => {
                Link::Sqlite(SqliteConnection::connect(&file.to_string_lossy()).await?)
            }
            Self::Postgres(url) => Link::Postgres(PgConnection::connect(url).await?),
        })
    }
}

impl Link {
    pub async fn execute(&mut self, sql: &str) -> sqlx::Result<()> {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql));
        match self {
            Self::Sqlite(link) => sql.execute(link).await.map(drop),
            Self::Postgres(link) => sql.execute(link).await.map(drop),
        }
    }

    pub async fn rows<T>(&mut self, sql: &str) -> sqlx::Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let sql = AssertSqlSafe(sql);
        match self {
            Self::Sqlite(link) => sqlx::query_as(sql).fetch_all(link).await,
            Self::Postgres(link) => sqlx::query_as(sql).fetch_all(link).await,
        }
    }
}
