//! The slabs as they are seen: on their way to an order, turning over, or lighting up.

use std::f64::consts::PI;

use parlor_shared::games::stack::Slabs;

use crate::{
    board::motion::{LONG_AGO, ease_out, fall, mix, overshoot, share},
    platform::browser::Millis,
};

const SPRING_TIME: Millis = 340.0;
const SWAY_TIME: Millis = 480.0;
const FALL_TIME: Millis = 480.0;
/// From the first slab's fall to the last one's.
const FALLS_WITHIN: Millis = 420.0;
const TURN_TIME: Millis = 520.0;
/// A slab lights up once it has all but landed.
pub const LIGHT_DELAY: Millis = 200.0;
const FLASH_TIME: Millis = 550.0;
/// Between one slab's flash and the next, when the whole tower is sorted.
const RIPPLE: Millis = 22.0;

#[derive(Debug, Clone, Copy)]
pub struct Slab {
    pub width: u8,
    pub place: u8,
    left_place: f64,
    left_at: Millis,
    /// How far to the side it was let go, and when.
    swayed: (f64, Millis),
    falls_at: Millis,
    /// `None` unless it lies where it belongs.
    lit_at: Option<Millis>,
}

impl Slab {
    pub fn place_at(&self, now: Millis) -> f64 {
        let to = f64::from(self.place);
        let t = share(now, self.left_at, self.left_at + SPRING_TIME);
        // A long way gives no larger a bounce, which would bury the slab in its neighbour.
        let bounce = (to - self.left_place).clamp(-1.5, 1.5) * (overshoot(t) - ease_out(t));
        mix(self.left_place, to, ease_out(t)) + bounce
    }

    /// It swings through the middle a few times before it rests there.
    pub fn sway_at(&self, now: Millis) -> f64 {
        let (sway, since) = self.swayed;
        let t = share(now, since, since + SWAY_TIME);
        sway * (1.0 - t).powi(2) * (t * 3.0 * PI).cos()
    }

    /// How far above its place it still is, from 1 down to 0.
    pub fn height_at(&self, now: Millis) -> f64 {
        fall(share(now, self.falls_at, self.falls_at + FALL_TIME))
    }

    /// How far its flash has come, from 0 to 1, if it is lit.
    pub fn flash(&self, now: Millis) -> Option<f64> {
        let is_home = self.width == self.place + 1;
        self.lit_at.filter(|&at| is_home && at <= now).map(|at| share(now, at, at + FLASH_TIME))
    }
}

/// The slabs from the top down to `depth`, askew by `share` of a half turn.
#[derive(Debug, Clone, Copy)]
pub struct Turn {
    pub depth: u8,
    pub share: f64,
}

#[derive(Clone)]
pub struct Pile {
    /// From back to front.
    slabs: Vec<Slab>,
    /// It rights itself from the given time on.
    turn: (Turn, Millis),
}

impl Pile {
    pub fn new(order: &Slabs) -> Self {
        let slab = |(place, &width): (u8, &u8)| Slab {
            width,
            place,
            left_place: place.into(),
            left_at: LONG_AGO,
            swayed: (0.0, LONG_AGO),
            falls_at: LONG_AGO,
            lit_at: (width == place + 1).then_some(LONG_AGO),
        };
        let slabs = (0..).zip(order.widths()).map(slab).collect();
        Self { slabs, turn: (Turn { depth: 0, share: 0.0 }, LONG_AGO) }
    }

    pub fn slabs(&self) -> &[Slab] {
        &self.slabs
    }

    pub fn turn(&self, now: Millis) -> Turn {
        let (turn, since) = self.turn;
        Turn { share: turn.share * (1.0 - share(now, since, since + TURN_TIME)).powi(2), ..turn }
    }

    pub fn is_moving(&self, now: Millis) -> bool {
        let is_moving = |slab: &Slab| {
            now < (slab.left_at + SPRING_TIME).max(slab.swayed.1 + SWAY_TIME)
                || now < slab.falls_at + FALL_TIME
                || slab.lit_at.is_some_and(|at| now < at + FLASH_TIME)
        };
        now < self.turn.1 + TURN_TIME || self.slabs.iter().any(is_moving)
    }

