//! Stores new runs, with the ranked attempts that they spend.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use parlor_shared::{
    day::{Day, Timestamp},
    game::Deal,
    protocol::{PlayerId, RunId, RunInfo, RunKind},
};
use serde_json::json;

use super::{Slot, StoredRun};
use crate::{
    features::runs::seat::Seat,
    platform::{
        db::{Connection, Database, Priority, Statement, Statements, pack, sql_with_ids},
        error::Result,
    },
};

/// Of a run that has never been opened again.
pub const FIRST_EPOCH: u32 = 1;

#[derive(Clone)]
pub struct NewRun {
    pub player: PlayerId,
    pub game: &'static str,
    pub mode: String,
    pub kind: RunKind,
    pub day: Option<Day>,
    pub deal: Arc<Deal>,
    pub starts_at: Timestamp,
    pub seat: Option<Seat>,
    /// Where the result counts as a personal best: a day or a mode.
    pub leaderboard: Option<String>,
    /// Whether others see it there.
    pub is_public: bool,
}

#[derive(Clone)]
pub struct RunToAdd {
    pub run: NewRun,
    pub slot: Slot,
    pub asked_at: Timestamp,
}

/// The id, player, game, slot and kind of a run that was inserted.
type Inserted = (i64, i64, String, String, String);

/// One answer for each, in order: `None` if its slot is taken, or if it is a ranked attempt and
/// that is used.
pub async fn add_runs(
    db: &Database,
    owner: &str,
    batch: Vec<RunToAdd>,
) -> Result<Vec<Option<StoredRun>>> {
    let insert = insert(owner, &batch);
    let is_ranked = batch.iter().any(|it| it.run.kind == RunKind::Daily);
    let statements = if is_ranked { Statements::Many } else { Statements::One };
    let inserted = db.transact_with(Priority::Normal, statements, |mut connection| {
        Box::pin(async move {
            let inserted = connection.all(insert).await?;
            spend_attempts(&mut connection, inserted).await
        })
    });
    let by_slot = |(id, player, game, slot, _): Inserted| ((player, game, slot), RunId(id));
    let mut ids: HashMap<_, _> = inserted.await?.into_iter().map(by_slot).collect();
    let stored = |RunToAdd { run, slot, asked_at }| {
        let id = ids.remove(&(slot.player.0, slot.game.to_owned(), slot.name))?;
        let NewRun { player, game, mode, kind, day, deal, starts_at, seat, .. } = run;
        let rules_version = deal.rules_version;
        Some(StoredRun {
            info: RunInfo { id, game: game.to_owned(), mode, kind, day, starts_at, rules_version },
            player,
            deal,
            seat,
            epoch: FIRST_EPOCH,
            owner: owner.to_owned(),
            asked_at,
            result: None,
        })
    };
    Ok(batch.into_iter().map(stored).collect())
}

macro_rules! insert_runs {
    ($deal:literal, $rows:literal) => {
        concat!(
            "INSERT INTO runs (owner, epoch, player_id, game, slot, mode, kind, day, deal,
                 rules_version, starts_at, deadline, heat, lane, board, is_public, asked_at)
             SELECT $1, $2, CAST(value ->> 0 AS BIGINT), value ->> 1, value ->> 2, value ->> 3,
                 value ->> 4, value ->> 5, ",
            $deal,
            ", CAST(value ->> 7 AS BIGINT), CAST(value ->> 8 AS BIGINT),
                 CAST(value ->> 9 AS BIGINT), value ->> 10, CAST(value ->> 11 AS BIGINT),
                 value ->> 12, CAST(value ->> 13 AS BIGINT) = 1, CAST(value ->> 14 AS BIGINT)
             FROM ",
            $rows,
            " WHERE (SELECT 1 FROM players WHERE players.id = CAST(value ->> 0 AS BIGINT)) = 1
             ON CONFLICT DO NOTHING RETURNING id, player_id, game, slot, kind"
        )
    };
}

/// Only the first for each slot is offered, and in order of slot, so that two batches cannot
/// deadlock. A player who has just been erased is left out, and so fails no other.
fn insert(owner: &str, batch: &[RunToAdd]) -> Statement {
    let firsts: BTreeMap<_, _> = batch.iter().rev().map(|it| (&it.slot, it)).collect();
    // A crowd shares its deal, which is sent once.
    let mut deals = Vec::new();
    let mut places = HashMap::new();
    let mut rows = Vec::new();
    for RunToAdd { run, slot, asked_at } in firsts.into_values() {
        let deal = *places.entry(Arc::as_ptr(&run.deal)).or_insert_with(|| {
            deals.push(pack(&*run.deal));
            deals.len() - 1
        });
        rows.push(json!([
            run.player,
            run.game,
            slot.name,
            run.mode,
            <&str>::from(run.kind),
            run.day,
            deal,
            run.deal.rules_version,
            run.starts_at,
            run.deal.terms.time_limit_ms.map(|limit| run.starts_at + limit as i64),
            run.seat.as_ref().map(|seat| &seat.heat),
            run.seat.as_ref().map(|seat| seat.lane),
            run.leaderboard,
            u8::from(run.is_public),
            asked_at,
        ]));
    }
    let insert = Statement::per_dialect(
        insert_runs!("$3[CAST(value ->> 6 AS INT) + 1]", "jsonb_array_elements(CAST($4 AS jsonb))"),
        insert_runs!("unhex($3 ->> (value ->> 6))", "json_each($4)"),
    );
    insert.bind(owner).bind(FIRST_EPOCH).bind(deals).bind_rows(rows)
}

/// Takes back the ranked runs whose attempt was used already, and returns the runs that stay.
async fn spend_attempts(
    connection: &mut Connection<'_>,
    inserted: Vec<Inserted>,
) -> Result<Vec<Inserted>> {
    let ranked = inserted.iter().filter(|(.., kind)| kind == <&str>::from(RunKind::Daily));
    let mut refused: HashSet<i64> = ranked.map(|&(id, ..)| id).collect();
    if refused.is_empty() {
        return Ok(inserted);
    }
    let spend = sql_with_ids!(
        "INSERT INTO attempts (player_id, game, day, run_id)
         SELECT player_id, game, day, id FROM runs WHERE id",
        in "$1";
        "ON CONFLICT DO NOTHING RETURNING run_id"
    );
    for (id,) in connection.all(spend.bind(Vec::from_iter(refused.clone()))).await? {
        refused.remove(&id);
    }
    if !refused.is_empty() {
        let take_back = sql_with_ids!("DELETE FROM runs WHERE id", in "$1");
        connection.execute(take_back.bind(Vec::from_iter(refused.clone()))).await?;
    }
    Ok(inserted.into_iter().filter(|(id, ..)| !refused.contains(id)).collect())
}
