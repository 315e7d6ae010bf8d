//! The rules of Blocks.

use parlor_shared::{
    flat::Flat,
    game::{Advice, DAILY, DealRequest, Ending, Game},
    games::blocks::{Blocks, Board, Change, Family, Move, Piece, PowerUp, Refusal, Rules},
    rng::Seed,
    run::{Action, Referee},
};
use serde_json::json;

use crate::support::{begin, board_of, follow_advice, merit};

fn piece(family: Family) -> Piece {
    family.pieces(false)[0]
}

/// A board with these rows at its top, `#` for a filled cell.
fn board(rules: Rules, rows: &[&str], tray: &[Family], held: &[PowerUp]) -> Board {
    let tray = tray.iter().copied().map(piece).collect();
    let mut document = json!(Board::new(rules, tray, vec![piece(Family::BigSquare); 3]));
    for (index, mark) in rows.concat().chars().enumerate() {
        document["cells"][index] = u8::from(mark == '#').into();
    }
    document["power_ups"]["held"] = json!(held);
    serde_json::from_value(document).expect("a board's document")
}

fn take(board: &mut Board, mv: Move) -> Change {
    let change = board.play(mv).expect("a legal move");
    board.patch(&change.into()).expect("its own diff");
    change
}

fn place(slot: u8, row: u8, column: u8) -> Move {
    Move::Place { slot, row, column }
}

const ONE_SHORT: &str = "#######.";
/// No two empty cells touch, and no line is one cell short.
const CHEQUERED: [&str; 8] = [
    "#.#.#.#.", ".#.#.#.#", "#.#.#.#.", ".#.#.#.#", "#.#.#.#.", ".#.#.#.#", "#.#.#.#.", ".#.#.#.#",
];

#[test]
fn points_grow_with_lines_and_combo() {
    let points = |lines, level| Rules::CLASSIC.points(lines, level);
    assert_eq!([0, 1, 2, 3, 4, 5].map(|lines| points(lines, 0)), [0, 100, 300, 600, 1_000, 1_500]);
    assert_eq!(points(2, 3), 1_012);
}

#[test]
fn clears_in_a_row_raise_the_combo_to_its_limit() {
    let mut board = board(Rules::CLASSIC, &[ONE_SHORT; 7], &[Family::Single; 8], &[]);
    let gains = [0, 1, 2, 3, 4, 5, 6].map(|row| {
        let before = board.score();
        take(&mut board, place(row, row, 7));
        board.score() - before
    });
    assert_eq!(gains, [100, 150, 225, 337, 506, 759, 759]);
    assert_eq!(board.power_ups().held(), []);
}

#[test]
fn a_miss_ends_a_combo_but_the_daily_forgives_two() {
    for (rules, misses, score) in
        [(Rules::CLASSIC, 1, 200), (Rules::DAILY, 2, 250), (Rules::DAILY, 3, 200)]
    {
        let mut board = board(rules, &[ONE_SHORT; 2], &[Family::Single; 6], &[]);
        take(&mut board, place(0, 0, 7));
        for miss in 1..=misses {
            take(&mut board, place(miss, 7, miss));
        }
        take(&mut board, place(5, 1, 7));
        assert_eq!(board.score(), score);
    }
}

#[test]
fn a_row_and_a_column_clear_together() {
    let mut rows = [".......#"; 8];
    rows[0] = ONE_SHORT;
    let mut board = board(Rules::CLASSIC, &rows, &[Family::Single; 2], &[]);
    take(&mut board, place(0, 0, 7));
    assert_eq!(board.score(), 300);
    assert!((0..8).all(|index| board.cell(0, index).or(board.cell(index, 7)).is_none()));
}

#[test]
fn each_illegal_move_has_its_refusal() {
    let board = board(Rules::POWER, &[ONE_SHORT], &[Family::Domino], &[PowerUp::Bomb]);
    for (mv, refusal) in [
        (place(1, 4, 4), Refusal::EmptySlot),
        (place(0, 4, 7), Refusal::OffGrid),
        (place(0, 255, 255), Refusal::OffGrid),
        (place(0, 0, 6), Refusal::Overlap),
        (Move::Bomb { row: 8, column: 0 }, Refusal::OffGrid),
        (Move::Bomb { row: 2, column: 2 }, Refusal::NothingToClear),
        (Move::Turn { slot: 0 }, Refusal::NotHeld),
        (Move::NewTray, Refusal::NotHeld),
    ] {
        assert_eq!(board.play(mv), Err(refusal), "{mv:?}");
    }
}

#[test]
fn play_goes_on_when_the_last_piece_fits_only_after_the_clear() {
    let mut rows = CHEQUERED;
    rows[0] = ONE_SHORT;
    let start = board(Rules::CLASSIC, &rows, &[Family::Single, Family::Trio], &[]);
    assert!(!start.has_room_for(piece(Family::Trio)));
    for (mv, ending) in [(place(0, 0, 7), None), (place(0, 4, 1), Some(Ending::Stuck))] {
        let mut board = start.clone();
        take(&mut board, mv);
        assert_eq!(board.ending(), ending);
    }
}

