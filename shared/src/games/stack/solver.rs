//! Shortest solutions. Slide and Lift have a formula; Flip needs a search.

pub use super::moves::Solution;
use super::{
    flips,
    moves::{Change, Move},
    rule::Rule,
    slabs::Slabs,
};

/// How many positions a search for flips may visit.
pub const BUDGET: usize = 50_000_000;
/// The same for a hint, which must feel instant.
pub const HINT_BUDGET: usize = 1_000_000;

pub fn solve(rule: Rule, slabs: &Slabs, budget: usize) -> Solution {
    match rule {
        Rule::Slide | Rule::Lift => Solution { moves: move_the_rest(rule, slabs), shortest: true },
        Rule::Flip => flips::solve(slabs.widths(), budget),
    }
}

/// No solution is shorter. It is exact for Slide and Lift, and 0 only when sorted.
pub fn lower_bound(rule: Rule, slabs: &Slabs) -> u32 {
    match rule {
        Rule::Slide | Rule::Lift => u32::from(slabs.size()) - staying(rule, slabs).len() as u32,
        Rule::Flip => flips::gaps(slabs.widths()),
    }
}

/// The most slabs that need never move: a longest subsequence of widths that increase, and under
/// Lift do so by one.
fn staying(rule: Rule, slabs: &Slabs) -> Vec<u8> {
    let may_follow = |above: u8, width: u8| match rule {
        Rule::Lift => above + 1 == width,
        _ => above < width,
    };
    let mut chains: Vec<Vec<u8>> = Vec::new();
    for &width in slabs.widths() {
        let leads_here =
            |chain: &&Vec<u8>| chain.last().is_some_and(|&last| may_follow(last, width));
        let longest = chains.iter().filter(leads_here).max_by_key(|chain| chain.len());
        chains.push(longest.into_iter().flatten().copied().chain([width]).collect());
    }
    chains.into_iter().max_by_key(Vec::len).unwrap_or_default()
}

/// Moves each slab that does not stay once, working outwards from the narrowest that does.
fn move_the_rest(rule: Rule, slabs: &Slabs) -> Vec<Move> {
    let staying = staying(rule, slabs);
    let narrowest = staying.first().copied().unwrap_or(1);
    let wider = (narrowest..=slabs.size()).filter(|width| !staying.contains(width));
    let mut slabs = slabs.clone();
    let place_one = |width: u8| {
        let place_of = |width| slabs.widths().iter().position(|&other| other == width);
        let from = place_of(width)? as u8;
        let to = match rule {
            _ if width < narrowest => 0,
            Rule::Lift => slabs.size() - 1,
            _ => place_of(width - 1).map(|above| above as u8 + u8::from((above as u8) < from))?,
        };
        slabs.apply(Change::Moved { from, to }).ok().map(|()| Move { from, to })
    };
    (1..narrowest).rev().chain(wider).filter_map(place_one).collect()
}
