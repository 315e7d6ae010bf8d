//! What is wrong with a board or its text, in the player's words.

use parlor_shared::{
    games::pour::{
        Miscount, OWN_CAPACITY, OWN_CUPS, SetupError,
        notation::{Ambiguity, ReadError},
    },
    text::{order::UnclearOrder, tree::TreeError},
};

use crate::text::{self, t};

/// One line for each fault.
pub fn of_setup(error: &SetupError) -> Vec<String> {
    let miscount = |Miscount { name, found, expected }: &Miscount| {
        t!("pour.fault.miscount", name = *name, count = *found, expected = *expected)
    };
    vec![match *error {
        SetupError::Miscounted(ref miscounts) => return miscounts.iter().map(miscount).collect(),
        SetupError::CupCount { cups } => {
            t!("pour.fault.cups", fewest = *OWN_CUPS.start(), most = *OWN_CUPS.end(), count = cups)
        }
        SetupError::Capacity { capacity } => t!(
            "pour.fault.capacity",
            fewest = *OWN_CAPACITY.start(),
            most = *OWN_CAPACITY.end(),
            count = capacity,
        ),
        SetupError::Overfull { cup, units, capacity } => {
            t!("pour.fault.overfull", cup = cup, count = units, capacity = capacity)
        }
        SetupError::NoLiquid => t!("pour.fault.no_liquid"),
        SetupError::ColourNumber => t!("pour.fault.colours", most = *OWN_CUPS.end()),
    }]
}

pub fn of_text(error: &ReadError) -> Vec<String> {
    vec![match error {
        ReadError::Setup(error) => return of_setup(error),
        ReadError::Text(error) => text::unreadable(*error),
        ReadError::Ambiguous(ambiguity) => of_ambiguity(ambiguity),
        ReadError::Tree(TreeError::Syntax { line }) => t!("pour.fault.syntax", line = *line),
        ReadError::Tree(TreeError::SeveralLists) => t!("pour.fault.several_lists"),
        ReadError::DealRequest(UnclearOrder(position_note)) => {
            t!("pour.doubt.order", position_note = *position_note)
        }
        ReadError::Counts => t!("pour.fault.counts"),
        ReadError::TwoCapacities { one, other } => {
            t!("pour.fault.capacities", one = *one, other = *other)
        }
        ReadError::NoCups => t!("pour.fault.no_cups"),
        ReadError::Floating { cup } => t!("pour.fault.floating", cup = *cup),
        ReadError::Hidden { cup } => t!("pour.fault.hidden", cup = *cup),
        ReadError::BadNumber { line } => t!("pour.fault.number", line = *line),
    }]
}

fn of_ambiguity(ambiguity: &Ambiguity) -> String {
    match ambiguity {
        Ambiguity::Capacity { one, other } => t!("pour.doubt.capacity", one = *one, other = *other),
        Ambiguity::RowsOrColumns => t!("pour.doubt.rows_or_columns"),
        Ambiguity::NamesOrLetters => t!("pour.doubt.names_or_letters"),
        Ambiguity::LetterCase { one, other } => t!("pour.doubt.case", one = *one, other = *other),
        Ambiguity::EmptyMarks { marks } => t!("pour.doubt.empty_marks", count = *marks),
        Ambiguity::EmptyTwice => t!("pour.doubt.empty_twice"),
        Ambiguity::Blank => t!("pour.doubt.blank"),
        Ambiguity::NoRoom => t!("pour.doubt.no_empty_cup"),
    }
}
