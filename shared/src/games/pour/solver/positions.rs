//! The positions that a search has reached. Two that differ only in the order of cups are one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    games::pour::{
        board::{MAX_CUPS, Move},
        cup::Cup,
    },
    hash::scramble,
};

/// A position's number, in order of discovery.
pub(super) type Id = u32;

pub(super) const START: Id = 0;

/// A [`Record`] and a slot of the index while it grows, on any platform.
const BYTES_PER_RECORD: usize = 64;

/// A pour from a known position.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub parent: Id,
    pub mv: Move,
}

struct Record {
    /// The sum of its cups' hashes: blind to their order, and updated for just two of them.
    hash: u64,
    reached_by: Step,
}

pub(super) struct Positions {
    capacity: u8,
    width: usize,
    /// `width` cups for each position, in the order of the starting board.
    cups: Vec<Cup>,
    records: Vec<Record>,
    by_hash: FxHashMap<u64, Id>,
}

impl Positions {
    pub fn new(cups: Vec<Cup>, capacity: u8) -> Self {
        let hash = hash_of(&cups);
        let reached_by = Step { parent: START, mv: Move { from: 0, to: 0 } };
        let records = vec![Record { hash, reached_by }];
        let by_hash = [(hash, START)];
        Self { capacity, width: cups.len(), cups, records, by_hash: by_hash.into_iter().collect() }
    }

    pub fn cups(&self, id: Id) -> &[Cup] {
        &self.cups[id as usize * self.width..][..self.width]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cups[..]) + self.records.len() * BYTES_PER_RECORD
    }

    /// The position that a step leads to, unless it was reached before.
    pub fn discover(&mut self, step: Step) -> Option<Id> {
        let to = usize::from(step.mv.to);
        let from = usize::from(step.mv.from);
        let before = [from, to].map(|index| self.cups(step.parent)[index]);
        let after = before[0].pour_into(before[1], self.capacity).ok()?;
        let hash = self.records[step.parent as usize].hash;
        let hash = hash.wrapping_sub(hash_of(&before)).wrapping_add(hash_of(&after));

        let id = self.records.len() as Id;
        let source = step.parent as usize * self.width;
        let copy = self.cups.len();
        self.cups.extend_from_within(source..source + self.width);
        [self.cups[copy + from], self.cups[copy + to]] = after;
        // The cups are compared too, so that "unsolvable" never rests on a hash.
        let known = *self.by_hash.entry(hash).or_insert(id);
        if known != id && are_reordered(self.cups(known), self.cups(id)) {
            self.cups.truncate(copy);
            return None;
        }
        self.records.push(Record { hash, reached_by: step });
        Some(id)
    }

    pub fn moves_to(&self, mut id: Id) -> Vec<Move> {
        let mut moves = Vec::new();
        while id != START {
            let Step { parent, mv } = self.records[id as usize].reached_by;
            moves.push(mv);
            id = parent;
        }
        moves.reverse();
        moves
    }
}

fn hash_of(cups: &[Cup]) -> u64 {
    cups.iter().fold(0, |sum, cup| sum.wrapping_add(scramble(cup.bits())))
}

fn are_reordered(one: &[Cup], other: &[Cup]) -> bool {
    if one == other {
        return true;
    }
    let differing = || one.iter().zip(other).filter(|(one, other)| one != other);
    let mut unmatched: SmallVec<[Cup; MAX_CUPS]> = differing().map(|(&cup, _)| cup).collect();
    differing().all(|(_, cup)| {
        let twin = unmatched.iter().position(|candidate| candidate == cup);
        twin.map(|index| unmatched.swap_remove(index)).is_some()
    })
}
