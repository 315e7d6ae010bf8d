//! What the tests of several games share.

use std::cell::Cell;

use parlor_shared::{
    game::{Advice, DealRequest, Game, Merit, erase},
    games::pour::{self, Cup},
    rng::{Seed, SeededRng},
    run::{Action, Referee},
};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};

/// The same cases on every run, and no files left behind.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs a property of a reader, which says whether the input was accepted. A reader that took
/// nothing, or everything, would satisfy most properties, so each must be a fifth of the cases.
pub fn check_reader<Input: Strategy>(
    count: u32,
    inputs: Input,
    property: impl Fn(Input::Value) -> Result<bool, TestCaseError>,
) {
    let accepted = Cell::new(0);
    let outcome = TestRunner::new(cases(count)).run(&inputs, |input| {
        accepted.set(accepted.get() + u32::from(property(input)?));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let accepted = accepted.get();
    assert!(accepted.min(count - accepted) >= count / 5, "{accepted} of {count} were accepted");
}

pub fn rng(number: u64) -> SeededRng {
    SeededRng::new(Seed::numbered(number))
}

pub fn begin<G: Game>(mode: &str, seed: u64) -> Referee {
    begin_request::<G>(&DealRequest::plain(mode, Seed::numbered(seed)))
}

pub fn begin_request<G: Game>(request: &DealRequest<'_>) -> Referee {
    let deal = erase::<G>().deal(request).expect("a mode of the game");
    Referee::begin(erase::<G>(), &deal).expect("a deal of the game")
}

pub fn board_of<G: Game>(referee: &Referee) -> &G::Board {
    referee.run().board().of::<G>().expect("a run of the game")
}

/// Plays the solver's whole line, with the clock at `time_ms`.
pub fn follow_advice(referee: &mut Referee, time_ms: u64) {
    let Advice::Line { moves, .. } = referee.run().board().advise() else { panic!("no advice") };
    for mv in moves {
        referee.act(Action::Move(mv), time_ms).expect("advice is legal");
    }
}

pub fn merit(referee: &Referee) -> Merit {
    referee.run().outcome().expect("the run is over").merit
}

/// A board of Pour from our notation, without the reader and its checks.
pub fn cups(notation: &str, capacity: u8) -> pour::Board {
    let cup = |word: &str| {
        let units: Vec<_> = word.bytes().filter_map(|letter| letter.checked_sub(b'a')).collect();
        Cup::holding(&units).expect("at most eight letters")
    };
    pour::Board::new(notation.split(' ').map(cup).collect(), capacity)
}

/// Shuffled cups, with colours taking turns to fill them, and some empty ones.
pub fn mixed_cups(
    capacity: u8,
    filled: u8,
    colours: u8,
    empty: usize,
    rng: &mut SeededRng,
) -> pour::Board {
    let mut units: Vec<_> =
        (0..filled).flat_map(|cup| vec![cup % colours; capacity.into()]).collect();
    rng.shuffle(&mut units);
    let filled = units.chunks(capacity.into()).filter_map(Cup::holding);
    pour::Board::new(filled.chain(vec![Cup::EMPTY; empty]).collect(), capacity)
}

pub fn pour(board: &mut pour::Board, mv: pour::Move) {
    board.patch(board.play(mv).expect("a legal pour")).expect("its own diff");
}

pub fn pour_at_random(board: &mut pour::Board, times: usize, rng: &mut SeededRng) {
    for _ in 0..times {
        let moves: Vec<_> = board.legal_moves().collect();
        if let Some(&mv) = moves.get(rng.below(moves.len())) {
            pour(board, mv);
        }
    }
}
