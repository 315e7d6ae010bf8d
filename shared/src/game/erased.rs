//! [`Game`] behind trait objects, with moves and diffs in flat form.

use std::{any::Any, fmt::Debug, marker::PhantomData};

use serde::Serialize;

use super::{
    Advice, Document, Game, Situation,
    mode::{Deal, DealError, DealRequest, Mode, Pace},
    outcome::{Ending, Finish, Merit, Moment, Outcome, RankKey, Used},
    refusal::Refusal,
};
use crate::{
    flat::{Flat, Ints, Malformed},
    lean,
};

/// A game as it is listed in a `Catalog`.
pub const fn erase<G: Game>() -> &'static dyn AnyGame {
    &Erased::<G, false>(PhantomData)
}

/// As [`erase`], but with its dealer and solver in a browser too.
pub const fn erase_whole<G: Game>() -> &'static dyn AnyGame {
    &Erased::<G, true>(PhantomData)
}

pub trait AnyGame: Send + Sync {
    fn name(&self) -> &'static str;
    fn rules_version(&self) -> u32;
    fn mode(&self, name: &str, setup: Option<&Document>) -> Result<Mode, DealError>;
    fn deal(&self, request: &DealRequest<'_>) -> Result<Deal, DealError>;
    fn own_board(&self, mode: &str, setup: &Document) -> Option<Box<dyn AnyBoard>>;
    fn read_board(&self, board: &Document) -> Result<Box<dyn AnyBoard>, Malformed>;
    fn read_secret(&self, secret: &Document) -> Result<Box<dyn AnySecret>, Malformed>;
    /// The stored form of one of this game's boards.
    fn write_board(&self, board: &dyn AnyBoard) -> Result<Document, Malformed>;
}

/// A board with its game's rules. See [`Game`] for each method.
pub trait AnyBoard: Debug + Send + Sync {
    fn play(&self, mv: &[u32]) -> Result<Ints, Refusal>;
    fn patch(&mut self, diff: &[u32]) -> Result<(), Malformed>;
    fn extra(&self) -> Option<Ints>;
    fn legal_moves(&self) -> Vec<Ints>;
    fn ending(&self) -> Option<Ending>;
    fn progress(&self) -> u64;
    fn pace(&self) -> Pace;
    fn advise(&self) -> Advice<Ints>;
    fn solve(&self) -> Advice<Ints>;
    fn situation(&self) -> Situation;
    fn awaits_reveal(&self) -> bool;
    fn judge(&self, finish: &Finish) -> Merit;
    fn same_puzzle(&self, other: &dyn AnyBoard) -> bool;
    fn comes_from(&self, deal: &dyn AnyBoard) -> bool;
    fn equals(&self, other: &dyn AnyBoard) -> bool;
    fn to_document(&self) -> Document;
    fn boxed(&self) -> Box<dyn AnyBoard>;
    fn as_any(&self) -> &dyn Any;
}

pub trait AnySecret: Send + Sync {
    fn reveal(&self, board: &dyn AnyBoard, diff: &[u32], at: Moment) -> Result<Ints, Malformed>;
}

impl dyn AnyBoard + '_ {
    /// The typed board, if it is one of game `G`.
    pub fn of<G: Game>(&self) -> Option<&G::Board> {
        self.as_any().downcast_ref()
    }
}

impl Clone for Box<dyn AnyBoard> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

impl PartialEq for dyn AnyBoard + '_ {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

struct Erased<G, const IS_WHOLE: bool>(PhantomData<G>);
struct BoardOf<G: Game, const IS_WHOLE: bool>(G::Board);
struct SecretOf<G: Game>(G::Secret);

/// Whatever a trait object's methods can reach is linked. This cuts the browser's way to dealers,
/// solvers and the like; a game's screens can still call its own functions directly.
#[inline(always)]
fn server_only() {
    if cfg!(feature = "lean") {
        unreachable!("only the server does this");
    }
}

/// The same cut, for what a browser does only when it referees a run itself.
#[inline(always)]
fn whole_only<const IS_WHOLE: bool>() {
    if !IS_WHOLE {
        server_only();
    }
}

fn flatten(advice: Advice<impl Flat>) -> Advice<Ints> {
    match advice {
        Advice::Line { moves, shortest } => {
            Advice::Line { moves: moves.iter().map(Flat::to_ints).collect(), shortest }
        }
        Advice::Lost => Advice::Lost,
        Advice::Unknown => Advice::Unknown,
    }
}

fn to_document(value: &impl Serialize) -> Document {
    serde_json::to_value(value).expect("boards and secrets are plain data")
}

