//! A beam search for tidy placements. It proves dailies finishable and suggests hints.

use super::{
    board::Board,
    grid::{Grid, PieceMask},
    moves::Move,
    piece::Piece,
    rules::Rules,
};

const BEAM_WIDTH: usize = 12;

#[derive(Clone)]
struct Plan {
    grid: Grid,
    /// A bit for each slot of the current tray that is placed.
    placed: u8,
    moves: Vec<Move>,
}

/// Placements while any piece fits; only then a power-up, and the placements that it opens.
pub(super) fn suggest(board: &Board) -> Vec<Move> {
    let placements = plan_tray(board);
    if !placements.is_empty() {
        return placements;
    }
    let rescues = board.legal_moves().filter_map(|mv| {
        let mut after = board.clone();
        after.patch(&board.play(mv).ok()?.into()).ok().map(|()| (mv, after))
    });
    let best = rescues.min_by_key(|(_, after)| {
        let is_still_stuck = !after.pieces().any(|(_, piece)| after.has_room_for(piece));
        (is_still_stuck, after.grid().clutter())
    });
    best.map(|(mv, after)| [vec![mv], plan_tray(&after)].concat()).unwrap_or_default()
}

/// Moves that place as much of the tray as the search can.
fn plan_tray(board: &Board) -> Vec<Move> {
    let tray: Vec<_> = board.pieces().map(|(slot, piece)| (slot, piece.into())).collect();
    let mut beam = vec![Plan { grid: board.grid(), placed: 0, moves: Vec::new() }];
    while let Some(deeper) = place_one(&beam, &tray) {
        beam = deeper;
    }
    beam.swap_remove(0).moves
}

/// Moves that place all of `pieces` on an empty grid, tray by tray.
pub(super) fn plan_deal(rules: &Rules, pieces: &[Piece]) -> Option<Vec<Move>> {
    let grid = Grid::new(rules.size, std::iter::empty());
    let mut beam = vec![Plan { grid, placed: 0, moves: Vec::new() }];
    for tray in pieces.chunks(rules.tray_size.into()) {
        let tray: Vec<_> = (0..).zip(tray.iter().copied().map(PieceMask::from)).collect();
        beam.iter_mut().for_each(|plan| plan.placed = 0);
        for _ in &tray {
            beam = place_one(&beam, &tray)?;
        }
    }
    Some(beam.swap_remove(0).moves)
}

/// The tidiest plans that are one piece longer, best first; `None` if nothing fits.
fn place_one(beam: &[Plan], tray: &[(u8, PieceMask)]) -> Option<Vec<Plan>> {
    let mut options = Vec::new();
    for plan in beam {
        for &(slot, stamp) in tray.iter().filter(|(slot, _)| plan.placed >> slot & 1 == 0) {
            options.extend(plan.grid.places(stamp).map(|(row, column)| {
                let (grid, _) = plan.grid.place(stamp, row, column);
                (grid.clutter(), plan, grid, slot, Move::Place { slot, row, column })
            }));
        }
    }
    // A stable sort, because which deals are proven must not depend on the platform.
    options.sort_by_key(|&(clutter, ..)| clutter);
    let mut deeper: Vec<Plan> = Vec::with_capacity(BEAM_WIDTH);
    for (_, plan, grid, slot, mv) in options {
        let placed = plan.placed | 1 << slot;
        if !deeper.iter().any(|kept| (kept.grid, kept.placed) == (grid, placed)) {
            deeper.push(Plan { grid, placed, moves: [&plan.moves[..], &[mv]].concat() });
        }
        if deeper.len() == BEAM_WIDTH {
            break;
        }
    }
    (!deeper.is_empty()).then_some(deeper)
}