#[test]
fn a_prediction_past_the_known_trays_waits() {
    let mut board = board(Rules::CLASSIC, &[], &[Family::Single], &[]);
    for mv in [place(0, 7, 7), place(0, 0, 0), place(1, 0, 3), place(2, 3, 0)] {
        take(&mut board, mv);
    }
    assert_eq!((board.tray(), board.ending()), (&[][..], None));
}

#[test]
fn a_triple_clear_earns_a_power_up_unless_three_are_held() {
    let full = [PowerUp::Turn; 3];
    for (held, after) in [(&[][..], &[PowerUp::Bomb][..]), (&full, &full)] {
        let mut board = board(Rules::POWER, &["#####..."; 3], &[Family::BigSquare], held);
        take(&mut board, place(0, 0, 5));
        assert_eq!(board.power_ups().held(), after);
    }
}

#[test]
fn reaching_combo_level_three_earns_one_power_up() {
    let mut board = board(Rules::POWER, &[ONE_SHORT; 6], &[Family::Single; 7], &[]);
    let held = [0, 1, 2, 3, 4, 5].map(|row| {
        take(&mut board, place(row, row, 7));
        board.power_ups().held().len()
    });
    assert_eq!(held, [0, 0, 0, 1, 1, 1]);
    assert_eq!(board.power_ups().upcoming(), PowerUp::Turn);
}

#[test]
fn each_power_up_keeps_a_stuck_run_going_until_it_is_spent() {
    let stuck = |held| board(Rules::POWER, &CHEQUERED, &[Family::Trio], &[held]);

    let mut bombed = stuck(PowerUp::Bomb);
    assert_eq!(bombed.ending(), None);
    take(&mut bombed, Move::Bomb { row: 1, column: 1 });
    assert_eq!(
        [(0, 0), (2, 2), (3, 3)].map(|(row, column)| bombed.cell(row, column).is_some()),
        [false, false, true]
    );
    assert_eq!((bombed.score(), bombed.ending()), (0, None));

    let mut turned = stuck(PowerUp::Turn);
    take(&mut turned, Move::Turn { slot: 0 });
    assert_eq!(turned.tray()[0].map(Piece::height), Some(3));
    assert_eq!(turned.ending(), Some(Ending::Stuck));

    let mut swapped = stuck(PowerUp::NewTray);
    take(&mut swapped, Move::NewTray);
    assert_eq!(swapped.tray(), [Some(piece(Family::BigSquare)); 3]);
}

#[test]
fn a_hint_spends_the_power_up_that_makes_room() {
    let board =
        board(Rules::POWER, &CHEQUERED, &[Family::BigSquare], &[PowerUp::Turn, PowerUp::Bomb]);
    let Advice::Line { moves, .. } = Blocks::advise(&board) else { panic!("no hint") };
    assert!(matches!(moves[..], [Move::Bomb { .. }, Move::Place { .. }]), "{moves:?}");
}

#[test]
fn only_the_wide_set_stands_pieces_upright() {
    let counts = |upright| {
        [Family::Domino, Family::Corner, Family::Bar, Family::L, Family::S]
            .map(|family| family.pieces(upright).len())
    };
    assert_eq!(counts(false), [1, 4, 2, 8, 4]);
    assert_eq!(counts(true), [2, 4, 4, 8, 4]);
}

#[test]
fn a_daily_can_be_played_to_its_last_piece() {
    for seed in 0..20 {
        let (board, supply) =
            Blocks::deal(&DealRequest::plain(DAILY, Seed::numbered(seed))).unwrap();
        let mut referee = begin::<Blocks>(DAILY, seed);
        for mv in supply.proof(board.rules()).unwrap() {
            referee.act(Action::Move(mv.to_ints()), 0).unwrap();
        }
        assert_eq!(board_of::<Blocks>(&referee).placed(), 60);
        assert_eq!(referee.run().tally().ending, Some(Ending::Won));
    }
}

#[test]
fn undo_and_hint_keep_a_run_off_the_leaderboard() {
    let finish = |mut referee: Referee, tool: Option<Action>| {
        follow_advice(&mut referee, 0);
        for action in tool.into_iter().chain([Action::Resign]) {
            referee.act(action, 0).unwrap();
        }
        (merit(&referee).assisted, merit(&referee).rank_key.is_some())
    };
    for mode in ["classic", "wide", "power"] {
        assert!(Blocks::mode(mode, None).unwrap().has_leaderboard);
        let results = [None, Some(Action::Undo), Some(Action::Hint)]
            .map(|tool| finish(begin::<Blocks>(mode, 1), tool));
        assert_eq!(results, [(false, true), (true, false), (true, false)]);
    }
}
