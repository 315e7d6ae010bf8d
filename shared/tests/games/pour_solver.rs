//! Pour's solver and its dead-end check, held against breadth-first search.

use parlor_shared::{
    game::Advice,
    games::pour::{
        Board, DeadEnd, Move, dead_end,
        solver::{self, BUDGET, Verdict},
    },
};
use proptest::prelude::*;

use crate::{
    breadth_first::shortest_length,
    support::{cases, cups, mixed_cups, pour, pour_at_random, rng},
};

fn solves(board: &Board, moves: &[Move]) -> bool {
    let mut board = board.clone();
    moves.iter().for_each(|&mv| pour(&mut board, mv));
    board.is_solved()
}

prop_compose! {
    /// Any capacity, with colours that may fill several cups, and some way into a game.
    fn small_board()(capacity in 2..=8_u8, colours in 2..=6_u8, empty in 1..=2_usize, pours in 0..12_usize, seed: u64) -> Board {
        let mut rng = rng(seed);
        let mut board = mixed_cups(capacity, (22 / capacity).clamp(3, 6), colours, empty, &mut rng);
        pour_at_random(&mut board, pours, &mut rng);
        board
    }
}

proptest! {
    #![proptest_config(cases(1_500))]

    #[test]
    fn the_solver_agrees_with_breadth_first_search(board in small_board()) {
        let length = match solver::solve(&board, BUDGET) {
            Verdict::Solved(moves) => {
                prop_assert!(solves(&board, &moves));
                Some(moves.len())
            }
            Verdict::Unsolvable => None,
            Verdict::OverBudget => panic!("a small board is within the budget"),
        };
        prop_assert_eq!(length, shortest_length(&board));
        prop_assert!(length.is_none() || dead_end(&board).is_none());
    }

    #[test]
    fn a_small_budget_never_makes_advice_untrue(board in small_board(), budget in 0..6_000_usize) {
        match (solver::advise(&board, budget), solver::solve(&board, BUDGET)) {
            (Advice::Line { moves, shortest }, Verdict::Solved(best)) => {
                prop_assert!(solves(&board, &moves));
                prop_assert!(!shortest || moves.len() == best.len());
            }
            (Advice::Lost, Verdict::Unsolvable) | (Advice::Unknown, _) => {}
            (advice, verdict) => panic!("{advice:?}, but {verdict:?}"),
        }
    }
}

#[test]
fn past_its_budget_the_solver_settles_for_any_solution() {
    let budget = 64 << 10;
    let mut rng = rng(1);
    let boards = (0..100).map(|_| mixed_cups(4, 14, 14, 3, &mut rng));
    let hard: Vec<_> =
        boards.filter(|board| solver::solve(board, budget) == Verdict::OverBudget).collect();
    let settles = |board: &Board| matches!(solver::advise(board, budget), Advice::Line { moves, shortest: false } if solves(board, &moves));
    assert!(hard.iter().any(settles));
    assert!(hard.iter().all(|board| solver::advise(board, 0) == Advice::Unknown));
}

#[test]
fn a_colour_that_cannot_fill_whole_cups_is_unsolvable() {
    assert_eq!(solver::solve(&cups("aab abbb - -", 4), BUDGET), Verdict::Unsolvable);
}

#[test]
fn dead_ends_are_told_apart() {
    assert_eq!(dead_end(&cups("abab baba", 4)), Some(DeadEnd::NoPourLeft));
    // One unit of c can go back and forth for ever.
    assert_eq!(dead_end(&cups("abcc bcc dba ddab ad", 4)), Some(DeadEnd::OnlyCircles));
    assert_eq!(dead_end(&cups("aaaa bbbb", 4)), None);
}
