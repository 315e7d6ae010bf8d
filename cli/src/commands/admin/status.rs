//! `parlor admin status`.

use anyhow::ensure;
use parlor_server::{Health, Saving, counted};

use crate::commands::wording;

const RUNS_NAMED: usize = 10;

pub fn describe(health: &Health) -> String {
    let Health { version, node, sockets, open_runs, journal_lag_ms, leaderboard_lag_ms, .. } =
        health;
    let [database, live] = [&health.database, &health.live]
        .map(|it| format!("{}, {}", it.name, if it.is_up { "up" } else { "DOWN" }));
    format!(
        "Parlor {version}, node {node}\n\
         database  {database}\n\
         live      {live}\n\
         load      {sockets} sockets, {open_runs} runs in play\n\
         journal   {journal_lag_ms} ms behind\n\
         saving    {}\n\
         rankings  {leaderboard_lag_ms} ms behind",
        saving(health)
    )
}

fn saving(Health { saving, saving_failure, runs_set_aside, .. }: &Health) -> String {
    let mut line = match saving {
        Saving::Up => "up",
        Saving::Degraded => "DEGRADED",
        Saving::Down => "DOWN",
    }
    .to_owned();
    if !runs_set_aside.is_empty() {
        let ids: Vec<_> = runs_set_aside.iter().take(RUNS_NAMED).map(ToString::to_string).collect();
        let count = counted(runs_set_aside.len() as i64, "run");
        line += &format!(", {count} set aside ({})", ids.join(", "));
    }
    if let Some(failure) = saving_failure {
        line += &format!(": {}", wording::text(failure));
    }
    line
}

pub fn verdict(health: &Health) -> anyhow::Result<()> {
    ensure!(health.database.is_up && health.live.is_up, "a back end is down");
    ensure!(health.saving != Saving::Down, "the node cannot save");
    ensure!(health.runs_set_aside.is_empty(), "some runs cannot be saved");
    ensure!(health.leaderboard_lag_ms == 0, "the leaderboards are behind");
    Ok(())
}
