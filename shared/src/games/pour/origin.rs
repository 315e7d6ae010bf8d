//! Recognises a deal in a position, any number of pours later and under any disguise.
//!
//! Liquid lands only on its own colour or in an empty cup, so no pour makes a boundary between
//! colours. A cup's *base*, its units up to the first above its highest boundary, has therefore
//! lain there since the deal. A position comes from a deal if its bases are the bottoms of that
//! deal's cups under some renaming of colours, and too many for this to be chance.

use std::cmp::Reverse;

use super::{
    board::Board,
    cup::{Colour, Cup},
};

/// A match counts if a shuffled deal would have one less often than this.
const MOST_CHANCE: f64 = 1e-5;
/// How many times a search may lay a base against a cup.
const BUDGET: u32 = 100_000;

pub(super) fn comes_from(position: &Board, deal: &Board) -> bool {
    if position.capacity() != deal.capacity() {
        return false;
    }
    let mut bases: Vec<_> = position.cups().iter().copied().filter_map(base).collect();
    // A long base fits few cups, which keeps the search narrow.
    bases.sort_by_key(|base| Reverse(base.len()));
    let mut search = Search {
        cups: deal.cups().iter().copied().filter(|cup| !cup.is_empty()).collect(),
        capacity: deal.capacity().into(),
        bases: bases.len() as f64,
        renaming: Vec::new(),
        budget: BUDGET,
    };
    // Cups that were altered or added as a disguise are left out, as few as will do.
    let start = Match { cups_used: 0, units: 0, chance: 1.0 };
    (0..bases.len()).any(|left_out| search.extend(start, &bases, left_out))
}

/// `None` for a cup with no boundary, which could have come from anywhere.
fn base(cup: Cup) -> Option<Cup> {
    let (_, top_run) = cup.top_run()?;
    (top_run < cup.len()).then(|| cup.without(top_run - 1))
}

struct Search {
    /// The deal's full cups, which are as many as its colours.
    cups: Vec<Cup>,
    capacity: usize,
    /// How many bases the position has.
    bases: f64,
    /// For each unit matched so far, its colour in the position and in the deal.
    renaming: Vec<(Colour, Colour)>,
    budget: u32,
}

/// Some bases, each laid against a cup of its own.
#[derive(Clone, Copy)]
struct Match {
    /// A bit for each cup.
    cups_used: u64,
    units: usize,
    /// How many matches as good as this a shuffled deal has, on average.
    chance: f64,
}

impl Search {
    /// Whether all but `left_out` of these bases complete a match that counts.
    fn extend(&mut self, so_far: Match, bases: &[Cup], left_out: usize) -> bool {
        let Some((&base, rest)) = bases.split_first() else { return so_far.chance < MOST_CHANCE };
        if left_out < bases.len() {
            for cup in (0..self.cups.len()).filter(|cup| so_far.cups_used >> cup & 1 == 0) {
                let Some(budget) = self.budget.checked_sub(1) else { return false };
                self.budget = budget;
                self.renaming.truncate(so_far.units);
                if self.lay(so_far, base, cup).is_some_and(|more| self.extend(more, rest, left_out))
                {
                    return true;
                }
            }
        }
        // Being free to choose what to leave out makes a match that much likelier.
        let without = Match { chance: so_far.chance * self.bases, ..so_far };
        left_out > 0 && self.extend(without, rest, left_out - 1)
    }

    /// `None` unless the base is the bottom of this cup under the renaming, which it extends.
    fn lay(&mut self, so_far: Match, base: Cup, cup: usize) -> Option<Match> {
        let units_dealt = self.cups.len() * self.capacity;
        let free_cups = self.cups.len() - so_far.cups_used.count_ones() as usize;
        let mut chance = so_far.chance * free_cups as f64;
        for (ours, theirs) in base.units().zip(self.cups[cup].units()) {
            if self.renaming.iter().any(|pair| (pair.0 == ours) != (pair.1 == theirs)) {
                return None;
            }
            let units_that_fit = match self.renaming.iter().filter(|pair| pair.0 == ours).count() {
                0 => units_dealt.saturating_sub(self.colours_named() * self.capacity),
                seen => self.capacity.saturating_sub(seen),
            };
            chance *= units_that_fit as f64 / (units_dealt - self.renaming.len()) as f64;
            self.renaming.push((ours, theirs));
        }
        Some(Match { cups_used: so_far.cups_used | 1 << cup, units: self.renaming.len(), chance })
    }

    fn colours_named(&self) -> usize {
        let named = self.renaming.iter().fold(0_u64, |set, pair| set | 1 << (pair.1 % 64));
        named.count_ones() as usize
    }
}
