//! Old runs, databases from later releases, and what a start leaves to defaults.

use std::{os::unix::fs::MetadataExt, process::Stdio, time::Duration};

use parlor_faults::Process;
use parlor_shared::protocol::{RunId, api::RunPage};
use tempfile::TempDir;

use super::parlor_on;
use crate::{
    command::{parlor, refusal},
    harness::{BackEnd, Site, eventually},
};

on_both_back_ends!(a_later_database_stops_the_start_unless_its_migrations_are_rolling);

const DAY: Duration = Duration::from_hours(24);

async fn a_later_database_stops_the_start_unless_its_migrations_are_rolling(mut site: Site) {
    let folder = TempDir::new().unwrap();
    site.kill().await;
    let migrate = async |version, name| {
        let note = format!(
            "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
             SELECT {version}, '{name}', success, checksum, 0 FROM _sqlx_migrations WHERE version = 1"
        );
        site.database.execute(&note).await;
    };
    migrate(9001, "an index rolling").await;
    let mut command = parlor_on(&site.database, folder.path());
    let mut server = Process::serve(command.stderr(Stdio::null())).await.unwrap();
    server.signal("TERM").await.unwrap();
    assert!(server.ended().await.unwrap().success());

    migrate(9002, "new runs").await;
    let said = refusal(&mut parlor_on(&site.database, folder.path())).await;
    assert!(said.contains(r#"upgraded by a later Parlor (migration 9002, "new runs")"#), "{said}");
}

#[tokio::test]
async fn empty_variables_mean_defaults_and_a_new_data_folder_is_private() {
    let scratch = TempDir::new().unwrap();
    let mut command = parlor(scratch.path());
    for name in ["DATA_DIR", "DATABASE_URL", "OPERATOR_TOKEN", "KEEP_RUNS", "LANGUAGE", "LOG"] {
        command.env(format!("PARLOR_{name}"), "");
    }
    let _server = Process::serve(command.stderr(Stdio::null())).await.unwrap();
    let folder = scratch.path().join("parlor-data");
    assert!(folder.join("parlor.db").exists() && folder.join("operator-token").exists());
    assert_eq!(folder.metadata().unwrap().mode() & 0o777, 0o700);
}

#[tokio::test]
async fn old_runs_are_erased_but_not_dailies_bests_or_open_ones() {
    for back_end in [BackEnd::Sqlite, BackEnd::PostgresAndRedis] {
        let mut site = Site::configured(back_end, |config| config.keep_runs = Some(7 * DAY)).await;
        let mut player = site.guest().await;
        let best = player.start("stack", "slide-5").await.run.id;
        player.win().await;
        let daily = player.race(&site, "pour").await.run.id;
        player.resign().await;
        let open = player.start("blocks", "classic").await.run.id;
        player.play(1).await;
        let mut given_up = Vec::new();
        for days_later in [0, 2, 0] {
            site.clock.advance(days_later * DAY);
            given_up.push(player.start("pour", "easy").await.run.id);
            player.resign().await;
        }

        site.clock.advance(6 * DAY);
        site.restart_with_jobs_due().await;
        eventually("the old run's end", async || site.database.count("runs").await < 6).await;
        let history: RunPage = site.get(&player, "/me/runs").await;
        let finished: Vec<RunId> = history.runs.iter().map(|finished| finished.run.id).collect();
        assert_eq!(finished, [given_up[2], given_up[1], daily, best]);
        let logged = "SELECT run_id FROM actions UNION SELECT run_id FROM packed_logs ORDER BY 1";
        let logs = site.database.column::<i64>(logged).await;
        assert_eq!(logs, [best, daily, open, given_up[1], given_up[2]].map(|run| run.0));
    }
}
