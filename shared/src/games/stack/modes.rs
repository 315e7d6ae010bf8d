//! The ways to play Stack, and their deals.

use std::{fmt, str::FromStr};

use super::{
    board::Board,
    diff::Round,
    rule::{Rule, SIZES},
    slabs::Slabs,
    solver,
};
use crate::{
    game::{DAILY, DealError, DealRequest, Mode, Terms, UNLIMITED},
    rng::SeededRng,
};

const DAILY_SIZE: u8 = 10;
const DAILY_LIMIT_MS: u64 = 30 * 60_000;
const TOWER: &str = "tower";
/// A third or more of all orders have the commonest par, so the last attempt is never reached.
const ATTEMPTS: usize = 200;

/// Written as its mode: `daily`, `slide-8` or `tower-flip`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Daily,
    Single {
        rule: Rule,
        size: u8,
    },
    /// A round of each size, smallest first.
    Tower(Rule),
}

impl Variant {
    pub(super) fn mode(self) -> Mode {
        let timed = Terms { time_limit_ms: Some(DAILY_LIMIT_MS), ..Terms::default() };
        let free = Terms { hints: UNLIMITED, pause: true, ..Terms::default() };
        match self {
            Self::Daily => Mode::new(DAILY, timed),
            _ => Mode::new(&self.to_string(), free).with_leaderboard(),
        }
    }

    /// The first round, and those after it.
    pub(super) fn deal(self, order: &DealRequest<'_>) -> Result<(Board, Vec<Round>), DealError> {
        let (rule, sizes) = match self {
            Self::Daily => (Rule::of_day(order.day), DAILY_SIZE..=DAILY_SIZE),
            Self::Single { rule, size } => (rule, size..=size),
            Self::Tower(rule) => (rule, SIZES),
        };
        let count = sizes.len() as u8;
        let mut rng = SeededRng::new(order.seed);
        let rounds: Option<Vec<_>> = sizes.map(|size| deal_round(rule, size, &mut rng)).collect();
        let (first, later) =
            rounds.as_deref().and_then(<[_]>::split_first).ok_or(DealError::OverBudget)?;
        Ok((Board::new(rule, first.clone(), count), later.to_vec()))
    }
}

fn deal_round(rule: Rule, size: u8, rng: &mut SeededRng) -> Option<Round> {
    let par = rule.commonest_par(size)?;
    let has_par = |slabs: &Slabs| {
        let solution = solver::solve(rule, slabs, solver::BUDGET);
        solution.shortest && solution.moves.len() == par as usize
    };
    let slabs = (0..ATTEMPTS).map(|_| Slabs::shuffled(size, rng)).find(has_par)?;
    Some(Round { slabs, par })
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Daily => f.write_str(DAILY),
            Self::Single { rule, size } => write!(f, "{rule}-{size}"),
            Self::Tower(rule) => write!(f, "{TOWER}-{rule}"),
        }
    }
}

impl FromStr for Variant {
    type Err = DealError;

    fn from_str(mode: &str) -> Result<Self, DealError> {
        let parse = || match mode.split_once('-') {
            None => Some(Self::Daily),
            Some((TOWER, rule)) => rule.parse().ok().map(Self::Tower),
            Some((rule, size)) => {
                let size = size.parse().ok().filter(|size| SIZES.contains(size))?;
                Some(Self::Single { rule: rule.parse().ok()?, size })
            }
        };
        parse().filter(|variant| variant.to_string() == mode).ok_or(DealError::NoSuchMode)
    }
}
