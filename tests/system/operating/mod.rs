//! What an operator does with an installation: watch it, copy it, trim it and upgrade it.

mod data_folder;
mod monitoring;
mod operator_token;
mod run_details;
mod scripts;
mod shared_services;
mod transfer;
mod upkeep;

use std::{net::SocketAddr, path::Path};

use parlor_shared::games::CATALOG;
use tokio::process::Command;

use crate::{
    command::parlor,
    harness::{Database, Player, in_time},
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

/// A new guest of a real process.
async fn guest_at(address: SocketAddr) -> Player {
    let http = crate::harness::contract::http_client();
    let guest = http.post(format!("http://{address}/api/v1/guests")).send().await.unwrap();
    Player::connect(address, guest.json().await.unwrap(), CATALOG).await
}
