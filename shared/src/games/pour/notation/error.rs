//! Why a text is not a board.

use crate::{
    games::pour::setup::SetupError,
    text::{TextError, order::UnclearOrder, tree::TreeError},
};

/// Cups are counted from 1 here, as people count them.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Tree(#[from] TreeError),
    #[error(transparent)]
    DealRequest(#[from] UnclearOrder),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("ambiguous: {0}")]
    Ambiguous(#[from] Ambiguity),
    #[error(
        "no cups were found; group the units in a line or a list for each, with - for an empty one"
    )]
    NoCups,
    #[error("the numbers in front are counts, not cups; leave them out, and list every cup")]
    Counts,
    #[error("the text gives two capacities, {one} and {other}, and all cups hold the same")]
    TwoCapacities { one: usize, other: usize },
    #[error("cup {cup} has an empty slot under its liquid; is it listed from the other end?")]
    Floating { cup: usize },
    #[error("cup {cup} has a hidden unit (?); every colour must be known")]
    Hidden { cup: usize },
    #[error("\"{line}\" should give a whole number")]
    BadNumber { line: String },
}

/// A text with two sound readings.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Ambiguity {
    #[error("a cup could hold {one} or {other}; give the capacity")]
    Capacity { one: usize, other: usize },
    #[error("the cups could be the rows or the columns; give the layout")]
    RowsOrColumns,
    #[error("each word could be a colour's name or a cup of letters; give the layout")]
    NamesOrLetters,
    #[error("{one} and {other} could be one colour or two; spell them alike, or rename one")]
    LetterCase { one: String, other: String },
    #[error(
        "{marks} empty marks together could be one empty cup or {marks}; write each empty cup as a single -, set apart like the other cups"
    )]
    EmptyMarks { marks: usize },
    #[error("empty cups are both listed and counted; keep the list or the count")]
    EmptyTwice,
    #[error("no cup has room; write - for each empty cup or slot, not a blank or a letter")]
    NoRoom,
    #[error("a blank between two separators could be an empty cup; write - for each")]
    Blank,
}
