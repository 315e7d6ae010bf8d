//! Stores a checked upload with all that it earns and owes, in one transaction.

use std::sync::Arc;

use parlor_shared::{
    day::Timestamp,
    game::{Deal, Outcome},
    protocol::{ErrorCode, PlayerId, RunId, api::FinishedRun},
    run::{Diff, Entry},
};

use crate::{
    features::{
        coins::{self, Purchase},
        players::Account,
        results,
        runs::{
            self,
            store::{FIRST_EPOCH, StoredRun, Unsaved, read_finished, select_info},
        },
    },
    platform::{
        db::{Connection, Database, pack, sql},
        error::{Error, Result},
        node::Node,
    },
};

pub struct Checked {
    pub id: String,
    pub game: &'static str,
    pub mode: String,
    /// By the device's clock, which may be wrong.
    pub started_at: Timestamp,
    pub deal: Arc<Deal>,
    pub log: Vec<Entry>,
    pub outcome: Outcome,
    pub best_under: Option<String>,
}

/// The server's run that an upload continues.
pub struct Origin {
    run: StoredRun,
    /// The last entry that the device had from the server.
    known: u32,
    /// How many entries the server has.
    length: u32,
    /// How many of them have the upload's actions.
    shared: u32,
}

impl Origin {
    pub fn new(run: StoredRun, known: u32, stored: &[Entry], uploaded: &[Entry]) -> Self {
        let shared =
            stored.iter().zip(uploaded).take_while(|(one, other)| one.action == other.action);
        Self { run, known, length: stored.len() as u32, shared: shared.count() as u32 }
    }

    /// The server's own result, if the same actions have reached it and finished the run there.
    pub fn same_result(&self, uploaded: &[Entry]) -> Option<FinishedRun> {
        let is_same = self.shared == self.length && self.length as usize == uploaded.len();
        let result = self.run.result.clone().filter(|_| is_same)?;
        Some(FinishedRun { run: self.run.info.clone(), result })
    }

    /// Otherwise it has gone another way, and the upload becomes a run beside it.
    fn is_finished_by_upload(&self) -> bool {
        self.run.result.is_none() && self.shared == self.length
    }
}

fn slot(upload: &str) -> String {
    format!("#upload {}", upload.to_ascii_lowercase())
}

pub async fn find(db: &Database, player: PlayerId, upload: &str) -> Result<Option<FinishedRun>> {
    let query = select_info!(", result, player_id FROM runs WHERE kind = 'offline' AND slot = $1");
    match db.rows(query.bind(slot(upload))).await?.pop() {
        Some(row) if row.get::<i64>("player_id")? == player.0 => read_finished(&row).map(Some),
        Some(_) => Err(Error::denied(ErrorCode::Forbidden, "another player has handed this in")),
        None => Ok(None),
    }
}

/// It stores nothing if the same upload, or a move in its origin, has got in first.
pub async fn save(
    node: &Node,
    player: &Account,
    run: Checked,
    origin: Option<Origin>,
) -> Result<()> {
    let now = node.clock.now();
    let site = node.site();
    let length_ms = run.log.last().map_or(0, |entry| entry.time_ms) as i64;
    let starts_at = match &origin {
        Some(origin) => origin.run.info.starts_at,
        None => run.started_at.min(now - length_ms).max(player.created_at),
    };
    let ended_at = (starts_at + length_ms).min(now);
    let player = player.id;
    let work = node.db.transact(move |mut connection| {
        Box::pin(async move {
            let connection = &mut connection;
            let unsaved = match origin.as_ref().filter(|it| it.is_finished_by_upload()) {
                Some(origin) => take_over(connection, &run, origin).await?,
                None => insert(connection, player, &run, starts_at, origin.as_ref()).await?,
            };
            let Some(unsaved) = unsaved else { return Ok(()) };
            let id = unsaved.run;
            runs::store::append(connection, &[unsaved]).await?;
            let endings = [(id, (run.outcome, ended_at))].into();
            results::finish(connection, endings, 0, &site.calendar).await?;
            for purchase in purchases(&run, id, origin.as_ref()) {
                coins::charge(connection, player, &purchase, now).await?;
            }
            Ok(())
        })
    });
    work.await
}

fn unsaved(run: RunId, epoch: u32, entries: &[Entry]) -> Unsaved {
    Unsaved { run, epoch, entries: entries.to_vec(), may_be_stored: false, outcome: None }
}

async fn insert(
    connection: &mut Connection<'_>,
    player: PlayerId,
    run: &Checked,
    starts_at: Timestamp,
    origin: Option<&Origin>,
) -> Result<Option<Unsaved>> {
    let insert =
        sql("INSERT INTO runs (player_id, game, mode, kind, day, slot, deal, rules_version,
             starts_at, board, is_public, epoch, owner)
         VALUES ($1, $2, $3, 'offline', $4, $5, $6, $7, $8, $9, FALSE, $10, '')
         ON CONFLICT DO NOTHING RETURNING id");
    let day = origin.and_then(|origin| origin.run.info.day).map(String::from);
    let insert = insert.bind(player).bind(run.game).bind(&*run.mode).bind(day).bind(slot(&run.id));
    let insert = insert.bind(pack(&*run.deal)).bind(run.deal.rules_version).bind(starts_at);
    let row = connection.optional(insert.bind(run.best_under.clone()).bind(FIRST_EPOCH)).await?;
    Ok(row.map(|(id,)| unsaved(RunId(id), FIRST_EPOCH, &run.log)))
}

/// The new epoch fences whichever node holds the run. What that revealed unseen is replaced.
async fn take_over(
    connection: &mut Connection<'_>,
    run: &Checked,
    origin: &Origin,
) -> Result<Option<Unsaved>> {
    let id = origin.run.info.id;
    let lock = sql("UPDATE runs SET epoch = epoch WHERE id = $1 RETURNING id");
    connection.execute(lock.bind(id)).await?;
    let take = sql("UPDATE runs SET epoch = epoch + 1, kind = 'offline', slot = $2, board = $3,
             is_public = FALSE
         WHERE id = $1 AND ended_at IS NULL
         AND $4 = (SELECT coalesce(max(seq), 0) FROM actions WHERE run_id = $1) RETURNING epoch");
    let take = take.bind(id).bind(slot(&run.id)).bind(run.best_under.clone()).bind(origin.length);
    let Some((epoch,)) = connection.optional::<(i64,)>(take).await? else { return Ok(None) };
    let cut = sql("DELETE FROM actions WHERE run_id = $1 AND seq > $2");
    connection.execute(cut.bind(id).bind(origin.known)).await?;
    Ok(Some(unsaved(id, epoch as u32, &run.log[origin.known as usize..])))
}

/// Those that the origin shares go under its id, since the server has charged for them there.
fn purchases(run: &Checked, id: RunId, origin: Option<&Origin>) -> Vec<Purchase> {
    let price = run.deal.terms.tool_price.unwrap_or(0);
    let purchase = |(number, entry): (u32, &Entry)| {
        let origin = origin.filter(|origin| entry.seq <= origin.shared);
        Purchase { run: origin.map_or(id, |origin| origin.run.info.id), number, price }
    };
    let bought = run.log.iter().filter(|entry| matches!(entry.diff, Diff::Buy(_)));
    (1..).zip(bought).map(purchase).collect()
}
