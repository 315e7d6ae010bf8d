//! Lamps: pressing a lamp switches it and the next one; put them all out.

use parlor_shared::{
    flat::{Flat, Ints, Malformed, Reader},
    game::{
        Advice, DAILY, DealError, DealRequest, Document, Ending, Finish, Game, Merit, Mode, Pace,
        Terms, Undo,
    },
    rng::SeededRng,
};
use serde::{Deserialize, Serialize};

const LAMPS: usize = 8;
const PAR: u32 = 4;

pub struct Lamps;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Board {
    lit: Vec<bool>,
}

/// Both the move and its diff.
#[derive(Clone, Copy)]
pub struct Press(pub usize);

impl Flat for Press {
    fn write(&self, out: &mut Ints) {
        out.push(self.0 as u32);
    }

    fn read(ints: &mut Reader<'_>) -> Result<Self, Malformed> {
        ints.int().map(Self)
    }
}

#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    NoSuchLamp,
}

impl Board {
    fn press(&mut self, Press(lamp): Press) {
        self.lit.iter_mut().skip(lamp).take(2).for_each(|lit| *lit = !*lit);
    }

    /// Only a lamp itself and the one before can switch it, so the first lit lamp must be pressed.
    fn solution(&self) -> Vec<Press> {
        let mut board = self.clone();
        let next = || {
            let press = Press(board.lit.iter().position(|&lit| lit)?);
            board.press(press);
            Some(press)
        };
        std::iter::from_fn(next).collect()
    }
}

impl Game for Lamps {
    const NAME: &'static str = "lamps";
    const RULES_VERSION: u32 = 1;

    type Board = Board;
    type Secret = ();
    type Move = Press;
    type Diff = Press;
    type Refusal = Refusal;

    fn mode(name: &str, _setup: Option<&Document>) -> Result<Mode, DealError> {
        let race = Terms { time_limit_ms: Some(60_000), ..Terms::default() };
        let relaxed = Terms { undo: Undo::AllMoves, hints: 1, ..Terms::default() };
        match name {
            DAILY => Ok(Mode::new(name, race)),
            "relaxed" => Ok(Mode::new(name, relaxed).with_leaderboard()),
            _ => Err(DealError::NoSuchMode),
        }
    }

    fn deal(request: &DealRequest<'_>) -> Result<(Board, ()), DealError> {
        let mut lamps: Vec<_> = (0..LAMPS).collect();
        SeededRng::new(request.seed).shuffle(&mut lamps);
        let mut board = Board { lit: vec![false; LAMPS] };
        lamps.into_iter().take(PAR as usize).for_each(|lamp| board.press(Press(lamp)));
        Ok((board, ()))
    }

    fn play(board: &Board, press: Press) -> Result<Press, Refusal> {
        if press.0 < board.lit.len() { Ok(press) } else { Err(Refusal::NoSuchLamp) }
    }

    fn patch(board: &mut Board, press: &Press) -> Result<(), Malformed> {
        board.lit.get(press.0).ok_or(Malformed)?;
        board.press(*press);
        Ok(())
    }

    fn legal_moves(board: &Board) -> Vec<Press> {
        (0..board.lit.len()).map(Press).collect()
    }

    fn ending(board: &Board) -> Option<Ending> {
        (!board.lit.contains(&true)).then_some(Ending::Won)
    }

    fn progress(board: &Board) -> u64 {
        u64::from(PAR.saturating_sub(board.solution().len() as u32) * 1_000 / PAR)
    }

    fn pace(_board: &Board) -> Pace {
        Pace { goal: 1_000, steps: PAR.into(), step_ms: 5_000 }
    }

    fn advise(board: &Board) -> Advice<Press> {
        Advice::Line { moves: board.solution(), shortest: true }
    }

    fn judge(_board: &Board, finish: &Finish) -> Merit {
        Merit::of_race(finish, PAR)
    }
}
