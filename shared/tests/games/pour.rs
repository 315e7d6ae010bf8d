//! The rules, tools and modes of Pour.

use parlor_shared::{
    game::{Advice, DAILY, DealError, DealRequest, Game},
    games::{
        CUSTOM,
        pour::{Board, Cup, Diff, Move, Pour, Refusal, Setup},
    },
    rng::{Seed, SeededRng},
    run::{Action, Hint, Referee},
};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{
    begin, begin_request, board_of, cases, cups, follow_advice, merit, mixed_cups, pour,
    pour_at_random, rng,
};

fn own_order(setup: &serde_json::Value) -> DealRequest<'_> {
    DealRequest { setup: Some(setup), ..DealRequest::plain(CUSTOM, Seed::numbered(0)) }
}

fn begin_own(notation: &str) -> Referee {
    begin_request::<Pour>(&own_order(&Setup::of(&cups(notation, 4)).to_document()))
}

#[test]
fn a_pour_moves_as_much_of_the_top_colour_as_fits() {
    let mut board = cups("abbb aab b -", 4);
    assert_eq!(board.play(Move { from: 0, to: 3 }), Ok(Diff::Pour { from: 0, to: 3, units: 3 }));
    pour(&mut board, Move { from: 0, to: 1 });
    assert_eq!(board.cups(), cups("abb aabb b -", 4).cups());
}

#[test]
fn each_illegal_pour_has_its_refusal() {
    let board = cups("abbb aab a -", 4);
    for (from, to, refusal) in [
        (0, 4, Refusal::NoSuchCup),
        (1, 1, Refusal::SameCup),
        (3, 1, Refusal::SourceEmpty),
        (1, 0, Refusal::TargetFull),
        (1, 2, Refusal::ColourMismatch),
    ] {
        assert_eq!(board.play(Move { from, to }), Err(refusal));
    }
}

#[test]
fn solved_means_every_cup_is_empty_or_full_of_one_colour() {
    let solved = ["aaaa - bbbb", "aaaa aaaa", "aa aa bbbb"].map(|board| cups(board, 4).is_solved());
    assert_eq!(solved, [true, true, false]);
}

#[test]
fn a_hint_costs_the_perfect_mark_and_the_extra_cup_a_star() {
    let results = [None, Some(Action::Hint), Some(Action::Extra)].map(|tool| {
        let mut referee = begin::<Pour>("easy", 3);
        if let Some(tool) = tool {
            referee.act(tool, 0).unwrap();
        }
        follow_advice(&mut referee, 0);
        (merit(&referee).stars, merit(&referee).perfect, merit(&referee).coins)
    });
    assert_eq!(results, [(3, true, 0), (3, false, 0), (2, false, 0)]);
}

#[test]
fn a_race_adds_three_seconds_for_each_pour_over_par() {
    let mut referee = begin::<Pour>(DAILY, 1);
    assert_eq!(board_of::<Pour>(&referee).cups().len(), 14);
    let first = referee.run().board().legal_moves().swap_remove(0);
    for action in [Action::Move(first), Action::Undo] {
        referee.act(action, 0).unwrap();
    }
    follow_advice(&mut referee, 60_000);
    assert_eq!(merit(&referee).race_time_ms, Some(63_000));
}

#[test]
fn a_hint_on_a_lost_position_leads_back_to_the_last_solvable_one() {
    let mut ways_back = 0;
    for seed in 0..20 {
        let mut referee = begin::<Pour>("expert", seed);
        let mut rng = rng(seed);
        for _ in 0..25 {
            let moves = referee.run().board().legal_moves();
            if let Some(mv) = moves.get(rng.below(moves.len())) {
                referee.act(Action::Move(mv.clone()), 0).unwrap();
            }
        }
        let Some(Hint::Undo { times }) = referee.run().find_hint() else { continue };
        referee.act(Action::Hint, 0).unwrap();
        for left in (1..=times).rev() {
            assert_eq!(referee.run().tally().hint, Some(Hint::Undo { times: left }), "on show");
            assert_eq!(referee.run().find_hint(), Some(Hint::Undo { times: left }));
            referee.act(Action::Undo, 0).unwrap();
        }
        assert_eq!(referee.run().tally().hint, None);
        assert!(matches!(referee.run().find_hint(), Some(Hint::Play { shortest: true, .. })));
        ways_back += 1;
    }
    assert!(ways_back > 5);
}

#[test]
fn an_own_board_gets_its_par_and_pays_nothing() {
    let mut referee = begin_own("aacb aacb bccb -");
    assert_eq!(
        (board_of::<Pour>(&referee).par(), board_of::<Pour>(&referee).is_par_proven()),
        (9, true)
    );
    follow_advice(&mut referee, 0);
    assert_eq!((merit(&referee).stars, merit(&referee).coins), (3, 0));
    assert_eq!(board_of::<Pour>(&begin_own("aaaa - bbbb")).par(), 0);
}

