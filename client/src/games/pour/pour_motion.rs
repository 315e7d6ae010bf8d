//! One pour over time: the cup travels, tips, and returns.

use parlor_shared::games::pour::Colour as Liquid;

use super::layout::Layout;
use crate::{
    board::{
        Point,
        motion::{ease_in_out, mix, share, swell},
    },
    platform::browser::Millis,
};

const TRAVEL: Millis = 260.0;
const FLOW: Millis = 220.0;
const FLOW_PER_UNIT: Millis = 90.0;
const RETURN: Millis = 230.0;
/// How high a chosen cup is held, in cup widths.
pub const LIFT: f64 = 0.5;

pub struct Pose {
    pub mouth: Point,
    pub tilt: f64,
    pub scale: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct PourMotion {
    pub from: usize,
    pub to: usize,
    pub liquid: Liquid,
    pub units: u8,
    /// How many units stay in the pouring cup.
    pub kept: u8,
    pub started: Millis,
}

impl PourMotion {
    pub fn flows_at(&self) -> Millis {
        self.started + TRAVEL
    }

    pub fn poured_at(&self) -> Millis {
        self.flows_at() + FLOW + FLOW_PER_UNIT * f64::from(self.units)
    }

    pub fn is_over(&self, now: Millis) -> bool {
        now >= self.poured_at() + RETURN
    }

    /// The share of the liquid that has left the cup.
    pub fn flowed(&self, now: Millis) -> f64 {
        share(now, self.flows_at(), self.poured_at())
    }

    pub fn units_to_come(&self, now: Millis) -> f64 {
        f64::from(self.units) * (1.0 - self.flowed(now))
    }

    /// Where the liquid leaves the cup.
    pub fn spout(&self, layout: &Layout) -> Point {
        layout.mouth(self.to) - Point::new(0.0, layout.shape.width * 0.4)
    }

    pub fn pose(&self, layout: &Layout, now: Millis) -> Pose {
        let shape = layout.shape;
        let (lean, scale) = layout.lean_and_scale(self.from, self.to);
        let tilt = lean * shape.spilling_tilt(f64::from(self.kept) + self.units_to_come(now));
        let lip = Point::new(lean * scale * shape.width / 2.0, 0.0).turned(tilt);
        let out = ease_in_out(share(now, self.started, self.flows_at()));
        let back = ease_in_out(share(now, self.poured_at(), self.poured_at() + RETURN));
        let home = layout.mouth(self.from);
        let lifted = home - Point::new(0.0, shape.width * LIFT);
        let away = lifted.towards(self.spout(layout) - lip, out);
        // Both ways it swings up, over the cups between.
        let arc = Point::new(0.0, (swell(out) + swell(back)) * shape.width * 0.45);
        let mouth = away.towards(home, back) - arc;
        let tipped = out * out * (1.0 - back);
        let tilt = tilt * tipped;
        let scale = mix(1.0, scale, tipped);
        let outline = shape.outline(tilt).into_iter().map(|point| mouth + point * scale);
        Pose { mouth: mouth + layout.way_in(outline), tilt, scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rect;

    #[test]
    fn a_pouring_cup_stays_on_the_screen_with_its_lip_at_the_stream() {
        let areas = [(320.0, 380.0), (360.0, 470.0), (516.0, 366.0), (720.0, 660.0)];
        for ((width, height), cups) in areas.into_iter().flat_map(|a| [3, 5, 9, 16].map(|n| (a, n)))
        {
            let area = Rect::new(0.0, 0.0, width, height);
            let layout = Layout::new(area, cups, 4);
            for (from, to) in (0..cups).flat_map(|from| (0..cups).map(move |to| (from, to))) {
                let motion = PourMotion { from, to, liquid: 0, units: 4, kept: 0, started: 0.0 };
                for now in (0..1_100).step_by(50).map(f64::from) {
                    let Pose { mouth, tilt, scale } = motion.pose(&layout, now);
                    let outline = layout.shape.outline(tilt).map(|point| mouth + point * scale);
                    let case = || format!("{from} to {to} of {cups} at {now} ms in {area:?}");
                    assert!(outline.iter().all(|&at| area.inset(-0.01).contains(at)), "{}", case());
                    if (motion.flows_at()..motion.poured_at()).contains(&now) {
                        let lip = outline[if tilt > 0.0 { 0 } else { outline.len() - 1 }];
                        let gap = lip.distance(motion.spout(&layout));
                        assert!(gap < layout.shape.width * 0.2, "{gap}: {}", case());
                    }
                }
            }
        }
    }
}
