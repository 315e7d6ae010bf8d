//! Two pieces that each complete a row, for a newcomer to watch.

use parlor_shared::games::blocks::{Board, Family, Rules};

use crate::board::Script;

const SIZE: u8 = 6;
/// A digit is a cell's family plus one.
const GRID: &str = "000000\
                    500000\
                    500066\
                    000060\
                    227703\
                    040403";
/// Each with the row and column that its middle goes to.
const PIECES: [(Family, u8, u8); 2] = [(Family::Trio, 2, 2), (Family::Single, 4, 4)];

pub fn script() -> Option<Script> {
    let rules = Rules { size: SIZE, tray_size: PIECES.len() as u8, ..Rules::CLASSIC };
    let tray: Vec<_> = PIECES.iter().flat_map(|piece| piece.0.pieces(false).pop()).collect();
    let mut board = serde_json::to_value(Board::new(rules, tray.clone(), tray)).ok()?;
    *board.get_mut("cells")? = GRID.bytes().map(|digit| digit - b'0').collect();
    let cell = |row, column| PIECES.len() + usize::from(row * SIZE + column);
    let moves =
        PIECES.iter().enumerate().map(|(slot, &(_, row, column))| [slot, cell(row, column)]);
    Some(Script { board, moves: moves.collect() })
}
