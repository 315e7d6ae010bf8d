//! What a scene has to tell besides its picture.

use super::geometry::Point;
use crate::{platform::browser::Millis, sound::Sound};

#[derive(Debug, Clone, PartialEq)]
pub enum Cue {
    Sound(Sound, Millis),
    /// For a screen reader.
    Words(String),
    /// The keyboard's next business is with the control at this index.
    Focus(usize),
    Prize(Prize),
}

/// Something was earned at this place and time, such as the coins of a finished cup.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prize {
    pub place: Point,
    pub time: Millis,
}
