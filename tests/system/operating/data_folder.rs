//! What the data folder holds, who can read it, and what a start says of it.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{FileExt, PermissionsExt},
    path::Path,
    process::Stdio,
};

use parlor_faults::Process;
use parlor_shared::protocol::Me;
use serde_json::json;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{guest_at, output_of, parlor_on};
use crate::{
    command::parlor,
    harness::{BackEnd, Database, Site, eventually, in_time},
};

fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[tokio::test]
async fn after_each_sigterm_the_database_file_alone_holds_everything() {
    let folder = TempDir::new().unwrap();
    for stops in 1..=6 {
        let mut server = Process::serve(parlor(folder.path()).stderr(Stdio::null())).await.unwrap();
        let mut player = guest_at(server.address).await;
        player.start("blocks", "classic").await;
        player.play(3).await;
        server.signal("TERM").await.unwrap();
        assert!(server.ended().await.unwrap().success());

        let copy = folder.path().join(format!("copy-{stops}.db"));
        fs::copy(folder.path().join("parlor-data/parlor.db"), &copy).unwrap();
        let copy = Database::Sqlite(copy);
        assert_eq!(copy.column::<String>("PRAGMA integrity_check").await, ["ok"]);
        assert_eq!(copy.count("actions").await, 3 * stops);
    }
}

#[tokio::test]
async fn a_start_names_its_database_and_says_when_that_is_new() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().canonicalize().unwrap().join("parlor-data/parlor.db");
    for words in ["This is a NEW database, with no players yet:", "The database is"] {
        let mut command = parlor(folder.path());
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        in_time("the address", lines.next_line()).await.unwrap();
        assert_eq!(lines.next_line().await.unwrap(), Some(format!("{words} {}", file.display())));
        server.kill().await.unwrap();
    }
}

#[tokio::test]
async fn an_interrupted_backup_leaves_nothing_that_stays() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let folder = TempDir::new().unwrap();
    let back_up = || parlor_on(&site.database, folder.path());
    let database = parlor_faults::Database::Postgres(site.database.url().unwrap().into());
    let mut locker = database.connect().await.unwrap();
    locker.execute("BEGIN; LOCK ledger").await.unwrap();
    for (signal, left) in [("-INT", 0), ("-KILL", 1)] {
        let mut backup = back_up().args(["backup", "a.db"]).stderr(Stdio::null()).spawn().unwrap();
        let is_writing = |name: &String| names_in(&folder.path().join(name)).len() > 1;
        eventually("a draft", async || names_in(folder.path()).iter().any(is_writing)).await;
        let kill = format!("kill {signal} {}", backup.id().unwrap());
        output_of(tokio::process::Command::new("sh").args(["-c", &kill])).await;
        assert!(!in_time("its end", backup.wait()).await.unwrap().success());
        assert_eq!(names_in(folder.path()).len(), left, "after {signal}");
    }
    locker.execute("ROLLBACK").await.unwrap();
    output_of(back_up().args(["backup", "a.db"])).await;
    assert_eq!(names_in(folder.path()), ["a.db"]);
    assert_eq!(folder.path().join("a.db").metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[tokio::test]
async fn only_its_owner_can_read_the_database_in_a_folder_that_is_open_to_all() {
    let mut site = Site::start(BackEnd::Sqlite).await;
    let folder = site.config.data_dir.clone();
    let files = ["parlor.db", "parlor.db-wal", "parlor.db-shm"].map(|name| folder.join(name));
    let modes = || files.each_ref().map(|it| it.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes(), [0o600; 3]);

    site.kill().await;
    for path in files.iter().filter(|file| file.exists()).chain([&folder]) {
        fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
    }
    site.revive().await;
    assert_eq!(modes(), [0o600; 3]);
}

#[tokio::test]
async fn an_erased_name_is_in_no_file() {
    let site = Site::start(BackEnd::Sqlite).await;
    let [mut player, friend, blocker] = site.guests().await;
    let names = ["Sokunthea Old", "Sokunthea the Second"];
    for name in names {
        player.api.text("PATCH /me", json!({ "name": name })).await;
    }
    player.befriend(&friend).await;
    player.race(&site, "stack").await;
    player.win().await;
    blocker.api.order(&format!("PUT /me/blocks/{}", player.id())).await;
    let files_with_name = || {
        let folder = &site.config.data_dir;
        let has_name = |file: &String| {
            String::from_utf8_lossy(&fs::read(folder.join(file)).unwrap()).contains("Sokunthea")
        };
        // Opening the index would end this process's locks on it.
        let files = names_in(folder).into_iter().filter(|file| !file.ends_with("-shm"));
        files.filter(has_name).count()
    };
    assert!(files_with_name() > 0);

    player.api.order("DELETE /me").await;
    eventually("the name's end", async || files_with_name() == 0).await;
}

#[tokio::test]
async fn no_copy_of_an_erased_name_stays_in_a_page_that_it_has_moved_out_of() {
    let mut site = Site::start(BackEnd::Sqlite).await;
    let [erased, other] = site.guests().await;
    let file = site.config.data_dir.join("parlor.db");
    let page_start = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size
        WHERE name = 'players'";
    let unused_space = site.database.column::<i64>(page_start).await[0] as u64 + 100;
    site.restart().await;
    site.kill().await;
    // SQLite leaves such a copy now and then, as it balances pages.
    let writable = fs::File::options().write(true).open(&file).unwrap();
    writable.write_all_at(b"Sokunthea", unused_space).unwrap();
    drop(writable);
    site.revive().await;

    erased.api.order("DELETE /me").await;
    let has_copy = || String::from_utf8_lossy(&fs::read(&file).unwrap()).contains("Sokunthea");
    eventually("the copy's end", async || !has_copy()).await;
    assert_eq!(other.api.get::<Me>("/me").await, other.guest.me);
}
