//! Migrating, unless the database is from a later Parlor that this one cannot work beside.

use anyhow::{Context, ensure};
use include_dir::{Dir, File, include_dir};
use sqlx::{
    SqlStr,
    migrate::{Migration, MigrationType, Migrator},
};

use super::statement::{Connection, Statement, sql};

static POSTGRES_MIGRATIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../migrations/postgres");
static SQLITE_MIGRATIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../migrations/sqlite");

/// Ends the name of a migration that the release before it can still run on.
const ROLLING: &str = " rolling";

impl Connection<'_> {
    pub async fn migrate(&mut self) -> anyhow::Result<()> {
        let mut migrator = self.migrator();
        for (version, name) in self.applied_migrations().await? {
            ensure!(
                migrator.version_exists(version) || name.ends_with(ROLLING),
                "it was upgraded by a later Parlor (migration {version}, {name:?}); install that \
                 version, or restore a backup from before it"
            );
        }
        migrator.set_ignore_missing(true);
        match self {
            Self::Postgres(connection) => migrator.run_direct(None, &mut **connection, false).await,
            Self::Sqlite(connection) => migrator.run_direct(None, &mut **connection, false).await,
        }
        .context("cannot migrate")
    }

    /// For a copy, which has to know every table and column.
    pub async fn require_present_schema(&mut self) -> anyhow::Result<()> {
        let applied = self.applied_migrations().await?;
        ensure!(!applied.is_empty(), "it holds no Parlor data");
        let migrator = self.migrator();
        let known = migrator.iter().map(|migration| migration.version);
        let is_present = known.eq(applied.into_iter().map(|(version, _)| version));
        ensure!(is_present, "it is of another version of Parlor; use the one that serves it");
        Ok(())
    }

    pub async fn applied_migrations(&mut self) -> anyhow::Result<Vec<(i64, String)>> {
        let find_table = Statement::per_dialect(
            "SELECT 1 WHERE to_regclass('_sqlx_migrations') IS NOT NULL",
            "SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'",
        );
        if self.optional::<()>(find_table).await?.is_none() {
            return Ok(Vec::new());
        }
        Ok(self.all(sql("SELECT version, description FROM _sqlx_migrations ORDER BY 1")).await?)
    }

    fn migrator(&self) -> Migrator {
        let folder = match self {
            Self::Postgres(_) => &POSTGRES_MIGRATIONS,
            Self::Sqlite(_) => &SQLITE_MIGRATIONS,
        };
        let read = |file| migration(file).expect("a migration is named like 0001_runs.sql");
        Migrator::with_migrations(folder.files().map(read).collect())
    }
}

fn migration(file: &'static File<'static>) -> Option<Migration> {
    let (version, name) = file.path().file_stem()?.to_str()?.split_once('_')?;
    let name = name.replace('_', " ").into();
    let text = SqlStr::from_static(file.contents_utf8()?);
    Some(Migration::new(version.parse().ok()?, name, MigrationType::Simple, text, false))
}
