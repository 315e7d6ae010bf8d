//! All of a player's data as one JSON document, written a few runs at a time.

mod routes;

use std::{sync::Arc, time::Duration};

use futures_util::{Stream, StreamExt, stream};
use parlor_shared::{
    game::{Document, Terms},
    protocol::{PlayerId, RunId, RunInfo, RunResult},
    replay::Step,
};
use serde::Serialize;
use serde_json::json;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep},
};

pub use self::routes::routes;
use crate::{
    features::{
        clubs, coins,
        friends::Friends,
        history::History,
        moderation,
        players::{Account, Players},
        private_races, read_keys, runs, streaks,
    },
    platform::{error::Result, node::Node, step_size::StepSize},
};

const VERSION: u32 = 1;
const RUNS_PER_PIECE: u32 = 10;
/// A piece ends with the run that takes it past this, so an export holds one long run at a time.
const BYTES_PER_PIECE: usize = 64 * 1024;
/// Reading a long run takes many times the memory of its text, so exports take turns at it.
const PIECES_AT_ONCE: usize = 1;
/// A download waits this long for a database that is away.
const LONGEST_OUTAGE: Duration = Duration::from_secs(45);
const RETRY_DELAY: Duration = Duration::from_millis(500);

/// Where an export stands.
struct Cursor {
    last: Option<RunId>,
    size: StepSize,
}

#[derive(Serialize)]
struct ExportedRun<'a> {
    run: &'a RunInfo,
    terms: Terms,
    board: Option<&'a Document>,
    steps: Vec<Step>,
    result: Option<&'a RunResult>,
}

pub struct Export {
    node: Arc<Node>,
    players: Arc<Players>,
    friends: Arc<Friends>,
    history: Arc<History>,
    permits: Semaphore,
}

impl Export {
    pub fn new(
        node: Arc<Node>,
        players: Arc<Players>,
        friends: Arc<Friends>,
        history: Arc<History>,
    ) -> Self {
        Self { node, players, friends, history, permits: Semaphore::new(PIECES_AT_ONCE) }
    }

    /// The pieces of the document, in order. A lasting failure leaves it unfinished, and so unreadable.
    pub async fn pieces(
        self: Arc<Self>,
        player: Account,
    ) -> Result<impl Stream<Item = Result<String>>> {
        let friend_list = self.friends.friend_list(player.id).await?;
        let devices = self.players.devices(&player).await?;
        let db = &self.node.db;
        let id = player.id;
        let ledger = coins::read_ledger(db, id).await?.into_iter();
        let ledger =
            ledger.map(|(reason, coins, at)| json!({"reason": reason, "coins": coins, "at": at}));
        let account = json!({
            "me": player.me(),
            "created_at": player.created_at,
            "is_banned": player.is_banned,
            "settings": self.players.settings(id).await?,
            "devices": devices,
            "friends": friend_list,
            "reported": moderation::store::names::reported_by(db, id).await?,
            "reported_runs": moderation::store::results::reported_by(db, id).await?,
            "replaced_name": moderation::store::names::summary(db, id).await?.replaced_name,
            "clubs": clubs::store::memberships(db, id).await?,
            "races": private_races::store::results::of_player(db, id).await?,
            "read_keys": read_keys::store::made_by(db, id).await?,
            "coins": coins::balance(db, id).await?,
            "ledger": ledger.collect::<Vec<_>>(),
            "streak_days": streaks::store::streak_days(db, id).await?,
        });
        let opening = format!("{{\"parlor_export\":{VERSION},\n\"account\":{account},\n\"runs\":[");
        let start = Cursor { last: None, size: StepSize::up_to(RUNS_PER_PIECE) };
        let runs = stream::try_unfold(start, move |cursor| self.clone().next_piece(id, cursor));
        let text = |text: String| stream::iter([Ok(text)]);
        Ok(text(opening).chain(runs).chain(text("\n]}\n".to_owned())))
    }

    async fn next_piece(
        self: Arc<Self>,
        player: PlayerId,
        Cursor { last, mut size }: Cursor,
    ) -> Result<Option<(String, Cursor)>> {
        let began = Instant::now();
        loop {
            let permit = self.permits.acquire().await;
            let piece = size.take(|runs| self.piece(player, last, runs)).await;
            drop(permit);
            match piece {
                Err(_) if began.elapsed() < LONGEST_OUTAGE => sleep(RETRY_DELAY).await,
                piece => return Ok(piece?.map(|(text, last)| (text, Cursor { last, size }))),
            }
        }
    }

    async fn piece(
        &self,
        player: PlayerId,
        mut last: Option<RunId>,
        limit: u32,
    ) -> Result<Option<(String, Option<RunId>)>> {
        let mut piece = String::new();
        let after = last.unwrap_or(RunId(0));
        for run in runs::store::runs_after(&self.node.db, player, after, limit).await? {
            // A deal is shown only once the player's clock has started.
            let board = (run.info.starts_at <= self.node.clock.now()).then_some(&run.deal.board);
            let entry = ExportedRun {
                run: &run.info,
                terms: run.deal.terms,
                board,
                steps: self.history.steps(run.info.id).await?,
                result: run.result.as_ref(),
            };
            piece += if last.replace(run.info.id).is_some() { ",\n" } else { "\n" };
            piece += &serde_json::to_string(&entry).expect("its keys are all text");
            if piece.len() > BYTES_PER_PIECE {
                break;
            }
        }
        Ok((!piece.is_empty()).then_some((piece, last)))
    }
}
