//! The campaign: a hundred fixed levels in each difficulty.

#[rustfmt::skip]
mod table;

use std::{fmt, str::FromStr};

use super::{board::Board, dealer, difficulty::Difficulty};
use crate::{
    game::DealError,
    rng::{Seed, SeededRng},
};

pub const LEVELS: u8 = 100;
pub const COINS_PER_COLOUR: u32 = 5;
/// Coins for one more hint or restart.
pub const TOOL_PRICE: u32 = 25;

/// Random play that has not won by now is going in circles.
const RANDOM_PLAY_POURS: usize = 200;

/// Written as its mode, such as `expert-7`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Level {
    difficulty: Difficulty,
    number: u8,
}

impl Level {
    /// Levels are numbered from 1 to [`LEVELS`].
    pub fn new(difficulty: Difficulty, number: u8) -> Option<Self> {
        (1..=LEVELS).contains(&number).then_some(Self { difficulty, number })
    }

    pub fn all(difficulty: Difficulty) -> impl Iterator<Item = Self> {
        (1..=LEVELS).map(move |number| Self { difficulty, number })
    }

    pub fn difficulty(self) -> Difficulty {
        self.difficulty
    }

    pub fn number(self) -> u8 {
        self.number
    }

    pub fn previous(self) -> Option<Self> {
        Self::new(self.difficulty, self.number - 1)
    }

    pub fn next(self) -> Option<Self> {
        Self::new(self.difficulty, self.number + 1)
    }

    /// A difficulty's levels are shared evenly among its numbers of colours.
    pub fn colours(self) -> u8 {
        let range = self.difficulty.colours();
        range.start() + (self.index() * range.len() / usize::from(LEVELS)) as u8
    }

    /// What the first win pays.
    pub fn coins(self) -> u32 {
        u32::from(self.colours()) * COINS_PER_COLOUR + self.difficulty.bonus()
    }

    pub fn board(self) -> Board {
        let (seed, par) = table::SEEDS_AND_PARS[self.difficulty as usize][self.index()];
        let board =
            dealer::shuffled(self.colours(), &mut SeededRng::new(Seed::numbered(seed.into())));
        board.with_par(par.into()).with_coins(self.coins())
    }

    fn index(self) -> usize {
        usize::from(self.number - 1)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", <&str>::from(self.difficulty), self.number)
    }
}

impl FromStr for Level {
    type Err = DealError;

    fn from_str(mode: &str) -> Result<Self, DealError> {
        let parse = |(difficulty, number): (&str, &str)| {
            Self::new(difficulty.parse().ok()?, number.parse().ok()?)
        };
        // One spelling for each level, since coins are paid once for each mode's name.
        let level = mode.split_once('-').and_then(parse).filter(|level| level.to_string() == mode);
        level.ok_or(DealError::NoSuchMode)
    }
}

/// How many of `tries` games are won by choosing among the legal pours at random. Beside par,
/// it is the measure by which levels are ordered.
pub fn random_wins(board: &Board, tries: usize, rng: &mut SeededRng) -> usize {
    let mut play_out = || {
        let mut board = board.clone();
        for _ in 0..RANDOM_PLAY_POURS {
            let moves: Vec<_> = board.legal_moves().collect();
            let diff = board.play(*moves.get(rng.below(moves.len()))?).ok()?;
            board.patch(diff).ok()?;
            if board.is_solved() {
                return Some(());
            }
        }
        None
    };
    (0..tries).filter_map(|_| play_out()).count()
}
