//! Stack's solvers, held against breadth-first search and known counts.

use std::collections::{HashMap, VecDeque};

use parlor_shared::games::stack::{
    Move, Rule, SIZES, Slabs, Stack,
    solver::{self, BUDGET},
};
use strum::VariantArray;

use crate::support::{begin, board_of, rng};

fn apply(rule: Rule, slabs: &Slabs, mv: Move) -> Option<Slabs> {
    let mut slabs = slabs.clone();
    slabs.apply(rule.decide(slabs.widths().len(), mv).ok()?).ok().map(|()| slabs)
}

/// The length of the solver's answer, once it is seen to sort the slabs.
fn solved_length(rule: Rule, slabs: &Slabs, budget: usize) -> usize {
    let moves = solver::solve(rule, slabs, budget).moves;
    let end = moves.iter().try_fold(slabs.clone(), |slabs, &mv| apply(rule, &slabs, mv));
    assert!(end.is_some_and(|end| end.is_sorted()), "{rule} {slabs:?}");
    moves.len()
}

/// Every order and its distance, by breadth-first search backwards from the sorted one.
fn distances(rule: Rule, size: u8) -> HashMap<Slabs, usize> {
    let sorted = Slabs::try_from(Vec::from_iter(1..=size)).expect("an order");
    let mut distances = HashMap::from([(sorted.clone(), 0)]);
    let mut queue = VecDeque::from([sorted]);
    let moves = (0..size).flat_map(|from| (0..size).map(move |to| Move { from, to }));
    let legal: Vec<_> = moves.filter(|&mv| rule.decide(size.into(), mv).is_ok()).collect();
    while let Some(slabs) = queue.pop_front() {
        let distance = distances[&slabs] + 1;
        let undo = |&mv: &Move| match rule {
            Rule::Flip => apply(rule, &slabs, mv),
            _ => apply(Rule::Slide, &slabs, Move { from: mv.to, to: mv.from }),
        };
        for earlier in legal.iter().filter_map(undo) {
            distances.entry(earlier).or_insert_with_key(|earlier| {
                queue.push_back(earlier.clone());
                distance
            });
        }
    }
    distances
}

fn histogram(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    lengths.fold(Vec::new(), |mut counts, length| {
        counts.resize(counts.len().max(length + 1), 0);
        counts[length] += 1;
        counts
    })
}

/// How many orders have each par, by the solver, which must agree with the search on each.
fn enumerate(rule: Rule, size: u8) -> Vec<usize> {
    histogram(distances(rule, size).into_iter().map(|(slabs, distance)| {
        assert_eq!(solved_length(rule, &slabs, BUDGET), distance, "{rule} {slabs:?}");
        assert!(solver::lower_bound(rule, &slabs) as usize <= distance);
        distance
    }))
}

#[test]
fn the_solvers_reproduce_the_known_counts() {
    assert_eq!(enumerate(Rule::Slide, 6), [1, 25, 181, 381, 131, 1]);
    assert_eq!(enumerate(Rule::Lift, 6), [1, 10, 67, 293, 348, 1]);
    assert_eq!(enumerate(Rule::Flip, 6), [1, 5, 20, 79, 199, 281, 133, 2]);
    // OEIS A092113.
    assert_eq!(enumerate(Rule::Flip, 8), [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455]);
}

#[test]
fn every_deal_has_the_commonest_par() {
    for (&rule, size) in Rule::VARIANTS.iter().flat_map(|rule| SIZES.map(move |size| (rule, size)))
    {
        let mut rng = rng(size.into());
        let sampled = |_| solver::solve(rule, &Slabs::shuffled(size, &mut rng), BUDGET).moves.len();
        let counts =
            if size <= 7 { enumerate(rule, size) } else { histogram((0..8_000).map(sampled)) };
        let commonest = (0..counts.len()).max_by_key(|&par| counts[par]).unwrap();
        assert_eq!(rule.commonest_par(size), Some(commonest as u32), "{rule} {size}: {counts:?}");

        let referee = begin::<Stack>(&format!("{rule}-{size}"), 1);
        let board = board_of::<Stack>(&referee);
        assert_eq!(
            [solved_length(rule, board.slabs(), BUDGET), board.par() as usize],
            [commonest; 2]
        );
    }
}

#[test]
fn past_its_budget_flip_still_sorts_and_says_that_it_may_be_longer() {
    let mut rng = rng(1);
    for slabs in (0..50).map(|_| Slabs::shuffled(16, &mut rng)) {
        assert!(!solver::solve(Rule::Flip, &slabs, 3).shortest);
        assert!(solved_length(Rule::Flip, &slabs, 3) <= 30);
    }
}