#[test]
fn an_own_board_that_cannot_be_played_says_why() {
    let deal =
        |cups, capacity| Pour::deal(&own_order(&json!({ "cups": cups, "capacity": capacity })));
    assert_eq!(deal(json!([[0, 1], [1, 0]]), 2), Err(DealError::Unsolvable));
    for (cups, capacity, reason) in [
        (json!([[0, 0, 0], []]), 4, "colour 0 appears 3 times, expected 4"),
        (json!([[0, 0, 0], []]), 2, "cup 1 has 3 units, but a cup holds 2"),
        (json!([[0], [0]]), 0, "a cup holds 2 to 8 units, not 0"),
        (json!(vec![[0, 0]; 25]), 2, "a board has 2 to 24 cups, and this one has 25"),
        (json!([[], []]), 4, "every cup is empty"),
        (json!([[255], [255]]), 2, "colours are numbered from 0 to 23"),
    ] {
        assert_eq!(deal(cups, capacity), Err(DealError::BadSetup(reason.to_owned())));
    }
}

fn disguise(board: &Board, rng: &mut SeededRng) -> Board {
    let mut colours: Vec<u8> = (0..24).collect();
    rng.shuffle(&mut colours);
    let recolour = |cup: &Cup| {
        Cup::holding(&cup.units().map(|colour| colours[usize::from(colour)]).collect::<Vec<_>>())
    };
    let padding = [Some(Cup::EMPTY), Cup::holding(&[colours[23]; 4])];
    let mut cups: Vec<_> = board.cups().iter().map(recolour).chain(padding).flatten().collect();
    rng.shuffle(&mut cups);
    Board::new(cups, 4)
}

/// A daily, and every position of its shortest solution.
fn solved_daily(seed: u64) -> Vec<Board> {
    let mut board = board_of::<Pour>(&begin::<Pour>(DAILY, seed)).clone();
    let Advice::Line { moves, .. } = Pour::advise(&board) else { panic!("no advice") };
    let mut positions = vec![board.clone()];
    for mv in moves {
        pour(&mut board, mv);
        positions.push(board.clone());
    }
    positions
}

#[test]
fn a_deal_is_known_in_every_position_but_those_of_its_endgame() {
    for seed in 0..40 {
        let positions = solved_daily(seed);
        let is_known =
            |position| Pour::comes_from(&disguise(position, &mut rng(seed)), &positions[0]);
        let endgame = positions.iter().skip_while(|position| is_known(position)).count() - 1;
        assert!(endgame <= 18, "deal {seed} is not known {endgame} pours from its end");
    }
}

#[test]
fn no_honest_board_is_taken_for_a_deal() {
    let mut rng = rng(0);
    let mut honest: Vec<_> = (100..110).flat_map(solved_daily).collect();
    for colours in (2..=22).cycle().take(630) {
        honest.push(mixed_cups(4, colours, colours, 2, &mut rng));
    }
    for _ in 0..10 {
        let deal = mixed_cups(4, 12, 12, 2, &mut rng);
        assert_eq!(honest.iter().find(|board| Pour::comes_from(board, &deal)), None);
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_deal_is_known_after_any_pours_and_among_other_cups(seed: u64, pours in 0..60_usize) {
        let mut rng = rng(seed);
        let deal = mixed_cups(4, 12, 12, 2, &mut rng);
        let mut position = deal.clone();
        pour_at_random(&mut position, pours, &mut rng);
        prop_assume!(position.progress() < 400);
        let decoys = cups("mnop ponm nmpo opmn", 4);
        let padded = Board::new([position.cups(), decoys.cups()].concat(), 4);
        prop_assert!(Pour::comes_from(&disguise(&position, &mut rng), &deal));
        prop_assert!(Pour::comes_from(&disguise(&padded, &mut rng), &deal));
    }

    #[test]
    fn a_deal_is_known_with_two_of_its_cups_altered(seed: u64) {
        let deal = mixed_cups(4, 12, 12, 2, &mut rng(seed));
        let mut cups: Vec<Vec<u8>> = Setup::of(&deal).cups;
        (cups[0][3], cups[1][0]) = (cups[1][0], cups[0][3]);
        let altered = Board::new(cups.iter().filter_map(|cup| Cup::holding(cup)).collect(), 4);
        prop_assert!(Pour::comes_from(&altered, &deal));
    }

    #[test]
    fn a_puzzle_is_known_under_any_colours_and_order_of_cups(seed: u64) {
        let mut rng = rng(seed);
        let [board, another] = [(); 2].map(|()| mixed_cups(4, 12, 12, 2, &mut rng));
        prop_assert!(Pour::same_puzzle(&board, &disguise(&board, &mut rng)));
        prop_assert!(!Pour::same_puzzle(&board, &another));
    }
}
