//! The gate of a deal decides when those who press "Race now" start, and in what order they came.

use std::collections::{BTreeMap, HashMap};

use parlor_shared::day::Timestamp;
use serde_json::json;

use crate::platform::{
    db::{Database, sql_with_rows},
    error::Result,
};

pub struct Arrival {
    pub starts_at: Timestamp,
    /// How many came before for this start.
    pub place: u32,
}

/// Has one racer arrive for each name in `gates`. They join their gate's next start if that is no
/// sooner than `earliest`, or else set a new one at `latest`. One statement, so that nodes agree
/// without a leader.
pub async fn arrive_at_gates(
    db: &Database,
    gates: &[String],
    earliest: Timestamp,
    latest: Timestamp,
) -> Result<Vec<Arrival>> {
    // In order of name, so that two batches cannot deadlock.
    let mut counts = BTreeMap::<&str, u32>::new();
    gates.iter().for_each(|gate| *counts.entry(gate).or_default() += 1);
    let arrive = sql_with_rows!(
        "INSERT INTO starting_gates AS gate (name, starts_at, arrivals)
         SELECT value ->> 0, $3, CAST(value ->> 1 AS BIGINT)",
        from "$1",
        "WHERE TRUE ON CONFLICT (name) DO UPDATE SET
             starts_at = CASE WHEN gate.starts_at >= $2 THEN gate.starts_at ELSE $3 END,
             arrivals = excluded.arrivals
                 + CASE WHEN gate.starts_at >= $2 THEN gate.arrivals ELSE 0 END
         RETURNING name, starts_at, arrivals"
    );
    let arrive = arrive.bind_rows(counts.iter().map(|count| json!(count)));
    let rows: Vec<(String, i64, i64)> = db.write_all(arrive.bind(earliest).bind(latest)).await?;
    let mut next: HashMap<_, _> = (rows.iter())
        .map(|(name, starts_at, arrivals)| (name, (*starts_at, *arrivals as u32 - counts[&**name])))
        .collect();
    let arrival = |gate| {
        let (starts_at, place) = next.get_mut(gate).ok_or(sqlx::Error::RowNotFound)?;
        *place += 1;
        Ok(Arrival { starts_at: *starts_at, place: *place - 1 })
    };
    gates.iter().map(arrival).collect()
}
