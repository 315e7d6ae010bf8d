//! Moves of Blocks as they are heard: sounds, and words for a screen reader.

use parlor_shared::games::blocks::{Board, Change};

use super::{aim::Aim, layout::cell_name, power};
use crate::{board::Cue, platform::browser::Millis, sound::Sound, text::t};

pub fn change(change: Change, after: &Board, now: Millis, cues: &mut Vec<Cue>) {
    let mut tell = |sound, words| cues.extend([Cue::Sound(sound, now), Cue::Words(words)]);
    match change {
        Change::Placed { row, column, cleared, points, combo, earned, .. } => {
            tell(Sound::Drop, t!("blocks.said.placed", cell = cell_name((row, column))));
            let count = cleared.count() as u8;
            let score = after.score();
            if count > 0 {
                let sound =
                    Sound::Clear { lines: count, combo: combo.map_or(0, |combo| combo.level) };
                tell(
                    sound,
                    t!("blocks.said.cleared", count = count, points = points, score = score),
                );
            }
            if let Some(power_up) = earned {
                tell(Sound::Coins, t!("blocks.power.gained", name = power::text(power_up, "name")));
            }
        }
        Change::Bombed { row, column } => {
            tell(Sound::Blast, t!("blocks.said.bombed", cell = cell_name((row, column))));
        }
        Change::Turned { slot } => tell(Sound::Lift, t!("blocks.said.turned", number = slot + 1)),
        Change::NewTray => cues.push(Cue::Sound(Sound::Lift, now)),
    }
}

/// What the ghost shows.
pub fn aim(aim: Aim) -> String {
    let cell = cell_name(aim.cell);
    match aim.clears.map(|lines| lines.count()) {
        None => t!("blocks.refusal.overlap"),
        Some(0) => t!("blocks.said.fits", cell = cell),
        Some(count) => t!("blocks.said.would_clear", cell = cell, count = count),
    }
}
