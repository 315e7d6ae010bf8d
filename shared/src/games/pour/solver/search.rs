//! Best-first search. The queue holds pours, and a position is built only when its turn comes.

use super::{
    positions::{Id, Positions, START, Step},
    pours::{Pours, Puzzle},
};
use crate::games::pour::board::{Board, Move};

/// How many sorting pours the greedy search would give up to avoid a wasted one.
const GREEDY_WASTE_COST: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strategy {
    /// A*: the fewest wasted pours first.
    Shortest,
    /// The most sorted positions first.
    Greedy,
    /// Stops at the first pour that sorts anything.
    AnyProgress,
}

pub(super) enum Outcome {
    Found(Vec<Move>),
    Exhausted,
    /// Under [`Strategy::Shortest`], no solution has fewer than `at_least` pours.
    OverBudget {
        at_least: usize,
    },
}

/// A pour that waits its turn, with the lower bound after it.
#[derive(Clone, Copy)]
struct Candidate {
    parent: Id,
    mv: Move,
    bound: u16,
}

pub(super) struct Search {
    puzzle: Puzzle,
    strategy: Strategy,
    positions: Positions,
    queue: Queue,
    pours: Pours,
}

impl Search {
    pub fn run(board: &Board, strategy: Strategy, budget: usize) -> Outcome {
        let Some((puzzle, cups)) = Puzzle::of(board) else { return Outcome::Exhausted };
        let bound = puzzle.lower_bound(&cups);
        if bound == 0 {
            return Outcome::Found(Vec::new());
        }
        let positions = Positions::new(cups, board.capacity());
        Self { puzzle, strategy, positions, queue: Queue::default(), pours: Pours::default() }
            .explore(bound, budget)
    }

    fn explore(mut self, first_bound: usize, budget: usize) -> Outcome {
        let goal = if self.strategy == Strategy::AnyProgress { first_bound - 1 } else { 0 };
        self.expand(START, first_bound as u16, first_bound);
        while let Some((cost, Candidate { parent, mv, bound })) = self.queue.pop() {
            let Some(id) = self.positions.discover(Step { parent, mv }) else { continue };
            if usize::from(bound) == goal {
                return Outcome::Found(self.positions.moves_to(id));
            }
            if self.positions.bytes() + self.queue.bytes() > budget {
                return Outcome::OverBudget { at_least: cost };
            }
            self.expand(id, bound, cost);
        }
        Outcome::Exhausted
    }

    fn expand(&mut self, parent: Id, bound: u16, cost: usize) {
        self.puzzle.list_pours(self.positions.cups(parent), &mut self.pours);
        let (if_sorting, if_wasted) = match self.strategy {
            Strategy::Shortest | Strategy::AnyProgress => (cost, cost + 1),
            Strategy::Greedy => (cost - 1, cost + GREEDY_WASTE_COST),
        };
        for &mv in &self.pours.wasted {
            self.queue.push(if_wasted, Candidate { parent, mv, bound });
        }
        for &mv in &self.pours.sorting {
            self.queue.push(if_sorting, Candidate { parent, mv, bound: bound - 1 });
        }
    }
}

/// A stack for each cost. Taking the newest of equals first dives towards a solution.
#[derive(Default)]
struct Queue {
    stacks: Vec<Vec<Candidate>>,
    /// No stack below this one holds anything.
    lowest: usize,
    len: usize,
    longest: usize,
}

impl Queue {
    fn push(&mut self, cost: usize, candidate: Candidate) {
        if self.stacks.len() <= cost {
            self.stacks.resize_with(cost + 1, Vec::new);
        }
        self.stacks[cost].push(candidate);
        self.lowest = self.lowest.min(cost);
        self.len += 1;
        self.longest = self.longest.max(self.len);
    }

    fn pop(&mut self) -> Option<(usize, Candidate)> {
        loop {
            if let Some(candidate) = self.stacks.get_mut(self.lowest)?.pop() {
                self.len -= 1;
                return Some((self.lowest, candidate));
            }
            self.lowest += 1;
        }
    }

    fn bytes(&self) -> usize {
        self.longest * size_of::<Candidate>()
    }
}
