//! Who races with whom.

mod ghosts;

use parlor_shared::{
    day::Timestamp,
    protocol::{Player, PlayerId, RunId},
    run::Outcome,
};

use crate::{
    features::runs::store::read_result,
    platform::{
        db::{Statement, Store, sql},
        error::Result,
        tokens,
    },
};

/// How the names of these kinds of heat begin.
pub const PRIVATE: &str = "private/";
const AGAINST_A_REPLAY: &str = "ghost/";

/// A run's place in a heat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seat {
    pub heat: String,
    pub lane: u32,
}

impl Seat {
    pub fn against_a_replay() -> Self {
        Self { heat: format!("{AGAINST_A_REPLAY}{}", tokens::random::<8>()), lane: 0 }
    }

    pub fn is_against_a_replay(&self) -> bool {
        self.heat.starts_with(AGAINST_A_REPLAY)
    }

    pub fn is_private(&self) -> bool {
        self.heat.starts_with(PRIVATE)
    }
}

/// Whether the player of a row of `runs` had seen its deal: on a daily, if the run is not ranked.
macro_rules! unplaced {
    () => {
        "(runs.day IS NOT NULL AND runs.board IS NULL OR EXISTS
         (SELECT 1 FROM peeks WHERE peeks.player_id = runs.player_id AND peeks.heat = runs.heat))"
    };
}
pub(crate) use unplaced;

/// How a viewer stands to the heat of another player's run.
#[derive(Default)]
pub struct Rivalry {
    /// The viewer is in the lobby of the private race that the run is in, which is still open.
    pub shares_race: bool,
    /// The viewer is racing on the same fresh deal.
    pub is_racing: bool,
    /// The heat is private, and the viewer has no lane in it.
    pub could_join: bool,
}

pub struct Racer {
    pub lane: u32,
    pub run: RunId,
    pub player: Player,
    pub outcome: Option<Outcome>,
    pub is_unplaced: bool,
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
        // Not a join, which Postgres begins with all the players until it has statistics.
        let query = sql(concat!(
            "SELECT lane, id, player_id, (SELECT name FROM players WHERE id = player_id), result, ",
            unplaced!(),
            " FROM runs WHERE heat = $1
             AND (SELECT banned_at FROM players WHERE id = player_id) IS NULL"
        ));
        let mut racers = self.read_racers(query.bind(heat)).await?;
        if heat.starts_with(AGAINST_A_REPLAY) {
            racers.iter_mut().for_each(|racer| racer.is_unplaced = false);
        }
        Ok(racers)
    }

    pub async fn read_racers(&self, query: Statement) -> Result<Vec<Racer>> {
        type Row = (i64, i64, i64, String, Option<String>, bool);
        let read = |(lane, run, id, name, result, is_unplaced): Row| {
            let result = result.as_deref().map(read_result).transpose()?;
            Ok(Racer {
                lane: lane as u32,
                run: RunId(run),
                player: Player { id: PlayerId(id), name },
                outcome: result.map(|result| result.outcome),
                is_unplaced,
            })
        };
        self.all(query).await?.into_iter().map(read).collect()
    }

    pub async fn run_in_heat(&self, heat: &str, player: PlayerId) -> Result<Option<RunId>> {
        let query = sql("SELECT id FROM runs WHERE heat = $1 AND player_id = $2");
        Ok(self.optional(query.bind(heat).bind(player)).await?.map(|(id,)| RunId(id)))
    }

    /// Public heats that start together share a deal.
    pub async fn rivalry(&self, viewer: PlayerId, run: RunId, now: Timestamp) -> Result<Rivalry> {
        let query = sql("SELECT
             EXISTS (SELECT 1 FROM entrants JOIN private_races USING (code)
                 WHERE player_id = $1 AND present_until > $4 AND expires_at > $4
                 AND theirs.heat LIKE $3 || code || '/%'),
             EXISTS (SELECT 1 FROM runs WHERE player_id = $1 AND game = theirs.game
                 AND ended_at IS NULL AND kind = 'race'
                 AND (heat = theirs.heat OR starts_at = theirs.starts_at)),
             coalesce(heat, '') LIKE $3 || '%'
                 AND NOT EXISTS (SELECT 1 FROM runs WHERE heat = theirs.heat AND player_id = $1)
             FROM runs theirs WHERE id = $2");
        let row = self.optional(query.bind(viewer).bind(run).bind(PRIVATE).bind(now)).await?;
        Ok(row.map_or_else(Rivalry::default, |(shares_race, is_racing, could_join)| Rivalry {
            shares_race,
            is_racing,
            could_join,
        }))
    }

    /// Remembers that the viewer saw a board of this run's heat.
    pub async fn note_peek(&self, viewer: PlayerId, run: RunId) -> Result<()> {
        let note = sql("INSERT INTO peeks (player_id, heat)
             SELECT $1, heat FROM runs WHERE id = $2 ON CONFLICT DO NOTHING");
        self.execute(note.bind(viewer).bind(run)).await
    }
}
