//! Who races with whom.

use parlor_shared::{
    day::Timestamp,
    protocol::{Player, PlayerId, RunId},
    run::Outcome,
};

use super::{Store, runs::read_result, sql};
use crate::error::Result;

pub struct Racer {
    pub lane: u32,
    pub run: RunId,
    pub player: Player,
    pub outcome: Option<Outcome>,
}

impl Store {
    /// Joins the gate's next start if that is no sooner than `earliest`, or else sets a new one
    /// at `latest`. Returns the start and how many arrived before. One statement, so that nodes
    /// agree without a leader.
    pub async fn arrive_at_gate(
        &self,
        gate: &str,
        earliest: Timestamp,
        latest: Timestamp,
    ) -> Result<(Timestamp, u32)> {
        let arrive = sql("INSERT INTO starting_gates AS gate (name, starts_at, arrivals)
             VALUES ($1, $3, 1) ON CONFLICT (name) DO UPDATE SET
                 starts_at = CASE WHEN gate.starts_at >= $2 THEN gate.starts_at ELSE $3 END,
                 arrivals = CASE WHEN gate.starts_at >= $2 THEN gate.arrivals + 1 ELSE 1 END
             RETURNING starts_at, arrivals");
        let row = self.write(arrive.bind(gate).bind(earliest).bind(latest)).await?;
        let (starts_at, arrivals): (i64, i64) = row.ok_or(sqlx::Error::RowNotFound)?;
        Ok((starts_at, arrivals as u32 - 1))
    }

    pub async fn racers(&self, heat: &str) -> Result<Vec<Racer>> {
        let query = sql("SELECT lane, runs.id, player_id, name, result
             FROM runs JOIN players ON players.id = player_id WHERE heat = $1");
        let read = |(lane, run, id, name, result): (i64, i64, i64, String, Option<String>)| {
            let result = result.as_deref().map(read_result).transpose()?;
            Ok(Racer {
                lane: lane as u32,
                run: RunId(run),
                player: Player { id: PlayerId(id), name },
                outcome: result.map(|result| result.outcome),
            })
        };
        self.all(query.bind(heat)).await?.into_iter().map(read).collect()
    }
}
