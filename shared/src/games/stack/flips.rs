//! Pancake sorting, by iterative deepening under the gap bound.

use super::moves::{Move, Solution};

/// Neighbours whose widths are not consecutive, counting the table as the widest slab. A flip
/// parts only one pair of neighbours, so it closes at most one gap.
pub(super) fn gaps(widths: &[u8]) -> u32 {
    on_table(widths).windows(2).map(|pair| gap(pair[0], pair[1])).sum()
}

pub(super) fn solve(widths: &[u8], budget: usize) -> Solution {
    let gaps = gaps(widths);
    let mut search = Search { tower: on_table(widths), flips: Vec::new(), budget };
    let mut allowed = gaps;
    while search.budget > 0 {
        if search.sorts(gaps, allowed) {
            return Solution {
                moves: search.flips.into_iter().map(flip).collect(),
                shortest: true,
            };
        }
        allowed += 1;
    }
    Solution { moves: widest_first(widths), shortest: false }
}

struct Search {
    tower: Vec<u8>,
    flips: Vec<usize>,
    budget: usize,
}

impl Search {
    /// Whether `allowed` more flips are enough. If so, they are left in `flips`.
    fn sorts(&mut self, gaps: u32, allowed: u32) -> bool {
        if gaps == 0 {
            return true;
        }
        if self.budget == 0 {
            return false;
        }
        self.budget -= 1;
        for from in 1..self.tower.len() - 1 {
            let below = self.tower[from + 1];
            let gaps = gaps + gap(self.tower[0], below) - gap(self.tower[from], below);
            if gaps >= allowed || self.flips.last() == Some(&from) {
                continue;
            }
            self.tower[..=from].reverse();
            self.flips.push(from);
            if self.sorts(gaps, allowed - 1) {
                return true;
            }
            self.flips.pop();
            self.tower[..=from].reverse();
        }
        false
    }
}

/// At most two flips for each slab: up to the top, and down to its place.
fn widest_first(widths: &[u8]) -> Vec<Move> {
    let mut tower = widths.to_vec();
    let mut moves = Vec::new();
    for place in (1..tower.len()).rev() {
        let widest = (0..=place).max_by_key(|&index| tower[index]).unwrap_or(place);
        for from in [widest, place].into_iter().filter(|&from| widest != place && from > 0) {
            tower[..=from].reverse();
            moves.push(flip(from));
        }
    }
    moves
}

fn on_table(widths: &[u8]) -> Vec<u8> {
    [widths, &[widths.len() as u8 + 1]].concat()
}

fn gap(one: u8, other: u8) -> u32 {
    u32::from(one.abs_diff(other) != 1)
}

fn flip(from: usize) -> Move {
    Move { from: from as u8, to: 0 }
}
