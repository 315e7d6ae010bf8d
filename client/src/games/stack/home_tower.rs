//! The tower on the home screen. It sorts itself over and over until it is touched; from then on
//! it is the visitor's, and gains a slab each time that they sort it. No run is behind it.

use std::ops::RangeInclusive;

use parlor_shared::{
    games::stack::{Board, Diff, Move, Round, Rule, Slabs},
    run::{self, Action, Run},
};

use super::{layout::Layout, paint, state::StackScene};
use crate::{
    board::{
        Control, Cue, Frame, Input, Painter, Rect, Scene,
        motion::{LONG_AGO, ease_out, mix, share},
    },
    platform::browser::Millis,
    sound::Sound,
    text::t,
};

/// The largest still has rows that a finger can hit on a small phone.
const SIZES: RangeInclusive<u8> = 6..=9;
/// The lower half of each is sorted.
const OPENINGS: [[u8; 6]; 3] = [[3, 2, 1, 4, 5, 6], [2, 3, 1, 4, 5, 6], [3, 1, 2, 4, 5, 6]];
const TICKS_PER_STEP: u8 = 5;
const GROWTH_TIME: Millis = 340.0;

pub struct HomeTower {
    scene: StackScene,
    is_touched: bool,
    /// How many towers came before this one.
    towers: usize,
    /// Since it last changed.
    ticks: u8,
    grown_at: Millis,
}

impl HomeTower {
    pub fn new() -> Option<Self> {
        let scene = StackScene::new(board(OPENINGS[0].into())?);
        Some(Self { scene, is_touched: false, towers: 0, ticks: 0, grown_at: LONG_AGO })
    }

    fn slabs(&self) -> &Slabs {
        self.scene.board.slabs()
    }

    fn layout(&self, area: Rect, now: Millis) -> Layout {
        let grown = ease_out(share(now, self.grown_at, self.grown_at + GROWTH_TIME));
        let size = f64::from(self.slabs().size()) - 1.0 + grown;
        let along = share(size, (*SIZES.start()).into(), (*SIZES.end()).into());
        Layout::on_floor(area, size, mix(0.84, 0.99, along))
    }

    fn make(&mut self, mv: Move, now: Millis) -> Option<()> {
        let change = self.scene.board.play(mv).ok()?;
        self.scene.animate(change, now);
        self.ticks = 0;
        self.scene.board.patch(&Diff { change, advance: None }).ok()
    }

    /// The widest slab that is out of place goes where it belongs.
    fn demonstrate(&mut self, now: Millis) -> Option<()> {
        let scene = &self.scene;
        let to = scene.places().rfind(|&place| scene.width_at(place) != place + 1)?;
        let from = scene.places().find(|&place| scene.width_at(place) == to + 1)?;
        self.make(Move { from, to }, now)
    }

    fn open_again(&mut self, now: Millis) -> Option<()> {
        self.towers += 1;
        let opening = board(OPENINGS[self.towers % OPENINGS.len()].into())?;
        self.scene = StackScene::new(opening);
        self.enter(now);
        Some(())
    }

    fn grow(&mut self, now: Millis) -> Option<()> {
        self.towers += 1;
        let size = (self.slabs().size() + 1).min(*SIZES.end());
        let next = board(jumbled(size, self.towers))?;
        if size > self.slabs().size() {
            self.grown_at = now;
            self.scene.pile.grow(next.slabs(), now);
        } else {
            self.scene.pile.arrange(next.slabs(), now);
            self.scene.pile.light(now);
        }
        self.scene.board = next;
        self.scene.sound(Sound::Drop, now + GROWTH_TIME);
        self.scene.say(t!("stack.said.grown", size = size));
        Some(())
    }
}

fn board(widths: Vec<u8>) -> Option<Board> {
    Some(Board::new(Rule::Slide, Round { slabs: widths.try_into().ok()?, par: 0 }, 1))
}

/// The widest on top, and two more out of place that differ with `variety`.
fn jumbled(size: u8, variety: usize) -> Vec<u8> {
    let mut widths: Vec<u8> = (1..=size).collect();
    widths.rotate_right(1);
    let below = usize::from(size) - 1;
    widths.swap(1 + variety % below, 1 + (variety + 3) % below);
    widths
}

impl Scene for HomeTower {
    fn show(&mut self, _run: &Run, _cause: Option<&run::Diff>, _frame: Frame) {}

    fn input(&mut self, input: Input, Frame { area, now }: Frame) -> Option<Action> {
        if !self.is_touched && !matches!(input, Input::Cancel | Input::Drag(_)) {
            self.is_touched = true;
            if self.slabs().is_sorted() {
                self.open_again(now);
            }
        }
        if !self.slabs().is_sorted() {
            let mv = self.scene.handle(input, &self.layout(area, f64::MAX), now)?;
            self.make(mv, now);
        }
        None
    }

    fn controls(&self, area: Rect) -> Vec<Control> {
        self.scene.rows(&self.layout(area, f64::MAX))
    }

    fn paint(&self, painter: &Painter, Frame { area, now }: Frame) {
        paint::round(&self.scene, painter, &self.layout(area, now), now);
    }

    fn is_moving(&self, now: Millis) -> bool {
        self.scene.is_moving(now)
    }

    /// It is silent while it plays by itself.
    fn take_cues(&mut self) -> Vec<Cue> {
        let cues = self.scene.take_cues();
        if self.is_touched { cues } else { Vec::new() }
    }

    fn enter(&mut self, now: Millis) {
        self.scene.pile.fall_in(self.slabs().size() / 2, now);
    }

    fn tick(&mut self, frame: Frame) -> bool {
        self.ticks += 1;
        if self.ticks < TICKS_PER_STEP {
            return false;
        }
        self.ticks = 0;
        let step = match (self.is_touched, self.slabs().is_sorted()) {
            (true, true) => self.grow(frame.now),
            (true, false) => None,
            _ if frame.is_motion_reduced() => None,
            (false, true) => self.open_again(frame.now),
            (false, false) => self.demonstrate(frame.now),
        };
        step.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_grown_tower_is_an_order_with_its_new_slab_on_top() {
        for (size, variety) in SIZES.flat_map(|size| (0..20).map(move |variety| (size, variety))) {
            let board = board(jumbled(size, variety)).unwrap();
            assert_eq!(board.slabs().widths()[0], size);
        }
    }
}
