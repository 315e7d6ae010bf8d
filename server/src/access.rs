//! Who may see what of a deal or a run. Every route that shows one asks [`Access::sight`].

use std::sync::Arc;

use parlor_shared::{
    day::Day,
    game::{AnyBoard, AnyGame},
    protocol::{RunInfo, api::Attempt},
};

use crate::{deals::Deals, error::Result, node::Node, store::Account};

/// For this long after midnight, a request that is under way or a node whose clock is behind
/// could still begin a ranked run on yesterday's daily.
const MIDNIGHT_MARGIN_MS: i64 = 10_000;

pub enum Subject<'a> {
    /// A run that has begun, as a watcher would see it, even a watcher who is its player.
    Run(&'a RunInfo),
    Daily {
        game: &'a str,
        day: Day,
    },
    /// A board that the viewer brings, which may be a daily in disguise.
    OwnBoard {
        game: &'static dyn AnyGame,
        board: &'a dyn AnyBoard,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Board,
    /// No board, move, hint or solution.
    ProgressOnly,
}

pub struct Access {
    node: Arc<Node>,
    deals: Arc<Deals>,
}

impl Access {
    pub fn new(node: Arc<Node>, deals: Arc<Deals>) -> Self {
        Self { node, deals }
    }

    pub async fn sight(&self, viewer: &Account, subject: Subject<'_>) -> Result<Sight> {
        let is_spoiler = match subject {
            Subject::Run(RunInfo { day: None, .. }) => false,
            Subject::Run(RunInfo { game, day: Some(day), .. }) => {
                self.can_rank(viewer, game, *day).await?
            }
            Subject::Daily { game, day } => self.can_rank(viewer, game, day).await?,
            Subject::OwnBoard { game, board } => {
                self.is_rankable_daily(viewer, game, board).await?
            }
        };
        Ok(if is_spoiler { Sight::ProgressOnly } else { Sight::Board })
    }

    /// Trades the viewer's rank on the run's daily for sight of it.
    pub async fn give_up_rank(&self, viewer: &Account, run: &RunInfo) -> Result<()> {
        match run.day {
            Some(day) if self.can_rank(viewer, &run.game, day).await? => {
                self.node.store.give_up_attempt(viewer.id, &run.game, day).await
            }
            _ => Ok(()),
        }
    }

    /// Whether the viewer has, or could still start, a ranked run on this daily.
    async fn can_rank(&self, viewer: &Account, game: &str, day: Day) -> Result<bool> {
        Ok(match self.node.store.attempt(viewer.id, game, day).await? {
            Attempt::Unused => day >= Day::containing(self.node.clock.now() - MIDNIGHT_MARGIN_MS),
            Attempt::Running { .. } | Attempt::Other => true,
            Attempt::Finished { .. } | Attempt::GivenUp => false,
        })
    }

    async fn is_rankable_daily(
        &self,
        viewer: &Account,
        game: &'static dyn AnyGame,
        board: &dyn AnyBoard,
    ) -> Result<bool> {
        let today = self.node.clock.today();
        for day in [today, Day::containing(today.starts_at() - 1)] {
            if self.deals.has_daily_on(day) && self.can_rank(viewer, game.name(), day).await? {
                let daily = self.deals.daily(viewer.league, game, day).await?;
                if game.read_board(&daily.board)?.same_puzzle(board) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
