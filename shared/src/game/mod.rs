//! The interface that a game implements, and its type-erased form for code that knows no game.

mod catalog;
mod erased;
mod mode;
mod outcome;
mod refusal;
mod terms;

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    catalog::Catalog,
    erased::{AnyBoard, AnyGame, AnySecret, erase, erase_whole},
    mode::{DAILY, Deal, DealError, DealRequest, Mode, Pace, dealt_mode, race_mode},
    outcome::{Ending, Finish, Merit, Moment, Outcome, RankKey, Used},
    refusal::Refusal,
    terms::{MAX_ACTIONS, Terms, UNLIMITED, Undo},
};
use crate::flat::{Flat, Malformed};

/// A board, secret or setup whose type only its game knows.
pub type Document = serde_json::Value;

/// What a game's solver knows about a position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Advice<Move> {
    /// Moves to play in order; `shortest` if they are a proven shortest solution.
    Line { moves: Vec<Move>, shortest: bool },
    /// Proven: no solution exists.
    Lost,
    /// The solver ran out of budget, or has nothing to suggest.
    Unknown,
}

/// What an analysis needs to know of a position, besides its solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Situation {
    /// The aim is to finish in the fewest moves.
    Sorting {
        /// The par of the rounds that follow this board.
        later_moves: u32,
    },
    /// The aim is a high score.
    Scoring {
        /// The clears in the chain that the next clear would extend.
        combo: u32,
        /// How many sets of pieces came before those on offer.
        tray: u32,
    },
}

/// The rules of one puzzle. Undo, tools, the clock, races, rankings and watching are generic.
pub trait Game: Send + Sync + 'static {
    /// Lower case; used in URLs, messages and stored runs.
    const NAME: &'static str;
    /// Raised whenever `play` or `reveal` would answer differently than before.
    const RULES_VERSION: u32;

    /// All that the player may see.
    type Board: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync;
    /// What only the server knows, such as the pieces to come.
    type Secret: Serialize + DeserializeOwned + Send + Sync;
    type Move: Flat;
    type Diff: Flat;
    /// Why a move is illegal; travels as a snake_case code.
    type Refusal: Into<&'static str>;

    /// The mode of this name. Every game has [`DAILY`]. `setup` is a player's own board or rules.
    fn mode(name: &str, setup: Option<&Document>) -> Result<Mode, DealError>;

    /// The same order always gives the same deal. May search, so keep it off async threads.
    fn deal(request: &DealRequest<'_>) -> Result<(Self::Board, Self::Secret), DealError>;

    /// Decides a move. It cannot see the secret, so the client predicts with the same code.
    fn play(board: &Self::Board, mv: Self::Move) -> Result<Self::Diff, Self::Refusal>;

    /// Adds what only the server knows. It may only append to the diff's flat form, so that a
    /// prediction is always a prefix of the answer.
    fn reveal(_board: &Self::Board, _secret: &Self::Secret, _diff: &mut Self::Diff, _at: Moment) {}

    /// The only mutator. It consults no rule, so that stored diffs outlive rule changes, and
    /// leaves the board untouched if the diff does not fit.
    fn patch(board: &mut Self::Board, diff: &Self::Diff) -> Result<(), Malformed>;

    /// The diff of the game's extra help, such as a spare cup. Undo and restart keep it, so it
    /// must fit every earlier board too.
    fn extra(_board: &Self::Board) -> Option<Self::Diff> {
        None
    }

    fn legal_moves(board: &Self::Board) -> Vec<Self::Move>;

    /// Whether the board itself ends the run.
    fn ending(board: &Self::Board) -> Option<Ending>;

    /// What a race lane shows: a score, or thousandths of the work done.
    fn progress(board: &Self::Board) -> u64;

    /// The pace-setter's run on this starting board.
    fn pace(board: &Self::Board) -> Pace;

    /// The source of hints. Searches under a budget, so keep it off async threads.
    fn advise(board: &Self::Board) -> Advice<Self::Move>;

    /// The source of analyses, which may search for longer than a hint.
    fn solve(board: &Self::Board) -> Advice<Self::Move> {
        Self::advise(board)
    }

    fn situation(_board: &Self::Board) -> Situation {
        Situation::Sorting { later_moves: 0 }
    }

    /// Whether a prediction has come to where it cannot go on without [`reveal`](Self::reveal).
    fn awaits_reveal(_board: &Self::Board) -> bool {
        false
    }

    /// What a finished run is worth.
    fn judge(board: &Self::Board, finish: &Finish) -> Merit;

    /// The board that a player's own setup describes. It is compared with the player's races
    /// before any solver sees it, so this must not search.
    fn own_board(_mode: &str, _setup: &Document) -> Option<Self::Board> {
        None
    }

    /// Whether two positions are one puzzle, so that solving either solves the other.
    fn same_puzzle(one: &Self::Board, other: &Self::Board) -> bool {
        one == other
    }

    /// Whether a position is too much like the deal of a race for that to be chance.
    fn comes_from(position: &Self::Board, deal: &Self::Board) -> bool {
        Self::same_puzzle(position, deal)
    }
}
