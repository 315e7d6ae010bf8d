//! Paints a frame of Pour.

use super::{
    glass::{self, Glass},
    layout::Layout,
    liquid::CupShape,
    pour_motion::{LIFT, Pose, PourMotion},
    state::{PourScene, SETTLES_AFTER},
};
use crate::{
    board::{
        Colour, Frame, Painter, Point, Rect,
        motion::{ease_out, fall, shake, share, spark, swell},
    },
    platform::browser::Millis,
};

const LIFT_TIME: Millis = 130.0;
const SHAKE_TIME: Millis = 320.0;
const HOP_TIME: Millis = 380.0;
const ARROW_UP: &str = "M0-4 5 2H2v3h-4V2h-3z";
const ARROW_DOWN: &str = "M0 5 5-1H2v-3h-4v3h-3z";
const SPARKLE: &str = "M0-5Q1-1 5 0 1 1 0 5-1 1-5 0-1-1 0-5z";

struct Picture<'a> {
    scene: &'a PourScene,
    painter: &'a Painter,
    layout: Layout,
    motions: Vec<PourMotion>,
    now: Millis,
}

pub fn whole_board(scene: &PourScene, painter: &Painter, Frame { area, now }: Frame) {
    let motions = scene.motions.iter().copied().filter(|motion| !motion.is_over(now)).collect();
    let picture = Picture { scene, painter, layout: scene.layout(area), motions, now };
    for (shelf, cups) in picture.layout.shelves().filter(|_| !scene.is_numbered) {
        painter.stamp(("shelf", cups.len() as u64), shelf, 1.0, &|painter| {
            painter.fill(shelf, shelf.height, painter.colour("edge"));
            painter.fill(
                shelf.part(0.0, 0.0, 1.0, 0.7),
                shelf.height,
                painter.colour("surface-high"),
            );
            let width = picture.layout.shape.width;
            for cup in cups.clone() {
                let seat = Point::new(picture.layout.mouth(cup).x, shelf.y + width * 0.08);
                painter.fill(
                    Rect::around(seat, width * 0.8, width * 0.12),
                    width,
                    painter.colour("shade").faded(0.35),
                );
            }
        });
    }
    let cups = 0..scene.board.cups().len();
    for cup in cups.clone().filter(|&cup| picture.motions.iter().all(|motion| motion.from != cup)) {
        picture.standing_cup(cup);
    }
    cups.filter(|&cup| picture.is_finished(cup)).for_each(|cup| picture.sparkles(cup));
    picture.hint();
    for motion in &picture.motions {
        picture.stream(motion);
        picture.flying_cup(motion);
    }
}

