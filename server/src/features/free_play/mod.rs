//! Runs that a player begins alone: free play, own boards, and practice on a daily.

mod routes;

use std::sync::Arc;

use parlor_shared::{
    day::Day,
    game::{Advice, AnyBoard, AnyGame, DAILY, Deal, Document, Mode, Terms, UNLIMITED},
    protocol::{
        ErrorCode, RunKind,
        api::{Puzzle, Solution},
    },
};

pub use self::routes::routes;
use crate::{
    features::{
        access::{Access, Subject},
        deals::Deals,
        leaderboards,
        play::{Opened, Play, Requester},
        players::Account,
        runs::store::NewRun,
    },
    platform::{
        error::{Error, Result},
        node::Node,
    },
};

pub struct StartRequest {
    pub game: &'static dyn AnyGame,
    pub mode: String,
    pub day: Option<Day>,
    pub setup: Option<Document>,
}

struct OwnBoard {
    deal: Arc<Deal>,
    board: Box<dyn AnyBoard>,
    /// Set if it comes from that day's daily, so that watchers are not spoiled by it.
    day: Option<Day>,
}

pub struct FreePlay {
    node: Arc<Node>,
    deals: Arc<Deals>,
    access: Arc<Access>,
    play: Arc<Play>,
}

/// Fails if the player has yet to win what comes before the mode.
pub async fn refuse_if_locked(
    node: &Node,
    player: &Account,
    game: &dyn AnyGame,
    mode: &Mode,
) -> Result<()> {
    let Some(required) = &mode.requires else { return Ok(()) };
    let best = leaderboards::store::best_key(&node.db, player.id, game.name(), required).await?;
    best.map(drop).ok_or_else(|| Error::denied(ErrorCode::Locked, format!("win {required} first")))
}

impl FreePlay {
    pub fn new(node: Arc<Node>, deals: Arc<Deals>, access: Arc<Access>, play: Arc<Play>) -> Self {
        Self { node, deals, access, play }
    }

    pub async fn start(
        &self,
        player: &Account,
        request: &StartRequest,
        requester: &Requester,
    ) -> Result<Opened> {
        let game = request.game;
        if request.mode == DAILY {
            let day = request.day.unwrap_or_else(|| self.node.today());
            let slot = (game.name(), &*format!("#practice {day}"));
            return self
                .play
                .continue_or_begin(player, slot, || self.practice(player, game, day), requester)
                .await;
        }
        let mode = game.mode(&request.mode, request.setup.as_ref())?;
        let plan = || self.free_run(player, request, &mode);
        self.play.continue_or_begin(player, (game.name(), &mode.name), plan, requester).await
    }

    /// Solves a player's own board without starting a run on it.
    pub async fn solve(&self, player: &Account, puzzle: Puzzle) -> Result<Solution> {
        let game = self.node.game(&puzzle.game)?;
        let advice = match self.own_board(player, game, puzzle.mode, puzzle.setup).await {
            Ok(own) => self.node.solvers.search(player.id, move || own.board.advise()).await?,
            Err(Error::Denied(problem)) if problem.code == ErrorCode::Unsolvable => Advice::Lost,
            Err(Error::Denied(problem)) if problem.code == ErrorCode::OverBudget => Advice::Unknown,
            Err(error) => return Err(error),
        };
        Ok(match advice {
            Advice::Line { moves, shortest } => {
                Solution { solvable: Some(true), optimal: shortest, moves }
            }
            Advice::Lost => Solution { solvable: Some(false), optimal: false, moves: Vec::new() },
            Advice::Unknown => Solution { solvable: None, optimal: false, moves: Vec::new() },
        })
    }

    async fn practice(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        day: Day,
    ) -> Result<NewRun> {
        if !self.deals.has_daily_on(day) {
            return Err(Error::not_found("daily"));
        }
        let daily = Subject::Daily { game: game.name(), day };
        self.access.require_full(player.into(), daily, "daily").await?;
        let daily = self.deals.daily(player.population, game, day).await?;
        let terms = Terms { hints: UNLIMITED, ..daily.terms };
        let deal = Arc::new(Deal { terms, ..Deal::clone(&daily) });
        Ok(NewRun {
            kind: RunKind::Practice,
            day: Some(day),
            ..self.new_run(player, game, DAILY, deal)
        })
    }

    async fn free_run(
        &self,
        player: &Account,
        request: &StartRequest,
        mode: &Mode,
    ) -> Result<NewRun> {
        let game = request.game;
        let name = request.mode.clone();
        refuse_if_locked(&self.node, player, game, mode).await?;
        let (deal, day) = match request.setup.clone() {
            None => (self.deals.private(player.id, game, name, None).await?, None),
            Some(setup) => match self.own_board(player, game, name, setup).await? {
                own if own.board.ending().is_none() => (own.deal, own.day),
                _ => {
                    return Err(Error::denied(
                        ErrorCode::BadRequest,
                        "this board is finished already",
                    ));
                }
            },
        };
        Ok(NewRun {
            leaderboard: Some(mode.name.clone()),
            is_public: mode.has_leaderboard,
            day,
            ..self.new_run(player, game, &mode.name, deal)
        })
    }

    async fn own_board(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        mode: String,
        setup: Document,
    ) -> Result<OwnBoard> {
        // Before dealing, whose refusal would tell that a position is lost.
        let day = match game.own_board(&mode, &setup) {
            Some(board) => self.access.allow_solving(player, game, &*board).await?,
            None => None,
        };
        let deal = self.deals.private(player.id, game, mode, Some(setup)).await?;
        let board = game.read_board(&deal.board)?;
        Ok(OwnBoard { deal, board, day })
    }

    fn new_run(
        &self,
        player: &Account,
        game: &'static dyn AnyGame,
        mode: &str,
        deal: Arc<Deal>,
    ) -> NewRun {
        NewRun {
            player: player.id,
            game: game.name(),
            mode: mode.to_owned(),
            kind: RunKind::Free,
            day: None,
            deal,
            starts_at: self.node.clock.now(),
            seat: None,
            leaderboard: None,
            is_public: false,
        }
    }
}
