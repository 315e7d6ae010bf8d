//! Recognises a board under other colours and another order of cups.

use super::{board::Board, cup::Cup};
use crate::hash::{digest, scramble};

/// A hash that survives relabelling, reordering, and empty or finished cups being added.
///
/// Each round describes a colour by the cups and levels at which it lies, and a cup by its
/// colours' descriptions from the round before. Only boards so regular that no description tells
/// their colours apart can share a likeness without being the same puzzle.
pub fn likeness(board: &Board) -> u64 {
    let is_open = |cup: &&Cup| !cup.is_empty() && !cup.is_finished(board.capacity());
    let cups: Vec<_> = board.cups().iter().filter(is_open).collect();
    let mut colours = [0_u64; 256];
    let mut whole = 0_u64;
    for _ in 0..=cups.len() {
        let mut refined = [0_u64; 256];
        whole = 0;
        for cup in &cups {
            let described = digest(cup.units().map(|colour| colours[usize::from(colour)]));
            whole = whole.wrapping_add(scramble(described));
            for (colour, level) in cup.units().zip(0..) {
                let colour = &mut refined[usize::from(colour)];
                *colour = colour.wrapping_add(digest([described, level]));
            }
        }
        colours = refined;
    }
    digest([whole, board.capacity().into()])
}
