//! The board of Blocks for keyboards and screen readers.

use parlor_shared::games::blocks::{Move, PowerUp};

use super::{
    aim::piece_in,
    layout::{Cell, Layout, cell_name},
    power,
    state::BlocksScene,
};
use crate::{
    board::{Control, Rect, Selection},
    text::t,
};

/// By where a cell lies down and across, so that the style sheet can outline a blast around the
/// one under the mouse or in focus without leaving the grid.
const TARGET_CLASSES: [[&str; 3]; 3] = [
    ["target top left", "target top", "target top right"],
    ["target left", "target", "target right"],
    ["target bottom left", "target bottom", "target bottom right"],
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Slot(u8),
    Pocket(usize, PowerUp),
    Cell(Cell),
}

impl BlocksScene {
    /// The tray's slots, the power-ups that are held, then the grid's cells.
    pub(super) fn parts(&self, layout: &Layout) -> impl Iterator<Item = Part> {
        let held = self.board.power_ups().held().iter().enumerate();
        let pockets = held.map(|(pocket, &power_up)| Part::Pocket(pocket, power_up));
        layout.slots().map(Part::Slot).chain(pockets).chain(layout.cells().map(Part::Cell))
    }

    pub(super) fn control(&self, part: Part, layout: &Layout) -> Control {
        let in_use = self.held.map(|held| held.slot).or(self.chosen);
        let (label, class, selection) = match part {
            Part::Slot(slot) => {
                let class = if piece_in(&self.board, slot).is_some() { "piece" } else { "slot" };
                (self.slot_label(slot), class, Selection::when(in_use == Some(slot)))
            }
            Part::Pocket(pocket, power_up) => {
                let is_armed = self.armed.is_some_and(|armed| armed.pocket == pocket);
                (power::text(power_up, "name"), "piece", Selection::when(is_armed))
            }
            Part::Cell(cell) => {
                (self.cell_label(cell), self.cell_class(cell), Selection::Impossible)
            }
        };
        Control { area: part.area(layout), label, class, selection }
    }

    fn slot_label(&self, slot: u8) -> String {
        let Some(piece) = piece_in(&self.board, slot) else {
            return t!("blocks.piece.none", number = slot + 1);
        };
        let cells = piece.cells().map(cell_name).collect::<Vec<_>>().join(" ");
        let label = t!("blocks.piece", number = slot + 1, cells = cells);
        match self.hint {
            Some(Move::Place { slot: hinted, row, column }) if hinted == slot => {
                t!("blocks.piece.hint", piece = label, cell = cell_name((row, column)))
            }
            _ => label,
        }
    }

    fn cell_label(&self, cell: Cell) -> String {
        match self.board.cell(cell.0, cell.1) {
            Some(_) => t!("blocks.cell.filled", cell = cell_name(cell)),
            None => t!("blocks.cell.empty", cell = cell_name(cell)),
        }
    }

    fn cell_class(&self, (row, column): Cell) -> &'static str {
        let last = self.board.rules().size - 1;
        let third = |line: u8| usize::from(line > 0) + usize::from(line == last);
        match self.armed {
            Some(armed) if armed.power_up == PowerUp::Bomb => {
                TARGET_CLASSES[third(row)][third(column)]
            }
            _ => "cell",
        }
    }
}

impl Part {
    pub fn area(self, layout: &Layout) -> Rect {
        match self {
            Self::Slot(slot) => layout.slot(slot),
            Self::Pocket(pocket, _) => layout.pocket(pocket),
            Self::Cell(cell) => layout.cell(cell),
        }
    }
}
