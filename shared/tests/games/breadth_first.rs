//! The plainest optimal solver of Pour, to hold the real one against.

use parlor_shared::games::pour::{Board, Cup};
use rustc_hash::FxHashSet;

/// The length of a shortest solution, by breadth-first search over boards with sorted cups.
pub fn shortest_length(board: &Board) -> Option<usize> {
    let capacity = board.capacity();
    let is_done = |cup: &Cup| cup.is_empty() || cup.is_finished(capacity);
    let mut layer = vec![board.cups().to_vec()];
    let mut seen = FxHashSet::default();
    let mut child = Vec::new();
    let mut depth = 0;
    while !layer.is_empty() {
        for cups in std::mem::take(&mut layer) {
            if cups.iter().all(is_done) {
                return Some(depth);
            }
            for to in (0..cups.len()).filter(|&to| cups[to].len() < capacity) {
                for from in (0..cups.len()).filter(|&from| from != to) {
                    let Ok(poured) = cups[from].pour_into(cups[to], capacity) else { continue };
                    child.clone_from(&cups);
                    [child[from], child[to]] = poured;
                    child.sort_unstable();
                    if !seen.contains(&child) {
                        seen.insert(child.clone());
                        layer.push(child.clone());
                    }
                }
            }
        }
        depth += 1;
    }
    None
}
