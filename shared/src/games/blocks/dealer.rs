//! The pieces to come.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{
    board::Board,
    piece::{Family, Piece, PieceSet},
    planner,
    rules::Rules,
};
use crate::{
    game::DealError,
    rng::{Seed, SeededRng},
};

/// Nearly every draw can be finished, so the last attempt is never reached in practice.
const ATTEMPTS: usize = 100;

/// The secret of a deal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Supply {
    /// A finite deal, stored whole.
    Listed(Vec<Piece>),
    /// An endless deal from the first generator. Another generator would be another variant.
    EndlessV1 { seed: Seed, set: PieceSet },
}

impl Supply {
    /// The tray with this number, from 0; empty past the end of a finite deal.
    pub fn tray(&self, number: u32, size: u8) -> Vec<Piece> {
        match self {
            Self::Listed(pieces) => {
                pieces.chunks(size.max(1).into()).nth(number as usize).unwrap_or_default().to_vec()
            }
            Self::EndlessV1 { seed, set } => {
                draw(set, size.into(), &mut SeededRng::for_stream(*seed, number.into()))
            }
        }
    }

    /// A way to place every piece of a finite deal on its starting board.
    pub fn proof(&self, rules: &Rules) -> Option<Vec<super::moves::Move>> {
        match self {
            Self::Listed(pieces) => planner::plan_deal(rules, pieces),
            Self::EndlessV1 { .. } => None,
        }
    }
}

pub(super) fn deal(rules: Rules, set: PieceSet, seed: Seed) -> Result<(Board, Supply), DealError> {
    let supply = match rules.piece_limit {
        None => Supply::EndlessV1 { seed, set },
        Some(count) => {
            let mut rng = SeededRng::new(seed);
            let mut draws = (0..ATTEMPTS).map(|_| Supply::Listed(draw(&set, count, &mut rng)));
            draws.find(|supply| supply.proof(&rules).is_some()).ok_or(DealError::OverBudget)?
        }
    };
    let [tray, next] = [0, 1].map(|number| supply.tray(number, rules.tray_size));
    Ok((Board::new(rules, tray, next), supply))
}

fn draw(set: &PieceSet, count: u32, rng: &mut SeededRng) -> Vec<Piece> {
    let piece = |_| {
        let family = Family::VARIANTS.get(rng.weighted(&set.weights)).unwrap_or(&Family::Single);
        let pieces = family.pieces(set.upright);
        pieces[rng.below(pieces.len())]
    };
    (0..count).map(piece).collect()
}
