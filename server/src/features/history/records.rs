//! Players' coins, bests and open runs in a game. Every run that a browser opens asks for them.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use parlor_shared::protocol::{PlayerId, api::Record};

use crate::{
    features::{coins, leaderboards, runs},
    platform::{error::Result, node::Node},
};

/// A player may have hundreds of bests.
pub const PER_BATCH: usize = 200;
const MAX_OPEN_RUNS: usize = 500;

pub type PlayerAndGame = (PlayerId, &'static str);

pub async fn read(node: Arc<Node>, batch: Vec<PlayerAndGame>) -> Result<Vec<Record>> {
    let db = &node.db;
    let balances = coins::balances(db, batch.iter().map(|&(player, _)| player).collect()).await?;
    let mut records = HashMap::new();
    let mut players_by_game = BTreeMap::<_, Vec<_>>::new();
    for &(player, game) in &batch {
        let coins = balances.get(&player).copied().unwrap_or(0);
        records.insert((player, game), Record { coins, bests: Vec::new(), open: Vec::new() });
        players_by_game.entry(game).or_default().push(player);
    }
    for (game, players) in players_by_game {
        for (player, best) in leaderboards::store::personal_bests(db, &players, game).await? {
            records.entry((player, game)).and_modify(|record| record.bests.push(best));
        }
        for (player, run) in runs::store::open_runs(db, &players, game).await? {
            records.entry((player, game)).and_modify(|record| record.open.push(run));
        }
    }
    records.values_mut().for_each(|record| record.open.truncate(MAX_OPEN_RUNS));
    Ok(batch.iter().map(|key| records[key].clone()).collect())
}
