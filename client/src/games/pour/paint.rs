//! Paints a frame of Pour.

use super::{
    flight::Flight,
    glass::{self, Glass},
    layout::Layout,
    scene::{PourScene, SETTLES_AFTER},
};
use crate::{
    board::{
        Frame, Painter, Point, Rect,
        motion::{ease_out, shake, share, spark, swell},
    },
    browser::Millis,
};

const LIFT_TIME: Millis = 130.0;
const SHAKE_TIME: Millis = 320.0;
/// In cup widths.
const LIFT: f64 = 0.5;
const ARROW_UP: &str = "M0-4 5 2H2v3h-4V2h-3z";
const ARROW_DOWN: &str = "M0 5 5-1H2v-3h-4v3h-3z";
const HAND: &str =
    "M-2-4.2a.9.9 0 0 1 1.8 0v2.8l3.2.6q1 .2 1 1.3L3.3 5H-1.6L-4.4 1q-.4-1.3 1-1.1L-2 1.2z";
const SPARKLE: &str = "M0-5Q1-1 5 0 1 1 0 5-1 1-5 0-1-1 0-5z";

struct Picture<'a> {
    scene: &'a PourScene,
    painter: &'a Painter,
    layout: Layout,
    flights: Vec<Flight>,
    now: Millis,
}

pub fn table(scene: &PourScene, painter: &Painter, Frame { area, now }: Frame) {
    let flights = scene.flights.iter().copied().filter(|flight| !flight.is_over(now)).collect();
    let picture = Picture { scene, painter, layout: scene.layout(area), flights, now };
    let cups = 0..scene.board.cups().len();
    for cup in cups.clone().filter(|&cup| picture.flights.iter().all(|flight| flight.from != cup)) {
        picture.standing_cup(cup);
    }
    cups.filter(|&cup| picture.is_finished(cup)).for_each(|cup| picture.cork(cup));
    picture.hint();
    picture.hand();
    for flight in &picture.flights {
        picture.stream(flight);
        picture.flying_cup(flight);
    }
}