impl<G: Game, const IS_WHOLE: bool> AnyGame for Erased<G, IS_WHOLE> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn rules_version(&self) -> u32 {
        G::RULES_VERSION
    }

    fn mode(&self, name: &str, setup: Option<&Document>) -> Result<Mode, DealError> {
        G::mode(name, setup)
    }

    fn deal(&self, request: &DealRequest<'_>) -> Result<Deal, DealError> {
        whole_only::<IS_WHOLE>();
        let terms = G::mode(request.mode, request.setup)?.terms;
        let (board, secret) = G::deal(request)?;
        Ok(Deal {
            rules_version: G::RULES_VERSION,
            terms,
            board: to_document(&board),
            secret: to_document(&secret),
        })
    }

    fn own_board(&self, mode: &str, setup: &Document) -> Option<Box<dyn AnyBoard>> {
        whole_only::<IS_WHOLE>();
        Some(Box::new(BoardOf::<G, IS_WHOLE>(G::own_board(mode, setup)?)))
    }

    fn read_board(&self, board: &Document) -> Result<Box<dyn AnyBoard>, Malformed> {
        Ok(Box::new(BoardOf::<G, IS_WHOLE>(lean::read(board)?)))
    }

    fn read_secret(&self, secret: &Document) -> Result<Box<dyn AnySecret>, Malformed> {
        whole_only::<IS_WHOLE>();
        Ok(Box::new(SecretOf::<G>(lean::read(secret)?)))
    }

    fn write_board(&self, board: &dyn AnyBoard) -> Result<Document, Malformed> {
        whole_only::<IS_WHOLE>();
        board.of::<G>().map(to_document).ok_or(Malformed)
    }
}

impl<G: Game, const IS_WHOLE: bool> Debug for BoardOf<G, IS_WHOLE> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        server_only();
        self.0.fmt(f)
    }
}

impl<G: Game, const IS_WHOLE: bool> AnyBoard for BoardOf<G, IS_WHOLE> {
    fn play(&self, mv: &[u32]) -> Result<Ints, Refusal> {
        let diff = G::play(&self.0, G::Move::from_ints(mv)?).map_err(Refusal::by_rule)?;
        Ok(diff.to_ints())
    }

    fn patch(&mut self, diff: &[u32]) -> Result<(), Malformed> {
        G::patch(&mut self.0, &G::Diff::from_ints(diff)?)
    }

    fn extra(&self) -> Option<Ints> {
        G::extra(&self.0).as_ref().map(Flat::to_ints)
    }

    fn legal_moves(&self) -> Vec<Ints> {
        G::legal_moves(&self.0).iter().map(Flat::to_ints).collect()
    }

    fn ending(&self) -> Option<Ending> {
        G::ending(&self.0)
    }

    fn progress(&self) -> u64 {
        G::progress(&self.0)
    }

    fn pace(&self) -> Pace {
        server_only();
        G::pace(&self.0)
    }

    fn advise(&self) -> Advice<Ints> {
        whole_only::<IS_WHOLE>();
        flatten(G::advise(&self.0))
    }

    fn solve(&self) -> Advice<Ints> {
        server_only();
        flatten(G::solve(&self.0))
    }

    fn situation(&self) -> Situation {
        server_only();
        G::situation(&self.0)
    }

    fn awaits_reveal(&self) -> bool {
        G::awaits_reveal(&self.0)
    }

    fn judge(&self, finish: &Finish) -> Merit {
        G::judge(&self.0, finish)
    }

    fn same_puzzle(&self, other: &dyn AnyBoard) -> bool {
        server_only();
        other.of::<G>().is_some_and(|other| G::same_puzzle(&self.0, other))
    }

    fn comes_from(&self, deal: &dyn AnyBoard) -> bool {
        server_only();
        deal.of::<G>().is_some_and(|deal| G::comes_from(&self.0, deal))
    }

    fn equals(&self, other: &dyn AnyBoard) -> bool {
        other.of::<G>() == Some(&self.0)
    }

    fn to_document(&self) -> Document {
        server_only();
        to_document(&self.0)
    }

    fn boxed(&self) -> Box<dyn AnyBoard> {
        Box::new(Self(self.0.clone()))
    }

    fn as_any(&self) -> &dyn Any {
        &self.0
    }
}

impl<G: Game> AnySecret for SecretOf<G> {
    fn reveal(&self, board: &dyn AnyBoard, diff: &[u32], at: Moment) -> Result<Ints, Malformed> {
        let mut diff = G::Diff::from_ints(diff)?;
        G::reveal(board.of::<G>().ok_or(Malformed)?, &self.0, &mut diff, at);
        Ok(diff.to_ints())
    }
}

impl Pace {
    /// The pace-setter's result on this deal, so that it takes a place among the racers.
    pub fn outcome(&self, board: &dyn AnyBoard) -> Outcome {
        let ending = Ending::Won;
        let moves = self.steps as u32;
        let clock_ms = self.finish_ms();
        let mut merit =
            board.judge(&Finish { ending, moves, clock_ms, used: Used::default(), is_race: true });
        if merit.race_time_ms.is_none() {
            // The race is for points, and the board holds the player's, not the pace-setter's.
            let rank_key = Some(RankKey::highest(self.goal, clock_ms));
            merit = Merit { rank_key, score: Some(self.goal), ..Merit::default() };
        }
        Outcome { ending, moves, clock_ms, progress: self.goal, merit }
    }
}
