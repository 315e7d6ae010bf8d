//! Where the data is, and the commands that copy all of it.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use parlor_server::{ServiceUrl, backup};
use parlor_shared::operator::DEFAULT_DATA_DIR;

use super::{Failure, block_on, print, signals::stop_signal};

#[derive(clap::Args)]
pub struct Storage {
    /// Folder for the SQLite database and the operator token
    #[arg(long, env = "PARLOR_DATA_DIR", default_value = DEFAULT_DATA_DIR, value_name = "FOLDER")]
    pub data_dir: PathBuf,
    /// Use Postgres in place of SQLite: postgres://user:password@host/database
    #[arg(long, env = "PARLOR_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Copy the database into a new file; the server may keep running
    Backup {
        /// The file to write, which must not exist
        file: PathBuf,
        #[command(flatten)]
        storage: Storage,
    },
    /// Fill a new data folder or an empty Postgres database from a backup of either
    Restore {
        /// A file that `parlor backup` wrote
        file: PathBuf,
        #[command(flatten)]
        storage: Storage,
    },
    /// Copy a stopped server's SQLite database into an empty Postgres database
    MoveToPostgres(Storage),
}

impl Storage {
    pub fn database_url(&self) -> anyhow::Result<Option<ServiceUrl>> {
        self.database_url.as_deref().map(ServiceUrl::postgres).transpose()
    }
}

pub fn run(command: Command) -> Result<(), Failure> {
    block_on(Box::pin(async {
        // Dropping the copy removes its temporary files.
        tokio::select! {
            copied = copy(command) => print(&copied.map_err(Failure::BadInput)?),
            () = stop_signal()? => Err(Failure::Failed(anyhow!("interrupted before the end"))),
        }
    }))
}

async fn copy(command: Command) -> anyhow::Result<String> {
    Ok(match command {
        Command::Backup { file, storage } => {
            let url = storage.database_url()?;
            let copied = backup::back_up(url.as_ref(), &storage.data_dir, &file).await?;
            format!("Backed up {copied} into {}.", file.display())
        }
        Command::Restore { file, storage } => {
            let url = storage.database_url()?;
            format!("Restored {}.", backup::restore(&file, url.as_ref(), &storage.data_dir).await?)
        }
        Command::MoveToPostgres(storage) => {
            let url = storage.database_url()?.context("--database-url must say where to")?;
            let copied = backup::move_to_postgres(&storage.data_dir, &url).await?;
            format!("Copied {copied} to {url}. From now on, serve with --database-url.")
        }
    })
}
