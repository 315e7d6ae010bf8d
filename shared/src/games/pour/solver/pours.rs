//! The pours worth trying in a position, and the bound on how many more are needed.

use crate::games::pour::{
    board::{Board, MAX_CUPS, Move},
    cup::{Colour, Cup},
};

/// A bit for each cup.
type CupSet = u32;

/// What stays the same throughout a search.
pub(super) struct Puzzle {
    capacity: u8,
    /// For each colour. Every colour fills a cup, so there are no more colours than cups.
    cups_to_fill: [u8; MAX_CUPS],
}

/// A position's pours, in the order in which a stack should take them: the best last.
#[derive(Default)]
pub(super) struct Pours {
    pub wasted: Vec<Move>,
    pub sorting: Vec<Move>,
}

impl Puzzle {
    /// The puzzle, and its cups with the colours renumbered from 0. `None` if some colour cannot
    /// fill whole cups.
    pub fn of(board: &Board) -> Option<(Self, Vec<Cup>)> {
        let capacity = board.capacity();
        let counts = board.colour_counts();
        let mut cups_to_fill = [0; MAX_CUPS];
        for (index, &(_, units)) in counts.iter().enumerate() {
            if units.checked_rem(capacity.into()) != Some(0) {
                return None;
            }
            *cups_to_fill.get_mut(index)? = (units / usize::from(capacity)) as u8;
        }
        let renumber = |colour| counts.partition_point(|&(other, _)| other < colour) as Colour;
        let renumbered =
            |cup: &Cup| cup.units().fold(Cup::EMPTY, |cup, colour| cup.with(renumber(colour), 1));
        let cups = board.cups().iter().take(MAX_CUPS).map(renumbered).collect();
        Some((Self { capacity, cups_to_fill }, cups))
    }

    /// No solution is shorter, and only a solved position has 0.
    pub fn lower_bound(&self, cups: &[Cup]) -> usize {
        let mut places = self.cups_to_fill;
        let pours = |cup: &Cup| {
            let place = &mut places[usize::from(cup.bottom()?)];
            let is_spare = *place == 0;
            *place = place.saturating_sub(1);
            Some(cup.boundaries() as usize + usize::from(is_spare))
        };
        cups.iter().filter_map(pours).sum()
    }

    /// Leaves out pours that only reorder the cups, and all others when one finishes a colour.
    pub fn list_pours(&self, cups: &[Cup], pours: &mut Pours) {
        pours.wasted.clear();
        pours.sorting.clear();
        let survey = Destinations::of(cups, self.capacity);
        let mut first_merge = 0;
        for (cup, from) in cups.iter().zip(0..) {
            let Some((colour, units)) = cup.top_run() else { continue };
            let colour = usize::from(colour);
            let is_plain = units == cup.len();
            let bottoms = survey.bottoms[colour];
            let to_fill = self.cups_to_fill[colour];
            for to in members(survey.accepting[colour] & !(1 << from)) {
                let mv = Move { from, to };
                let target = cups[usize::from(to)];
                let level = target.len() + units;
                if level > self.capacity || (is_plain && bottoms <= to_fill) {
                    pours.wasted.push(mv);
                } else if level == self.capacity && to_fill == 1 && target.boundaries() == 0 {
                    // The colour holds a cup of its own whatever is played, and can help no
                    // other, so some shortest solution finishes it at once.
                    pours.wasted.clear();
                    pours.sorting.clear();
                    pours.sorting.push(mv);
                    return;
                } else {
                    pours.sorting.push(mv);
                }
            }
            match survey.empty.filter(|_| !is_plain).map(|to| Move { from, to }) {
                Some(mv) if bottoms < to_fill => {
                    pours.sorting.insert(first_merge, mv);
                    first_merge += 1;
                }
                Some(mv) => pours.wasted.push(mv),
                None => {}
            }
        }
    }
}

/// Where each colour can go.
#[derive(Default)]
struct Destinations {
    /// For each colour, the cups that show it and have room.
    accepting: [CupSet; MAX_CUPS],
    /// For each colour, how many cups have it at the bottom.
    bottoms: [u8; MAX_CUPS],
    /// One empty cup is as good as another.
    empty: Option<u8>,
}

impl Destinations {
    fn of(cups: &[Cup], capacity: u8) -> Self {
        let mut survey = Self::default();
        for (cup, index) in cups.iter().zip(0..) {
            if let Some((bottom, top)) = cup.bottom().zip(cup.top()) {
                survey.bottoms[usize::from(bottom)] += 1;
                survey.accepting[usize::from(top)] |= CupSet::from(cup.len() < capacity) << index;
            } else {
                survey.empty.get_or_insert(index);
            }
        }
        survey
    }
}

fn members(mut set: CupSet) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as u8)?;
        set &= set - 1;
        Some(lowest)
    })
}
