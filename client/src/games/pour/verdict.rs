//! What the server's solver says of a player's own board.

use parlor_shared::{
    game::Game,
    games::{
        CUSTOM,
        pour::{Board, Pour, Setup},
    },
    protocol::{
        ErrorCode,
        api::{Puzzle, Solution},
    },
};

use crate::{
    address,
    games::api,
    net,
    text::{self, t},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Solvable(Solution),
    AlreadySolved,
    Unsolvable,
    /// The solver ran out of budget, which proves nothing.
    Unknown,
    /// It is a daily that the player has yet to race.
    Spoiler,
    Failed(ErrorCode),
}

impl Verdict {
    pub async fn ask(board: &Board) -> Self {
        if board.is_solved() {
            return Self::AlreadySolved;
        }
        let setup = Setup::of(board).to_document();
        Self::of(api::solve(&Puzzle { game: Pour::NAME.into(), mode: CUSTOM.into(), setup }).await)
    }

    fn of(reply: net::api::Reply<Solution>) -> Self {
        match reply {
            Ok(solution) => match solution.solvable {
                Some(true) => Self::Solvable(solution),
                Some(false) => Self::Unsolvable,
                None => Self::Unknown,
            },
            Err(ErrorCode::Spoiler) => Self::Spoiler,
            Err(code) => Self::Failed(code),
        }
    }

    /// A heading, and what follows from it.
    pub fn words(&self) -> (String, String) {
        match self {
            Self::Solvable(Solution { moves, optimal, .. }) => (
                t!("pour.solvable", count = moves.len()),
                if *optimal { t!("pour.solvable.shortest") } else { t!("pour.solvable.unproven") },
            ),
            Self::AlreadySolved => (t!("pour.solved"), t!("pour.solved.detail")),
            Self::Unsolvable => (t!("pour.unsolvable"), t!("pour.unsolvable.detail")),
            Self::Unknown => (t!("pour.unknown"), t!("pour.unknown.detail")),
            Self::Spoiler => (t!("pour.spoiler"), t!("pour.spoiler.detail")),
            Self::Failed(code) => (t!("pour.unchecked"), text::error(*code)),
        }
    }
}

pub fn play_address(board: &Board) -> String {
    address::start_with(Pour::NAME, CUSTOM, &Setup::of(board).to_document())
}