    /// Has the top `count` slabs fall in, the lowest first.
    pub fn fall_in(&mut self, count: u8, now: Millis) {
        for slab in self.slabs.iter_mut().filter(|slab| slab.place < count) {
            slab.falls_at =
                now + FALLS_WITHIN * f64::from(count - 1 - slab.place) / f64::from(count);
        }
    }

    /// Drops a wider slab than any on top, and sends the others to their places in `order`.
    pub fn grow(&mut self, order: &Slabs, now: Millis) {
        self.slabs.extend(Self::new(order).slabs.first());
        self.arrange(order, now);
        self.fall_in(1, now);
        self.light(now);
    }

    /// Sends each slab from wherever it is to its place in `order`.
    pub fn arrange(&mut self, order: &Slabs, now: Millis) {
        for (place, &width) in (0..).zip(order.widths()) {
            let is_elsewhere = |slab: &&mut Slab| slab.width == width && slab.place != place;
            if let Some(slab) = self.slabs.iter_mut().find(is_elsewhere) {
                *slab = Slab { place, left_place: slab.place_at(now), left_at: now, ..*slab };
            }
        }
    }

    /// Has a slab pass in front of the others.
    pub fn bring_forward(&mut self, width: u8) {
        if let Some(index) = self.slabs.iter().position(|slab| slab.width == width) {
            self.slabs[index..].rotate_left(1);
        }
    }

    /// Lets the slab in front spring back from `place`.
    pub fn drop_from(&mut self, place: f64, sway: f64, now: Millis) {
        if let Some(slab) = self.slabs.last_mut() {
            slab.left_place = place;
            slab.left_at = now;
            slab.swayed = (sway, now);
        }
    }

    pub fn drop_askew(&mut self, turn: Turn, now: Millis) {
        self.turn = (turn, now);
    }

    /// Turns the slabs down to `depth` over, from as far as a drag has brought them.
    pub fn flip(&mut self, depth: u8, now: Millis) {
        let begun = Some(self.turn(now)).filter(|turn| turn.depth == depth);
        self.drop_askew(Turn { depth, share: begun.map_or(0.0, |turn| turn.share) - 1.0 }, now);
        for slab in self.slabs.iter_mut().filter(|slab| slab.place <= depth) {
            slab.place = depth - slab.place;
            slab.left_at = LONG_AGO;
            slab.left_place = slab.place.into();
        }
    }

    /// Lights the slabs that lie where they belong.
    pub fn light(&mut self, now: Millis) {
        let is_right = |slab: &Slab| slab.width == slab.place + 1;
        let is_sorted = self.slabs.iter().all(is_right);
        for slab in &mut self.slabs {
            slab.lit_at = match slab.lit_at {
                _ if !is_right(slab) => None,
                _ if is_sorted => Some(now + RIPPLE * f64::from(slab.place)),
                lit_at => lit_at.or(Some(now + LIGHT_DELAY)),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(widths: [u8; 4]) -> Slabs {
        widths.to_vec().try_into().unwrap()
    }

    #[test]
    fn a_slab_that_is_sent_elsewhere_in_flight_does_not_jump() {
        let mut pile = Pile::new(&order([4, 1, 2, 3]));
        pile.arrange(&order([1, 2, 3, 4]), 0.0);
        let in_flight = pile.slabs()[0].place_at(60.0);
        pile.arrange(&order([1, 4, 2, 3]), 60.0);
        assert_eq!([60.0, 1_000.0].map(|now| pile.slabs()[0].place_at(now)), [in_flight, 1.0]);
    }

    #[test]
    fn a_flip_goes_on_from_the_drag_lights_the_tower_and_comes_to_rest() {
        let mut pile = Pile::new(&order([3, 2, 1, 4]));
        pile.drop_askew(Turn { depth: 2, share: 0.75 }, 0.0);
        pile.flip(2, 0.0);
        pile.light(0.0);
        assert_eq!([0.0, 1_000.0].map(|now| pile.turn(now).share), [-0.25, 0.0]);
        assert!(pile.slabs().iter().all(|slab| slab.flash(1_000.0) == Some(1.0)));
        assert_eq!([300.0, 1_000.0].map(|now| pile.is_moving(now)), [true, false]);
    }
}
