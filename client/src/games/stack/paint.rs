//! Paints the tower, its plinth and the marks around it.

use std::f64::consts::PI;

use parlor_shared::games::stack::{Board, Move, Rule};

use super::{
    grip::Grip,
    layout::Layout,
    pile::{Pile, Slab, Turn},
    rule_title,
    slab::{self, Look},
    state::{RoundChange, StackScene},
};
use crate::{
    board::{
        Frame, Painter, Point, Rect,
        motion::{ease_in_out, overshoot, share, swell},
    },
    platform::browser::Millis,
    text::{format, t},
};

/// Pointing right.
const ARROWHEAD: &str = "M-3-5 5 0-3 5z";
/// How far a slab falls, in rows.
const FALL: f64 = 3.0;
/// The tilt of a slab that is pulled fully to one side, in radians for the narrowest.
const TILT: f64 = 0.14;

/// What the player is doing to a pile.
#[derive(Default)]
struct Interaction {
    /// The width of the slab that is held or chosen.
    in_hand: Option<u8>,
    dragged: Option<Grip>,
    turn: Option<Turn>,
}

pub fn whole_board(scene: &StackScene, painter: &Painter, frame: Frame) {
    match scene.round_change.as_ref().filter(|round_change| round_change.age(frame.now) < 1.0) {
        Some(round_change) => next_round(scene, round_change, painter, frame),
        None => round(scene, painter, &scene.layout(frame.area), frame.now),
    }
}

pub fn round(scene: &StackScene, painter: &Painter, layout: &Layout, now: Millis) {
    let board = &scene.board;
    plinth(painter, layout, board, board.round());
    let mut handling = Interaction {
        in_hand: scene.in_use().map(|from| scene.width_at(from)),
        ..Interaction::default()
    };
    let aim = scene.dragged().map(|grip| grip.aim(board)).filter(|&mv| board.play(mv).is_ok());
    match scene.dragged() {
        Some(grip) if board.rule() == Rule::Flip => {
            handling.turn = Some(Turn { depth: grip.from, share: grip.turn() });
        }
        Some(grip) => {
            handling.dragged = Some(grip);
            let gap = aim.map_or(grip.from, |aim| aim.to);
            let gap = layout.slab(scene.width_at(grip.from), gap.into());
            painter.fill(gap, slab::radius(gap), painter.colour("line"));
        }
        None => {}
    }
    if let Some(from) = scene.in_use() {
        for to in scene.places().filter(|&to| board.play(Move { from, to }).is_ok()) {
            target(painter, layout, to, aim.is_some_and(|aim| aim.to == to));
        }
    }
    pile(painter, layout, &scene.pile, &handling, now);
    if let Some(hint) = scene.hint.filter(|_| scene.dragged().is_none()) {
        advice(painter, layout, scene.width_at(hint.from), hint);
    }
}

/// The sorted tower shows its points and leaves, and the next comes in from the other side.
fn next_round(scene: &StackScene, round_change: &RoundChange, painter: &Painter, frame: Frame) {
    let Frame { area, now } = frame;
    let age = round_change.age(frame.now);
    let gone = ease_in_out(share(age, 0.6, 1.0));
    let aside = |offset: f64, draw: &dyn Fn()| {
        let origin = Point::new(offset * area.width, 0.0);
        painter.faded(1.0 - offset.abs(), &|| painter.moved(origin, 0.0, draw));
    };
    aside(-gone, &|| {
        let layout = Layout::new(area, round_change.sorted.slabs().len() as u8);
        plinth(painter, &layout, &scene.board, scene.board.round() - 1);
        pile(painter, &layout, &round_change.sorted, &Interaction::default(), now);
        let points = t!("stack.points", points = format::number(round_change.points));
        let centre = layout.tower.centre() - Point::new(0.0, 40.0 * age);
        let grown = overshoot(share(age, 0.0, 0.25));
        painter.animated_caption(&points, centre, 56.0, grown, painter.colour("accent"));
    });
    aside(1.0 - gone, &|| round(scene, painter, &scene.layout(area), now));
}

