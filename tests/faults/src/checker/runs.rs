//! Every stored run: its log against what was played, and its result against the rules.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, ensure};
use parlor_loadtest::{PlayedRun, Record};
use parlor_shared::{
    flat::{Flat, Ints},
    game::Deal,
    games::CATALOG,
    protocol::{RunId, RunResult},
    run::{Action, Diff, Entry, Referee, Run},
};

use super::{Check, Findings, holds};
use crate::Link;

struct StoredRun {
    player: i64,
    game: String,
    deal: Deal,
    /// With the epoch that wrote each entry.
    log: Vec<(i64, Entry)>,
    result: Option<RunResult>,
}

/// Returns the coins that each player's runs paid, less those that they cost.
pub async fn check(
    database: &mut Link,
    record: &Record,
    findings: &mut Findings,
) -> anyhow::Result<BTreeMap<i64, i64>> {
    let stored = read(database).await?;
    let mut earnings = BTreeMap::new();
    let mut replayed = HashMap::new();
    for (id, played) in &record.runs {
        let log = stored.get(id).map_or(&[][..], |run| &run.log);
        let verdict = compare(log, played, findings);
        findings.note(Check::Actions, verdict.with_context(|| format!("run {id}")));
    }
    for (id, run) in &stored {
        findings.actions += run.log.len();
        let told = record.runs.get(id).and_then(|played| played.result.as_ref());
        let verdict = run.replay(told).map(|run| drop(replayed.insert(*id, run)));
        findings.note(Check::Replays, verdict.with_context(|| format!("run {id}")));
        if let Some(price) = run.deal.terms.tool_price {
            let bought = run.log.iter().filter(|(_, entry)| matches!(entry.diff, Diff::Buy(_)));
            let paid = run.result.as_ref().map_or(0, |result| result.coins_paid);
            *earnings.entry(run.player).or_default() +=
                i64::from(paid) - i64::from(price) * bought.count() as i64;
        }
    }
    for sight in &record.last_views {
        let id = sight.as_ref().map(|(id, _)| id);
        let is_right = sight
            .as_ref()
            .is_some_and(|(id, view)| replayed.get(id).is_some_and(|run| view.shows(run)));
        findings
            .note(Check::Watchers, holds(is_right, || format!("one ended elsewhere in {id:?}")));
    }
    Ok(earnings)
}

fn compare(
    log: &[(i64, Entry)],
    played: &PlayedRun,
    findings: &mut Findings,
) -> anyhow::Result<()> {
    let mut stored: Vec<_> = log.iter().map(|(_, entry)| &entry.action).collect();
    let has_expired = stored.pop_if(|action| **action == Action::Expire).is_some();
    // A deadline takes the moves that came too late, but never one that was called saved.
    let owed = match played.saved as usize {
        saved if has_expired && saved == log.len() => stored.len(),
        saved if has_expired => saved,
        _ => played.actions.len(),
    };
    let lost = owed.saturating_sub(stored.len());
    let doubled = stored.len().saturating_sub(played.actions.len());
    let diverged =
        stored.iter().zip(&played.actions).filter(|(ours, theirs)| **ours != *theirs).count();
    findings.lost += lost;
    findings.doubled += doubled;
    findings.diverged += diverged;
    ensure!(lost + doubled + diverged == 0, "{lost} lost, {doubled} doubled, {diverged} diverged");
    ensure!((1..).zip(log).all(|(seq, (_, entry))| entry.seq == seq), "its numbers have a gap");
    ensure!(log.is_sorted_by_key(|(epoch, _)| epoch), "an old epoch wrote after a new one");
    Ok(())
}

impl StoredRun {
    /// Rules on every action again. A hint is taken as it was given, to spare its search.
    fn replay(&self, told: Option<&RunResult>) -> anyhow::Result<Run> {
        let game = CATALOG.find(&self.game).context("no such game")?;
        let mut referee = Referee::begin(game, &self.deal)?;
        for (_, entry) in &self.log {
            let hint = if let Diff::Hint(hint) = &entry.diff { hint.clone() } else { None };
            let ruling = referee.rule(entry.action.clone(), entry.time_ms, hint);
            ensure!(ruling.as_ref() == Ok(entry), "the rules give {ruling:?} for {entry:?}");
            referee.apply(entry)?;
        }
        let ruled = referee.run().outcome();
        let result = self.result.as_ref();
        ensure!(ruled == result.map(|it| it.outcome), "it replays to {ruled:?}, not {result:?}");
        ensure!(told.is_none() || told == result, "its player was told {told:?}, not {result:?}");
        Ok(referee.run().clone())
    }
}

async fn read(database: &mut Link) -> anyhow::Result<BTreeMap<RunId, StoredRun>> {
    let mut runs = BTreeMap::new();
    let query = "SELECT id, player_id, game, deal, result FROM runs";
    for row in database.rows::<(i64, i64, String, Vec<u8>, Option<String>)>(query).await? {
        let (id, player, game, deal, result) = row;
        let result = result.as_deref().map(serde_json::from_str).transpose()?;
        let deal = rmp_serde::from_slice(&deal)?;
        runs.insert(RunId(id), StoredRun { player, game, deal, log: Vec::new(), result });
    }
    let query =
        "SELECT run_id, seq, epoch, time_ms, action, diff FROM actions ORDER BY run_id, seq";
    for row in database.rows::<(i64, i64, i64, i64, Vec<u8>, Vec<u8>)>(query).await? {
        let (run, seq, epoch, time_ms, action, diff) = row;
        let entry = Entry {
            seq: seq.try_into()?,
            time_ms: time_ms.try_into()?,
            action: Action::from_ints(&rmp_serde::from_slice::<Ints>(&action)?)?,
            diff: Diff::from_ints(&rmp_serde::from_slice::<Ints>(&diff)?)?,
        };
        runs.get_mut(&RunId(run)).context("an action has no run")?.log.push((epoch, entry));
    }
    // After the rows, so that a log which is packed meanwhile is read twice and not missed.
    let query = "SELECT run_id, entries FROM packed_logs";
    for (run, entries) in database.rows::<(i64, Vec<u8>)>(query).await? {
        runs.get_mut(&RunId(run)).context("a log has no run")?.log = unpack(&entries)?;
    }
    Ok(runs)
}

/// Written apart from the server's reader, which it checks.
fn unpack(bytes: &[u8]) -> anyhow::Result<Vec<(i64, Entry)>> {
    let entries: Vec<(i64, u64, Ints, Ints)> = rmp_serde::from_slice(bytes)?;
    let mut time_ms = 0;
    let read = |(seq, (epoch, since_last_ms, action, diff)): (u32, (i64, u64, Ints, Ints))| {
        time_ms += since_last_ms;
        let action = Action::from_ints(&action)?;
        Ok((epoch, Entry { seq, time_ms, action, diff: Diff::from_ints(&diff)? }))
    };
    (1..).zip(entries).map(read).collect()
}
