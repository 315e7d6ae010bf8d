//! What an operator does with an installation: watch it, copy it, trim it and upgrade it.

mod monitoring;
mod transfer;
mod upkeep;

use std::path::Path;

use tokio::process::Command;

use crate::{
    command::parlor,
    harness::{Database, in_time},
};

/// `parlor`, with the variables that name this database.
fn parlor_on(database: &Database, folder: &Path) -> Command {
    let mut command = parlor(folder);
    match database {
        Database::Sqlite(file) => command.env("PARLOR_DATA_DIR", file.parent().unwrap()),
        Database::Postgres(url) => command.env("PARLOR_DATABASE_URL", url),
    };
    command
}

/// The output of a program that must succeed.
async fn output_of(command: &mut Command) -> String {
    let output = in_time("the program to end", command.output()).await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}
