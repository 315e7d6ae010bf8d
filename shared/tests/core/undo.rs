//! Going back in a long run, on a game whose board tells which moves it has had.

use std::cell::Cell;

use parlor_shared::{
    flat::{Flat, Ints, Malformed, Reader},
    game::{
        Advice, DealError, DealRequest, Document, Ending, Finish, Game, Merit, Mode, Pace, Terms,
        UNLIMITED, Undo, erase,
    },
    rng::{Seed, SeededRng},
    run::{Action, Referee},
};

thread_local! {
    static PATCHES: Cell<usize> = const { Cell::new(0) };
}

/// Every move is legal, and is added to the board. The extra help adds 1.
struct Sums;

struct Add(u32);

impl Flat for Add {
    fn write(&self, out: &mut Ints) {
        out.push(self.0);
    }

    fn read(ints: &mut Reader<'_>) -> Result<Self, Malformed> {
        ints.int().map(Self)
    }
}

impl Game for Sums {
    const NAME: &'static str = "sums";
    const RULES_VERSION: u32 = 1;

    type Board = u64;
    type Secret = ();
    type Move = Add;
    type Diff = Add;
    type Refusal = &'static str;

    fn mode(name: &str, _: Option<&Document>) -> Result<Mode, DealError> {
        let terms = Terms { undo: Undo::AllMoves, ..Terms::default() };
        Ok(Mode::new(name, Terms { restarts: UNLIMITED, extras: UNLIMITED, ..terms }))
    }

    fn deal(_: &DealRequest<'_>) -> Result<(u64, ()), DealError> {
        Ok((0, ()))
    }

    fn play(_: &u64, mv: Add) -> Result<Add, &'static str> {
        Ok(mv)
    }

    fn patch(sum: &mut u64, diff: &Add) -> Result<(), Malformed> {
        PATCHES.set(PATCHES.get() + 1);
        *sum += u64::from(diff.0);
        Ok(())
    }

    fn extra(_: &u64) -> Option<Add> {
        Some(Add(1))
    }

    fn legal_moves(_: &u64) -> Vec<Add> {
        Vec::new()
    }

    fn ending(_: &u64) -> Option<Ending> {
        None
    }

    fn progress(sum: &u64) -> u64 {
        *sum
    }

    fn pace(_: &u64) -> Pace {
        Pace { goal: 1, steps: 1, step_ms: 1 }
    }

    fn advise(_: &u64) -> Advice<Add> {
        Advice::Unknown
    }

    fn judge(_: &u64, _: &Finish) -> Merit {
        Merit::default()
    }
}

fn begin() -> Referee {
    let game = erase::<Sums>();
    Referee::begin(game, &game.deal(&DealRequest::plain("any", Seed::numbered(0))).unwrap())
        .unwrap()
}

#[test]
fn the_board_is_always_that_of_the_moves_that_stand() {
    let mut referee = begin();
    let mut rng = SeededRng::new(Seed::numbered(1));
    let mut standing = Vec::new();
    let mut extras = 0;
    for round in 1..=60 {
        for _ in 0..=rng.below(200) {
            let amount = rng.below(1 << 30) as u32;
            referee.act(Action::play(&Add(amount)), 0).unwrap();
            standing.push(u64::from(amount));
        }
        if round % 7 == 0 {
            referee.act(Action::Extra, 0).unwrap();
            extras += 1;
        }
        if round % 25 == 0 {
            referee.act(Action::Restart, 0).unwrap();
            standing.clear();
        }
        for _ in 0..rng.below(150).min(standing.len()) {
            referee.act(Action::Undo, 0).unwrap();
            standing.pop();
            assert_eq!(referee.run().board().progress(), standing.iter().sum::<u64>() + extras);
        }
    }
}

#[test]
fn an_undo_does_not_play_the_whole_run_again() {
    let mut referee = begin();
    let moves = std::iter::repeat_n(Action::play(&Add(1)), 10_000);
    let undos = std::iter::repeat_n(Action::Undo, 5_000);
    let before = PATCHES.get();
    for action in moves.chain(undos) {
        referee.act(action, 0).unwrap();
    }
    let patches = PATCHES.get() - before;
    assert!(patches < 250_000, "{patches}");
}
