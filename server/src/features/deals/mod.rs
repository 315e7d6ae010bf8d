//! Where deals come from: dailies and races from the installation's secret, the rest by chance.

mod store;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use parlor_shared::{
    day::{Day, Timestamp},
    game::{AnyBoard, AnyGame, DAILY, Deal, DealRequest, Document, Terms},
    protocol::PlayerId,
    rng::Seed,
};
use tokio::sync::OnceCell;

use crate::platform::{error::Result, node::Node, population::Population};

const MAX_CACHED_DEALS: usize = 256;

pub struct Deals {
    node: Arc<Node>,
    /// By label. A crowd that wants one deal waits for one dealer.
    shared: Mutex<HashMap<String, Arc<OnceCell<Arc<Deal>>>>>,
}

impl Deals {
    pub fn new(node: Arc<Node>) -> Self {
        Self { node, shared: Mutex::default() }
    }

    pub fn has_daily_on(&self, day: Day) -> bool {
        (self.node.installation.first_day..=self.node.today()).contains(&day)
    }

    /// It is stored before use, so that it stays the same across nodes and releases.
    pub async fn daily(
        &self,
        population: Population,
        game: &'static dyn AnyGame,
        day: Day,
    ) -> Result<Arc<Deal>> {
        let label = format!("{}/{}/{day}", population.name(), game.name());
        let find = async {
            let db = &self.node.db;
            let deal = match store::find_daily(db, population, game.name(), day).await? {
                Some(deal) => deal,
                None => {
                    store::keep_daily(
                        db,
                        population,
                        game.name(),
                        day,
                        &self.derive(game, DAILY, &label, day).await?,
                    )
                    .await?
                }
            };
            // A new run plays by the present rules, even on a deal made under earlier ones.
            Ok(Deal { rules_version: game.rules_version(), ..deal })
        };
        self.once(&label, find).await
    }

    /// The day whose daily this position comes from, among those that may still be raced.
    pub async fn day_of(
        &self,
        population: Population,
        game: &'static dyn AnyGame,
        board: &dyn AnyBoard,
    ) -> Result<Option<Day>> {
        let today = self.node.today();
        for day in [today, today.plus(-1)].into_iter().filter(|&day| self.has_daily_on(day)) {
            let daily = game.read_board(&self.daily(population, game, day).await?.board)?;
            if board.comes_from(&*daily) {
                return Ok(Some(day));
            }
        }
        Ok(None)
    }

    /// The deal of an unranked race. `name` tells it from others that start at the same time.
    pub async fn for_race(
        &self,
        population: Population,
        game: &'static dyn AnyGame,
        (name, starts_at): (&str, Timestamp),
    ) -> Result<Arc<Deal>> {
        let label = race_label(population, game, (name, starts_at));
        let day = self.node.site().calendar.day_at(starts_at);
        self.once(&label, self.derive(game, DAILY, &label, day)).await
    }

    /// As [`for_race`](Self::for_race), on the board that `mode` deals or else on `own`'s, and on these terms.
    pub async fn for_round(
        &self,
        population: Population,
        (game, mode, terms): (&'static dyn AnyGame, &str, Terms),
        (name, starts_at): (&str, Timestamp),
        own: impl Future<Output = Result<Option<Deal>>>,
    ) -> Result<Arc<Deal>> {
        let label = race_label(population, game, (name, starts_at));
        let day = self.node.site().calendar.day_at(starts_at);
        let make = async {
            let deal = match own.await? {
                Some(deal) => deal,
                None => self.derive(game, mode, &label, day).await?,
            };
            Ok(Deal { terms, rules_version: game.rules_version(), ..deal })
        };
        self.once(&label, make).await
    }

    /// A deal for one player alone.
    pub async fn private(
        &self,
        player: PlayerId,
        game: &'static dyn AnyGame,
        mode: String,
        setup: Option<Document>,
    ) -> Result<Arc<Deal>> {
        let seed = self.node.seeds.seed();
        let day = self.node.today();
        let is_own_board = setup.is_some();
        let deal =
            move || game.deal(&DealRequest { mode: &mode, setup: setup.as_ref(), seed, day });
        let solvers = &self.node.solvers;
        let deal = if is_own_board {
            solvers.search(player, deal).await
        } else {
            solvers.deal(deal).await
        };
        Ok(Arc::new(deal??))
    }

    async fn derive(
        &self,
        game: &'static dyn AnyGame,
        mode: &str,
        label: &str,
        day: Day,
    ) -> Result<Deal> {
        let seed = Seed(self.node.sign(label)?);
        let mode = mode.to_owned();
        Ok(self
            .node
            .solvers
            .deal(move || game.deal(&DealRequest { day, ..DealRequest::plain(&mode, seed) }))
            .await??)
    }

    async fn once(
        &self,
        label: &str,
        make: impl Future<Output = Result<Deal>>,
    ) -> Result<Arc<Deal>> {
        let cell = {
            let mut shared = self.shared.lock();
            if shared.len() >= MAX_CACHED_DEALS {
                shared.clear();
            }
            shared.entry(label.to_owned()).or_default().clone()
        };
        cell.get_or_try_init(|| async { make.await.map(Arc::new) }).await.cloned()
    }
}

fn race_label(population: Population, game: &dyn AnyGame, (name, at): (&str, Timestamp)) -> String {
    format!("{}/{}/{name}/{at}", population.name(), game.name())
}