fn pile(painter: &Painter, layout: &Layout, pile: &Pile, handling: &Interaction, now: Millis) {
    let turn = handling.turn.unwrap_or(pile.turn(now));
    let is_turning = |slab: &&Slab| turn.share != 0.0 && slab.place <= turn.depth;
    let look = |slab: &Slab| Look {
        width: slab.width,
        breadth: layout.breadth(slab.width),
        flash: slab.flash(now),
        is_in_hand: handling.in_hand == Some(slab.width),
    };
    for slab in pile.slabs().iter().filter(|slab| !is_turning(slab)) {
        let look = look(slab);
        let (place, sway) = match handling.dragged.filter(|_| look.is_in_hand) {
            Some(grip) => (grip.place, grip.sway),
            None => (slab.place_at(now), slab.sway_at(now)),
        };
        let height = slab.height_at(now);
        let body = layout.slab(slab.width, place - FALL * height);
        let centre = body.centre() + Point::new(sway * layout.margin * 0.8, 0.0);
        let scale = if look.is_in_hand { 1.05 } else { 1.0 };
        let tilt = sway * TILT * (1.0 - 0.75 * look.breadth);
        painter.faded(4.0 * (1.0 - height), &|| posed(painter, body, centre, tilt, scale, &look));
    }

    // A turning pile rises and shrinks, to stay on the board and clear of the slabs below.
    let height = swell(turn.share.abs().fract());
    let middle = layout.centre(f64::from(turn.depth) / 2.0);
    let pivot = middle - Point::new(0.0, height * layout.row_height * 0.4);
    let scale = 1.0 - 0.45 * height;
    for slab in pile.slabs().iter().filter(is_turning) {
        let body = layout.slab(slab.width, slab.place.into());
        let centre = pivot + (body.centre() - middle).turned(turn.share * PI) * scale;
        // A slab is the same either way up, and its number must end upright.
        let tilt = (turn.share - turn.share.round()) * PI;
        posed(painter, body, centre, tilt, scale, &look(slab));
    }
}

fn posed(painter: &Painter, body: Rect, centre: Point, tilt: f64, scale: f64, look: &Look) {
    let paint = |at| slab::paint(painter, Rect::around(at, body.width, body.height), scale, look);
    // Left unturned, it lies on the screen's pixels and stays sharp.
    if tilt == 0.0 {
        paint(centre)
    } else {
        painter.moved(centre, tilt, &|| paint(Point::default()))
    }
}

fn plinth(painter: &Painter, layout: &Layout, board: &Board, round: u8) {
    let key = u64::from(board.par()) << 16 | u64::from(u16::from_be_bytes([round, board.rounds()]));
    let draw = |painter: &Painter| plinth_afresh(painter, layout, board, round);
    painter.stamp(("plinth", key << 8 | board.rule() as u64), layout.plinth(), 1.0, &draw);
}

fn plinth_afresh(painter: &Painter, layout: &Layout, board: &Board, round: u8) {
    let body = layout.plinth();
    let rule = rule_title(board.rule());
    painter.fill(body, 9.0, painter.colour("well"));
    let label = match board.rounds() {
        1 => t!("stack.plinth", rule = rule, par = board.par()),
        rounds => {
            let done = body.part(0.0, 0.0, f64::from(round) / f64::from(rounds), 1.0);
            painter.fill(done, 9.0, painter.colour("surface-high"));
            t!("stack.plinth.tower", rule = rule, round = round, rounds = rounds)
        }
    };
    if layout.has_label() {
        painter.label(&label, body.centre() + Point::new(0.0, 1.0), 14.0);
    }
}

/// Marks a place that the slab in hand may go to.
fn target(painter: &Painter, layout: &Layout, place: u8, is_aimed_at: bool) {
    let (size, colour) = if is_aimed_at {
        (16.0, painter.colour("good-text"))
    } else {
        (10.0, painter.colour("muted").faded(0.6))
    };
    for (side, angle) in [(-1.0, 0.0), (1.0, PI)] {
        let offset = Point::new(side * (layout.tower.width / 2.0 + layout.margin * 0.6), 0.0);
        painter.moved(layout.centre(place.into()) + offset, angle, &|| {
            painter.glyph(ARROWHEAD, Point::default(), size, colour);
        });
    }
}

/// A ring around the hinted slab, and an arrow past the tower to where it goes.
fn advice(painter: &Painter, layout: &Layout, width: u8, Move { from, to }: Move) {
    let body = layout.slab(width, from.into());
    let colour = painter.colour("text");
    let beyond = if to < from { -0.5 } else { 0.5 };
    let start = body.centre().y;
    // A cramped tower has no headroom for the arrow's head.
    let end = layout.centre(f64::from(to) + beyond).y.max(8.0);
    let tip = layout.tower.x;
    let rail = layout.tower.x - layout.margin * 0.6;
    let corners = [(body.x, start), (rail, start), (rail, end), (tip, end)];
    painter.glowing(8.0, painter.colour("accent"), &|| {
        painter.outline(body, slab::radius(body), 3.0, colour);
        painter.line(&corners.map(|(x, y)| Point::new(x, y)), 3.0, colour);
        painter.glyph(ARROWHEAD, Point::new(tip, end), 15.0, colour);
    });
}
