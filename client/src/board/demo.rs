//! A board that a hand plays over and over, to show how it is done.

use std::rc::Rc;

use leptos::{html, prelude::*};
use parlor_shared::{game::Document, run::Run};

use super::{
    geometry::Point,
    hand::HAND,
    model::BoardModel,
    motion::{ease_in_out, share},
    scene::{Input, Scene},
    stage::Stage,
};
use crate::{platform::browser, settings::Switch};

const TICK_MS: u32 = 20;
// The ticks of each move, which begins with a rest.
const SETS_OUT: u32 = 35;
const TAKES: u32 = 60;
const CARRIES: u32 = 66;
const ARRIVES: u32 = 96;
const LETS_GO: u32 = 104;

pub struct Script {
    pub board: Document,
    /// Each from one of the scene's controls to another.
    pub moves: Vec<[usize; 2]>,
}

type SetScene = dyn Fn(&Run) -> Option<Box<dyn Scene>>;

struct Demo {
    model: BoardModel,
    set_scene: Rc<SetScene>,
    dealt: Run,
    run: Run,
    moves: Vec<[usize; 2]>,
    made: usize,
    tick: u32,
    /// Where the hand rested, and the two ends of the move.
    way: [Point; 3],
}

/// It is only a picture, so whatever stands beside it must say the same in words.
pub fn demo(dealt: Run, moves: Vec<[usize; 2]>, set_scene: Rc<SetScene>) -> AnyView {
    let model = BoardModel::new();
    let hand = NodeRef::<html::Div>::new();
    let run = dealt.clone();
    let way = Default::default();
    let mut demo = Demo { model, set_scene, dealt, run, moves, made: 0, tick: 0, way };
    demo.deal();
    if !untrack(|| Switch::ReducedMotion.is_on()) {
        browser::every(TICK_MS, move || {
            if let Some((at, hand)) = untrack(|| demo.advance().zip(hand.get())) {
                hand.set_hidden(false);
                browser::set_style(&hand, "--x", at.x, "px");
                browser::set_style(&hand, "--y", at.y, "px");
                _ = hand.class_list().toggle_with_force("down", demo.is_finger_down());
            }
        });
    }
    view! {
        <div class="demo" aria-hidden="true" inert>
            <Stage model is_live=false />
            <div class="hand" node_ref=hand hidden inner_html=HAND />
        </div>
    }
    .into_any()
}

impl Demo {
    fn deal(&mut self) {
        self.run = self.dealt.clone();
        self.made = 0;
        self.model.clear();
        self.model.show(&self.run, None, &*self.set_scene);
    }

    /// Returns where the hand is, if it is at work.
    fn advance(&mut self) -> Option<Point> {
        self.tick = self.tick % LETS_GO + 1;
        let Some(&ends) = self.moves.get(self.made) else {
            if self.tick == LETS_GO {
                self.deal();
            }
            return None;
        };
        if self.tick == SETS_OUT {
            let controls = self.model.controls();
            let [from, to] = ends.map(|end| Some(controls.get(end)?.area.centre()));
            self.way = [if self.made == 0 { to? } else { self.way[2] }, from?, to?];
        }
        let along =
            |start: u32, end: u32| ease_in_out(share(self.tick.into(), start.into(), end.into()));
        let [rest, from, to] = self.way;
        let at = rest.towards(from, along(SETS_OUT, TAKES)).towards(to, along(CARRIES, ARRIVES));
        match self.tick {
            ..SETS_OUT => return None,
            TAKES => self.give(Input::Press { at, is_touch: false }),
            CARRIES..=ARRIVES => self.give(Input::Drag(at)),
            LETS_GO => {
                let tap = Input::Press { at, is_touch: false };
                self.give(if self.model.takes_drags() { Input::Release(at) } else { tap });
                self.made += 1;
            }
            _ => {}
        }
        Some(at)
    }

    fn is_finger_down(&self) -> bool {
        let is_up = !self.model.takes_drags() && (CARRIES..ARRIVES).contains(&self.tick);
        (TAKES..LETS_GO).contains(&self.tick) && !is_up
    }

    fn give(&mut self, input: Input) {
        let diff = self.model.input(input).and_then(|action| self.run.decide(&action, 0).ok());
        if let Some(diff) = diff.filter(|diff| self.run.apply(diff, 0).is_ok()) {
            self.model.show(&self.run, Some(&diff), &*self.set_scene);
        }
    }
}
