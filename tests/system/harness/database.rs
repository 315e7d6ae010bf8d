//! A test's own database, and a way to look into it or hold it up.

use std::path::{Path, PathBuf};

use parlor_faults::Link;
use parlor_shared::{game::Deal, protocol::RunId};
use sqlx::{Decode, Postgres, Sqlite, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackEnd {
    Sqlite,
    PostgresAndRedis,
}

fn service_url(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set: use tests/run"))
}

pub fn redis_url() -> String {
    service_url("PARLOR_TEST_REDIS_URL")
}

pub enum Database {
    Sqlite(PathBuf),
    Postgres(String),
}

/// No action can be saved while this lives.
pub struct Stall(Link);

impl Database {
    pub async fn create(back_end: BackEnd, data_dir: &Path) -> Self {
        if back_end == BackEnd::Sqlite {
            return Self::Sqlite(data_dir.join("parlor.db"));
        }
        let admin_url = service_url("PARLOR_TEST_POSTGRES_URL");
        let name = format!("test_{:016x}", rand::random::<u64>());
        Self::Postgres(admin_url.clone()).execute(&format!("CREATE DATABASE {name}")).await;
        let mut url = url::Url::parse(&admin_url).unwrap();
        url.set_path(&name);
        Self::Postgres(url.into())
    }

    pub fn url(&self) -> Option<&str> {
        match self {
            Self::Sqlite(_) => None,
            Self::Postgres(url) => Some(url),
        }
    }

    pub async fn execute(&self, sql: &str) {
        self.connect().await.execute(sql).await.unwrap();
    }

    pub async fn column<T>(&self, sql: &str) -> Vec<T>
    where
        T: for<'r> Decode<'r, Sqlite> + for<'r> Decode<'r, Postgres>,
        T: Type<Sqlite> + Type<Postgres> + Send + Unpin,
    {
        let rows = self.connect().await.rows(sql).await.unwrap();
        rows.into_iter().map(|(value,)| value).collect()
    }

    pub async fn count(&self, rows: &str) -> i64 {
        self.column(&format!("SELECT count(*) FROM {rows}")).await[0]
    }

    /// What a run's deal hides.
    pub async fn secret<T: serde::de::DeserializeOwned>(&self, run: RunId) -> T {
        let stored: Vec<Vec<u8>> =
            self.column(&format!("SELECT deal FROM runs WHERE id = {run}")).await;
        serde_json::from_value(rmp_serde::from_slice::<Deal>(&stored[0]).unwrap().secret).unwrap()
    }

    /// Makes each `event`, such as `INSERT ON actions`, fail where `condition` holds.
    pub async fn reject(&self, event: &str, condition: &str) {
        let trigger =
            format!("CREATE TRIGGER rejection BEFORE {event} FOR EACH ROW WHEN ({condition})");
        self.execute(&match self {
            Self::Sqlite(_) => format!("{trigger} BEGIN SELECT RAISE(ABORT, 'rejected'); END"),
            Self::Postgres(_) => format!(
                "CREATE FUNCTION reject() RETURNS trigger LANGUAGE plpgsql
                 AS $$BEGIN RAISE 'rejected'; END$$; {trigger} EXECUTE FUNCTION reject()"
            ),
        })
        .await;
    }

    pub async fn stop_rejecting(&self) {
        self.execute(match self {
            Self::Sqlite(_) => "DROP TRIGGER rejection",
            Self::Postgres(_) => "DROP FUNCTION reject CASCADE",
        })
        .await;
    }

    pub async fn stall(&self) -> Stall {
        let mut link = self.connect().await;
        match self {
            Self::Sqlite(_) => link.execute("BEGIN IMMEDIATE").await,
            Self::Postgres(_) => link.execute("BEGIN; LOCK actions IN SHARE MODE").await,
        }
        .unwrap();
        Stall(link)
    }

    async fn connect(&self) -> Link {
        let database = match self {
            Self::Sqlite(file) => parlor_faults::Database::Sqlite(file.clone()),
            Self::Postgres(url) => parlor_faults::Database::Postgres(url.clone()),
        };
        database.connect().await.unwrap()
    }
}

impl Stall {
    /// Writes that are waiting fail, since Postgres would commit them even for a dead client.
    pub async fn end(mut self) {
        if let Link::Postgres(_) = self.0 {
            let cut_waiters = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                WHERE datname = current_database() AND wait_event_type = 'Lock'";
            self.0.execute(cut_waiters).await.unwrap();
        }
        self.0.execute("ROLLBACK").await.unwrap();
    }
}