impl Picture<'_> {
    fn standing_cup(&self, cup: usize) {
        let Self { scene, painter, layout, now, .. } = self;
        let (marks, width) = (scene.marks[cup], layout.vessel.width);
        let is_selected = scene.selected == Some(cup);
        let handled = ease_out(share(*now, marks.handled, marks.handled + LIFT_TIME));
        let lifted = if is_selected { handled } else { 1.0 - handled };
        let shaken = shake(share(*now, marks.shaken, marks.shaken + SHAKE_TIME));

        let foot = layout.mouth(cup) + Point::new(0.0, layout.vessel.height + width * 0.04);
        let shadow = Rect::around(foot, width * (1.0 - 0.3 * lifted), width * 0.18);
        painter.fill(shadow, width, painter.colour("shade").faded(0.35));
        if scene.is_numbered {
            let size = (width * 0.3).max(11.0);
            let below = foot + Point::new(0.0, size * 0.8);
            painter.caption(&(cup + 1).to_string(), below, size, painter.colour("muted"));
        }

        let mut glass = self.glass(cup);
        glass.mouth = glass.mouth + Point::new(shaken * 0.16, -lifted * LIFT) * width;
        let is_hinted = scene.hint.is_some_and(|hint| [hint.from, hint.to].contains(&(cup as u8)));
        glass.halo = match glass.units.first() {
            _ if is_selected => Some((painter.colour("light"), 0.6 * lifted)),
            _ if is_hinted => Some((painter.colour("accent"), 1.0)),
            Some(&liquid) if self.is_finished(cup) => Some((glass::tint(painter, liquid), 0.8)),
            _ => None,
        };
        glass.paint(painter);
    }

    fn flying_cup(&self, flight: &Flight) {
        let mut glass = self.glass(flight.from);
        (glass.mouth, glass.tilt) = flight.pose(&self.layout, glass.vessel.width * LIFT, self.now);
        glass.units.extend((0..flight.units).map(|_| flight.liquid));
        glass.filled += flight.units_to_come(self.now);
        glass.paint(self.painter);
    }

    fn stream(&self, flight: &Flight) {
        let Self { painter, layout, .. } = self;
        let (flowed, width) = (flight.flowed(self.now), layout.vessel.width);
        if flowed <= 0.0 || flowed >= 1.0 {
            return;
        }
        let depth = layout.vessel.level(self.filled(flight.to), 0.0);
        let (spout, surface) =
            (flight.spout(layout), layout.mouth(flight.to) + Point::new(0.0, depth));
        let ends = [share(flowed, 0.88, 1.0), share(flowed, 0.0, 0.12)];
        let colour = glass::tint(painter, flight.liquid);
        painter.line(&ends.map(|end| spout.towards(surface, end)), width * 0.13, colour);
        for drop in 1..=4 {
            let age = (flowed * 2.5 + f64::from(drop) / 4.0).fract();
            let side = f64::from(drop) - 2.5;
            let at = surface + Point::new(side * 0.22 * age, -0.3 * swell(age)) * width;
            let size = width * 0.12 * (1.0 - age * 0.5) * ends[1];
            painter.fill(Rect::around(at, size, size), size, colour);
        }
    }

    /// A finished cup is stoppered, with a burst of sparkles.
    fn cork(&self, cup: usize) {
        let Self { painter, layout, .. } = self;
        let (mouth, width, filled) =
            (layout.mouth(cup), layout.vessel.width, self.scene.marks[cup].filled);
        let age = share(self.now, filled, filled + SETTLES_AFTER);
        let dropped = ease_out(share(age, 0.1, 0.45));
        let cork = Rect::around(
            mouth - Point::new(0.0, width * 0.7 * (1.0 - dropped)),
            width * 0.8,
            width * 0.46,
        );
        let gold = painter.colour("accent");
        painter.faded(dropped, &|| {
            painter.fill(cork, width * 0.12, painter.colour("accent-edge"));
            painter.fill(cork.part(-0.08, 0.0, 1.16, 0.55), width * 0.12, gold);
        });
        for seed in (1..=12).filter(|_| age < 1.0) {
            let at = mouth + spark(seed, age) * (width * 1.5);
            painter.glyph(SPARKLE, at, width * 0.4 * (1.0 - age), gold);
        }
    }

    fn hint(&self) {
        let Some(hint) = self.scene.hint else { return };
        let width = self.layout.vessel.width;
        for (cup, arrow) in [(hint.from.into(), ARROW_UP), (hint.to.into(), ARROW_DOWN)] {
            if self.scene.selected != Some(cup) {
                let above = self.layout.mouth(cup) - Point::new(0.0, width * 0.45);
                self.painter.glyph(arrow, above, width * 0.55, self.painter.colour("accent"));
            }
        }
    }

    /// Points at the cup to tap next, from below.
    fn hand(&self) {
        let Self { scene, painter, layout, .. } = self;
        let Some(pour) = scene.taught.filter(|_| scene.hint.is_none()) else { return };
        let cup = match scene.selected {
            Some(held) if held == usize::from(pour.from) => pour.to.into(),
            held => held.unwrap_or(pour.from.into()),
        };
        let width = layout.vessel.width;
        let at = layout.mouth(cup) + Point::new(width * 0.2, layout.vessel.height + width * 0.2);
        let hand = || painter.glyph(HAND, at, width, painter.colour("light"));
        painter.glowing(width * 0.2, painter.colour("shade"), &hand);
    }

    fn glass(&self, cup: usize) -> Glass {
        let units = self.scene.board.cups()[cup].units().collect();
        let (vessel, mouth) = (self.layout.vessel, self.layout.mouth(cup));
        Glass { vessel, mouth, tilt: 0.0, units, filled: self.filled(cup), halo: None }
    }

    /// The board is always up to date, so what is still on its way is taken off.
    fn filled(&self, cup: usize) -> f64 {
        let arriving = self.flights.iter().filter(|flight| flight.to == cup);
        let to_come: f64 = arriving.map(|flight| flight.units_to_come(self.now)).sum();
        f64::from(self.scene.board.cups()[cup].len()) - to_come
    }

    fn is_finished(&self, cup: usize) -> bool {
        let board = &self.scene.board;
        board.cups()[cup].is_finished(board.capacity()) && self.now >= self.scene.marks[cup].filled
    }
}