impl Picture<'_> {
    fn standing_cup(&self, cup: usize) {
        let Self { scene, painter, layout, now, .. } = self;
        let marks = scene.marks[cup];
        let width = layout.shape.width;
        let is_selected = scene.selected == Some(cup);
        let handled = ease_out(share(*now, marks.handled, marks.handled + LIFT_TIME));
        let lifted = if is_selected { handled } else { 1.0 - handled };
        let shaken = shake(share(*now, marks.shaken, marks.shaken + SHAKE_TIME));
        let falling = fall(share(*now, marks.arrived, marks.arrived + HOP_TIME));
        let hop = swell(share(*now, marks.cheered, marks.cheered + HOP_TIME));
        let height = lifted * LIFT + falling + hop * 0.4;

        let mut glass = self.glass(cup);
        if scene.is_numbered {
            let foot = glass.mouth + Point::new(0.0, layout.shape.height + width * 0.04);
            let size = (width * 0.3).max(11.0);
            let below = foot + Point::new(0.0, size * 0.8);
            painter.label(&(cup + 1).to_string(), below, size);
        }

        glass.mouth = glass.mouth + Point::new(shaken * 0.16, -height) * width;
        let is_hinted = scene.hint.is_some_and(|hint| [hint.from, hint.to].contains(&(cup as u8)));
        glass.halo = match glass.units.first() {
            _ if is_selected => Some((painter.colour("glass"), 0.6 * lifted)),
            _ if is_hinted => Some((painter.colour("accent"), 1.0)),
            Some(&liquid) if self.is_finished(cup) => {
                Some((glass::tint(painter, liquid), 0.7 + 0.3 * swell(self.finish_age(cup))))
            }
            _ => None,
        };
        let paint = |painter: &Painter| {
            painter.faded(3.0 * (1.0 - falling), &|| glass.paint(painter));
            if self.is_finished(cup) {
                self.cork(painter, glass.mouth, self.finish_age(cup));
            }
        };
        let is_at_rest = height == 0.0 && shaken == 0.0 && !is_hinted;
        if is_at_rest && self.is_finished(cup) && self.finish_age(cup) >= 1.0 {
            // Its light, glass and cork are one picture from now on.
            let body =
                Rect::new(glass.mouth.x - width / 2.0, glass.mouth.y, width, layout.shape.height);
            let name = ("finished", (cup as u64) << 8 | u64::from(glass.units[0]));
            painter.stamp_unless_busy(name, painter.on_pixels(body.inset(-width * 0.4)), &paint);
        } else {
            paint(painter);
        }
    }

    fn flying_cup(&self, motion: &PourMotion) {
        let mut glass = self.glass(motion.from);
        Pose { mouth: glass.mouth, tilt: glass.tilt, scale: glass.scale } =
            motion.pose(&self.layout, self.now);
        glass.units.extend((0..motion.units).map(|_| motion.liquid));
        glass.filled += motion.units_to_come(self.now);
        glass.paint(self.painter);
    }

    fn stream(&self, motion: &PourMotion) {
        let Self { painter, layout, .. } = self;
        let flowed = motion.flowed(self.now);
        let width = layout.shape.width;
        if flowed <= 0.0 || flowed >= 1.0 {
            return;
        }
        let depth = layout.shape.level(self.filled(motion.to), 0.0);
        let spout = motion.spout(layout);
        let surface = layout.mouth(motion.to) + Point::new(0.0, depth);
        let ends = [share(flowed, 0.88, 1.0), share(flowed, 0.0, 0.12)];
        let colour = glass::tint(painter, motion.liquid);
        let stream = ends.map(|end| spout.towards(surface, end));
        let gleam = painter.colour("light");
        painter.line(&stream, width * (0.1 + 0.08 * swell(flowed)), colour);
        painter.line(&stream, width * 0.035, colour.towards(gleam, 0.5));
        for drop in 1..=4 {
            let age = (flowed * 2.5 + f64::from(drop) / 4.0).fract();
            let side = f64::from(drop) - 2.5;
            let at = surface + Point::new(side * 0.22 * age, -0.45 * swell(age)) * width;
            let size = width * 0.15 * (1.0 - age * 0.5) * ends[1];
            painter.fill(Rect::around(at, size, size), size, colour);
        }
    }

    /// From 0 to 1, once the cup is finished.
    fn finish_age(&self, cup: usize) -> f64 {
        let filled = self.scene.marks[cup].filled;
        share(self.now, filled, filled + SETTLES_AFTER)
    }

    fn cork(&self, painter: &Painter, mouth: Point, age: f64) {
        let width = self.layout.shape.width;
        let dropped = ease_out(share(age, 0.1, 0.45));
        let cork = Rect::around(
            mouth - Point::new(0.0, width * 0.7 * (1.0 - dropped)),
            width * 0.8,
            width * 0.46,
        );
        painter.faded(dropped, &|| {
            painter.stamp(("cork", 0), cork.inset(-width * 0.1), 1.0, &|painter| {
                painter.fill(cork, width * 0.12, painter.colour("accent-edge"));
                painter.fill(
                    cork.part(-0.08, 0.0, 1.16, 0.55),
                    width * 0.12,
                    painter.colour("accent"),
                );
            });
        });
    }

    /// They wind up around a cup that has just been finished, and burst from its mouth.
    fn sparkles(&self, cup: usize) {
        let Self { painter, layout, .. } = self;
        let age = self.finish_age(cup);
        if age >= 1.0 {
            return;
        }
        let mouth = layout.mouth(cup);
        let CupShape { width, height, .. } = layout.shape;
        let sparkle = |at: Point, scale: f64, colour: Colour| {
            let size = width * 0.42;
            let draw = |painter: &Painter| painter.glyph(SPARKLE, at, size, colour);
            painter.stamp(("sparkle", colour.bits()), Rect::around(at, size, size), scale, &draw);
        };
        for seed in 1..=7 {
            let lag = f64::from(seed) * 0.04;
            let size = 1.0 - age;
            let risen = share(age, lag, lag + 0.5);
            let winding = Point::new(shake(risen * 0.5) * width * 0.8, height * (1.0 - risen));
            sparkle(mouth + winding, size * swell(risen), painter.colour("light"));
            let burst = spark(seed, age) * (width * 1.5);
            sparkle(mouth + burst, size, painter.colour("accent"));
        }
    }

    fn hint(&self) {
        let Some(hint) = self.scene.hint else { return };
        let width = self.layout.shape.width;
        for (cup, arrow) in [(hint.from.into(), ARROW_UP), (hint.to.into(), ARROW_DOWN)] {
            if self.scene.selected != Some(cup) {
                let above = self.layout.mouth(cup) - Point::new(0.0, width * 0.45);
                self.painter.glyph(arrow, above, width * 0.55, self.painter.colour("accent-text"));
            }
        }
    }

    fn glass(&self, cup: usize) -> Glass {
        let units = self.scene.board.cups()[cup].units().collect();
        Glass {
            shape: self.layout.shape,
            mouth: self.layout.mouth(cup),
            tilt: 0.0,
            scale: 1.0,
            units,
            filled: self.filled(cup),
            halo: None,
        }
    }

    /// The board is always up to date, so what is still on its way is taken off.
    fn filled(&self, cup: usize) -> f64 {
        let arriving = self.motions.iter().filter(|motion| motion.to == cup);
        let to_come: f64 = arriving.map(|motion| motion.units_to_come(self.now)).sum();
        f64::from(self.scene.board.cups()[cup].len()) - to_come
    }

    fn is_finished(&self, cup: usize) -> bool {
        let board = &self.scene.board;
        board.cups()[cup].is_finished(board.capacity()) && self.now >= self.scene.marks[cup].filled
    }
}
