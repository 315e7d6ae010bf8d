//! All 400 levels of Pour.

use std::collections::BTreeSet;

use parlor_shared::{
    game::{Game, Refusal},
    games::pour::{self, Difficulty, Level, Pour},
    run::Action,
};
use strum::IntoEnumIterator;

use crate::support::{begin, board_of, follow_advice, merit, rng};

fn levels() -> impl Iterator<Item = Level> {
    Difficulty::iter().flat_map(Level::all)
}

#[test]
fn every_level_is_won_at_its_proven_par() {
    for level in levels() {
        let mut referee = begin::<Pour>(&level.to_string(), level.number().into());
        let board = board_of::<Pour>(&referee).clone();
        assert_eq!(pour::proven(board.clone()), Some(level.board()), "{level}");
        assert_eq!(board.cups().len(), usize::from(level.colours()) + 2);
        follow_advice(&mut referee, 0);
        assert_eq!(referee.run().tally().moves, board.par(), "{level}");
        assert_eq!((merit(&referee).perfect, merit(&referee).coins), (true, level.coins()));
    }
}

#[test]
fn no_level_is_a_relabelling_of_another() {
    let likenesses: BTreeSet<_> = levels().map(|level| pour::likeness(&level.board())).collect();
    assert_eq!(likenesses.len(), 400);
}

#[test]
fn levels_get_harder_by_par_and_for_random_play() {
    for difficulty in Difficulty::iter() {
        let boards: Vec<_> = Level::all(difficulty).map(Level::board).collect();
        assert!(boards.is_sorted_by_key(pour::Board::par));
        let mut rng = rng(0);
        let mut wins = |board| pour::random_wins(board, 30, &mut rng);
        let thirds: Vec<usize> =
            boards.chunks_exact(33).map(|third| third.iter().map(&mut wins).sum()).collect();
        assert!(
            thirds.is_sorted_by(|earlier, later| earlier > later),
            "{difficulty:?}: {thirds:?}"
        );
    }
}

#[test]
fn a_level_needs_the_one_before_and_cannot_be_given_up() {
    let requires = |mode| Pour::mode(mode, None).unwrap().requires;
    assert_eq!([requires("hard-1"), requires("hard-100")], [None, Some("hard-99".to_owned())]);
    let mut referee = begin::<Pour>("easy-1", 0);
    assert_eq!(referee.run().terms().tool_price, Some(25));
    assert_eq!(referee.act(Action::Resign, 0), Err(Refusal::NotAllowed));
}

#[test]
fn a_level_pays_for_its_colours_and_its_difficulty() {
    let coins = |mode: &str| mode.parse::<Level>().unwrap().coins();
    assert_eq!(["easy-1", "medium-1", "hard-100", "expert-100"].map(coins), [25, 45, 95, 120]);
}
