//! Holds the database against the players' own record, and against itself. It shares the rules
//! with the server, and none of the code that stores.

mod rankings;
mod runs;

use std::{collections::BTreeMap, fmt};

use parlor_loadtest::Record;

pub(crate) use self::rankings::Reader;
use crate::{Cluster, Link};

const FAILURES_SHOWN: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Check {
    #[strum(to_string = "runs whose actions are stored once and in order")]
    Actions,
    #[strum(to_string = "runs that replay to their stored result")]
    Replays,
    #[strum(to_string = "dailies with one ranked result for their player")]
    Dailies,
    #[strum(to_string = "players whose coins equal their ledger and their runs")]
    Coins,
    #[strum(to_string = "live rankings that equal SQL's")]
    Rankings,
    #[strum(to_string = "watchers who ended on their player's board")]
    Watchers,
}

#[derive(Debug, Default)]
pub struct Findings {
    /// How many things each check looked at. One that looked at none has shown nothing.
    pub examined: BTreeMap<Check, usize>,
    pub failures: BTreeMap<Check, Vec<String>>,
    pub actions: usize,
    /// Actions that a player made and the database lacks.
    pub lost: usize,
    /// Stored actions beyond those that were made.
    pub doubled: usize,
    /// Stored actions that are not the ones made.
    pub diverged: usize,
}

impl Findings {
    fn note(&mut self, check: Check, verdict: anyhow::Result<()>) {
        *self.examined.entry(check).or_default() += 1;
        if let Err(failure) = verdict {
            self.failures.entry(check).or_default().push(format!("{failure:#}"));
        }
    }
}

/// Call it when play has stopped and every fault is repaired.
pub async fn check(cluster: &Cluster, record: &Record) -> anyhow::Result<Findings> {
    let mut findings = Findings::default();
    let mut database = cluster.database().connect().await?;
    // One moment's view, since a deadline may still close a run meanwhile.
    let isolation = if cluster.has_services() { "ISOLATION LEVEL REPEATABLE READ" } else { "" };
    database.execute(&format!("BEGIN {isolation}")).await?;
    let earnings = runs::check(&mut database, record, &mut findings).await?;
    check_coins(&mut database, &earnings, &mut findings).await?;
    check_dailies(&mut database, &mut findings).await?;
    database.execute("COMMIT").await?;
    Reader::new(cluster).await?.check(&mut database, &mut findings).await?;
    Ok(findings)
}

async fn check_coins(
    database: &mut Link,
    earnings: &BTreeMap<i64, i64>,
    findings: &mut Findings,
) -> anyhow::Result<()> {
    let query = "SELECT id, players.coins, CAST(coalesce(sum(ledger.coins), 0) AS BIGINT)
        FROM players LEFT JOIN ledger ON player_id = id GROUP BY id, players.coins";
    for (player, coins, ledger) in database.rows::<(i64, i64, i64)>(query).await? {
        let earned = earnings.get(&player).copied();
        if earned.is_some() || coins != 0 || ledger != 0 {
            let earned = earned.unwrap_or(0);
            findings.note(
                Check::Coins,
                holds(coins == ledger && ledger == earned, || {
                    format!(
                        "player {player} has {coins}, by the ledger {ledger}, by the runs {earned}"
                    )
                }),
            );
        }
    }
    Ok(())
}

async fn check_dailies(database: &mut Link, findings: &mut Findings) -> anyhow::Result<()> {
    let query = "SELECT runs.player_id, runs.game, day, count(*), count(bests.run_id),
            count(CASE WHEN result LIKE '%\"is_best\":true%' THEN 1 END)
        FROM runs LEFT JOIN bests ON bests.run_id = runs.id AND bests.board = runs.board
        WHERE kind = 'daily' GROUP BY runs.player_id, runs.game, day";
    for row in database.rows::<(i64, String, String, i64, i64, i64)>(query).await? {
        let (player, game, day, runs, rows, ranked) = row;
        findings.note(Check::Dailies, holds(runs == 1 && rows == ranked, || {
            format!("player {player} has {runs} runs, {ranked} results and {rows} rows for {game} on {day}")
        }));
    }
    Ok(())
}

fn holds(is_true: bool, failure: impl FnOnce() -> String) -> anyhow::Result<()> {
    if is_true { Ok(()) } else { Err(anyhow::Error::msg(failure())) }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { actions, lost, doubled, diverged, .. } = self;
        writeln!(
            f,
            "{actions} actions stored: {lost} lost, {doubled} doubled, {diverged} diverged"
        )?;
        for (check, examined) in &self.examined {
            let failures = self.failures.get(check).map_or(&[][..], Vec::as_slice);
            writeln!(f, "  {} of {examined} {check}", examined - failures.len())?;
            failures.iter().take(FAILURES_SHOWN).try_for_each(|it| writeln!(f, "    but {it}"))?;
        }
        Ok(())
    }
}
