//! One pour over time: the cup travels, tips, and returns.

use parlor_shared::games::pour::Colour as Liquid;

use super::layout::Layout;
use crate::{
    board::{
        Point,
        motion::{ease_in_out, share, swell},
    },
    browser::Millis,
};

const TRAVEL: Millis = 260.0;
const FLOW: Millis = 220.0;
const FLOW_PER_UNIT: Millis = 90.0;
const RETURN: Millis = 230.0;

#[derive(Debug, Clone, Copy)]
pub struct Flight {
    pub from: usize,
    pub to: usize,
    pub liquid: Liquid,
    pub units: u8,
    /// How many units stay in the pouring cup.
    pub kept: u8,
    pub started: Millis,
}

impl Flight {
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
        layout.mouth(self.to) - Point::new(0.0, layout.vessel.width * 0.4)
    }

    /// The mouth and the tilt of the pouring cup, which set out from `lift` above its place.
    pub fn pose(&self, layout: &Layout, lift: f64, now: Millis) -> (Point, f64) {
        let lean = layout.lean(self.from, self.to);
        let tilt =
            lean * layout.vessel.spilling_tilt(f64::from(self.kept) + self.units_to_come(now));
        let lip = Point::new(lean * layout.vessel.width / 2.0, 0.0).turned(tilt);
        let out = ease_in_out(share(now, self.started, self.flows_at()));
        let back = ease_in_out(share(now, self.poured_at(), self.poured_at() + RETURN));
        let home = layout.mouth(self.from);
        let away = (home - Point::new(0.0, lift)).towards(self.spout(layout) - lip, out);
        // Both ways it swings up, over the cups between.
        let arc = Point::new(0.0, (swell(out) + swell(back)) * layout.vessel.width * 0.45);
        (away.towards(home, back) - arc, tilt * out * out * (1.0 - back))
    }
}
