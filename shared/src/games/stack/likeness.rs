//! Recognises a race's tower in another, whose slabs a player can put in any order for its hints.

use super::{board::Board, diff::Diff, moves::Move, rule::Rule};

pub(super) fn same_puzzle(one: &Board, other: &Board) -> bool {
    one.rule() == other.rule() && unsorted_part(one) == unsorted_part(other)
}

/// Every order leads to every other, so only the deal and its neighbours tell of it.
pub(super) fn comes_from(position: &Board, deal: &Board) -> bool {
    let after = |mv: Move| {
        let mut moved = deal.clone();
        moved.patch(&Diff { change: deal.play(mv).ok()?, advance: None }).ok()?;
        Some(moved)
    };
    same_puzzle(position, deal)
        || deal.legal_moves().filter_map(after).any(|moved| same_puzzle(position, &moved))
}

/// The widths, from 1, without the slabs at the ends that no shortest solution moves.
fn unsorted_part(board: &Board) -> Vec<u8> {
    let widths = board.slabs().widths();
    let is_astray = |&place: &usize| usize::from(widths[place]) != place + 1;
    let end = (0..widths.len()).rfind(is_astray).map_or(0, |place| place + 1);
    let start = match board.rule() {
        Rule::Slide => (0..end).find(is_astray).unwrap_or(0),
        Rule::Lift | Rule::Flip => 0,
    };
    widths[start..end].iter().map(|width| width - start as u8).collect()
}
