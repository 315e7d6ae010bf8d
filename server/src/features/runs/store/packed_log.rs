//! A finished run's log in one row, which takes a small part of the room of a row for each action.
//!
//! It is a MessagePack list with `[epoch, ms since the last action, action, diff]` for each entry.

use parlor_shared::{
    day::Timestamp,
    flat::{Flat, Ints},
    protocol::RunId,
    run::{Action, Diff, Entry},
};
use serde_json::json;

use crate::platform::{
    db::{Database, Statement, pack, sql, sql_with_ids, unpack},
    error::Result,
};

/// Each entry with the epoch that wrote it.
pub type Log = Vec<(u32, Entry)>;

type PackedEntry = (u32, i64, Ints, Ints);

/// A run that has rows in `actions`.
pub struct LooseLog {
    pub run: RunId,
    pub ended_at: Option<Timestamp>,
    pub length: u32,
}

/// `None` unless the entries are numbered from 1 with no gap, since their numbers are not kept.
pub fn encode(log: &Log) -> Option<Vec<u8>> {
    let mut last_ms = 0;
    let mut entries = Vec::<PackedEntry>::new();
    for (seq, (epoch, entry)) in (1..).zip(log) {
        if entry.seq != seq {
            return None;
        }
        let since_last_ms = entry.time_ms.wrapping_sub(last_ms).cast_signed();
        entries.push((*epoch, since_last_ms, entry.action.to_ints(), entry.diff.to_ints()));
        last_ms = entry.time_ms;
    }
    Some(pack(&entries))
}

pub fn decode(bytes: &[u8]) -> Result<Log> {
    let entries: Vec<PackedEntry> = unpack("log", bytes)?;
    let mut time_ms = 0_u64;
    let read = |(seq, (epoch, since_last_ms, action, diff)): (u32, PackedEntry)| {
        time_ms = time_ms.wrapping_add_signed(since_last_ms);
        let action = Action::from_ints(&action)?;
        Ok((epoch, Entry { seq, time_ms, action, diff: Diff::from_ints(&diff)? }))
    };
    (1..).zip(entries).map(read).collect()
}

/// The first that follow `after`. It steps from run to run, and so reads few of their actions.
pub async fn loose_logs(db: &Database, after: RunId, limit: u32) -> Result<Vec<LooseLog>> {
    let query = sql("WITH RECURSIVE loose (run, place) AS (
             SELECT (SELECT min(run_id) FROM actions WHERE run_id > $1), 1
             UNION ALL SELECT (SELECT min(run_id) FROM actions WHERE run_id > run), place + 1
             FROM loose WHERE run IS NOT NULL AND place < $2
         )
         SELECT run, (SELECT ended_at FROM runs WHERE id = run),
             (SELECT max(seq) FROM actions WHERE run_id = run)
         FROM loose WHERE run IS NOT NULL ORDER BY run");
    let read = |(run, ended_at, length): (i64, Option<i64>, i64)| LooseLog {
        run: RunId(run),
        ended_at,
        length: length as u32,
    };
    Ok(db.all(query.bind(after).bind(limit)).await?.into_iter().map(read).collect())
}

/// Replaces the runs' rows with their packed logs. Each comes with its last `seq`.
pub async fn replace_rows(db: &Database, logs: &[(RunId, u32, Vec<u8>)]) -> Result<()> {
    let insert = Statement::per_dialect(
        "INSERT INTO packed_logs (run_id, last_seq, entries)
         SELECT CAST(value ->> 0 AS BIGINT), CAST(value ->> 1 AS BIGINT), decode(value ->> 2, 'hex')
         FROM jsonb_array_elements(CAST($1 AS jsonb)) ON CONFLICT DO NOTHING",
        "INSERT OR IGNORE INTO packed_logs (run_id, last_seq, entries)
         SELECT value ->> 0, value ->> 1, unhex(value ->> 2) FROM json_each($1)",
    );
    let rows = logs.iter().map(|(run, last_seq, bytes)| json!([run, last_seq, hex::encode(bytes)]));
    let delete = sql_with_ids!("DELETE FROM actions WHERE run_id", in "$1");
    let ids = Vec::from_iter(logs.iter().map(|(run, ..)| run.0));
    db.execute_all(vec![insert.bind_rows(rows), delete.bind(ids)]).await
}

#[cfg(test)]
mod tests {
    use proptest::{
        collection::vec,
        prelude::*,
        test_runner::{Config, RngSeed},
    };

    use super::*;

    fn logs() -> impl Strategy<Value = Log> {
        let ints = || vec(any::<u32>(), 1..9).prop_map(Ints::from_vec);
        vec((any::<u32>(), any::<u64>(), ints(), ints()), 0..40).prop_map(|entries| {
            let entry = |(seq, (epoch, time_ms, action, diff))| {
                let action = Action::Move(action);
                (epoch, Entry { seq, time_ms, action, diff: Diff::Move(diff) })
            };
            (1..).zip(entries).map(entry).collect()
        })
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn a_log_comes_back_whole_and_a_cut_one_is_refused(log in logs(), cut in 1..20_usize) {
            let bytes = encode(&log).unwrap();
            prop_assert_eq!(decode(&bytes).unwrap(), log);
            prop_assert!(decode(&bytes[..bytes.len().saturating_sub(cut)]).is_err());
        }

        #[test]
        fn a_log_with_a_gap_is_not_packed(mut log in logs().prop_filter("", |log| log.len() > 1)) {
            log.remove(log.len() / 2 - 1);
            prop_assert_eq!(encode(&log), None);
        }
    }
}
