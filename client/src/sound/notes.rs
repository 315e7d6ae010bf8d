//! Every sound as a few notes, and what the hand feels with it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sound {
    /// A button, or a slab that passes another.
    Tap,
    Lift,
    Drop,
    Refusal,
    /// It rises in pitch as the cup fills from `level`.
    Pour {
        level: u8,
        units: u8,
    },
    /// Longer for more lines, and higher for a longer combo.
    Clear {
        lines: u8,
        combo: u8,
    },
    Blast,
    /// Something is now right. The further along, the higher the step.
    Chime(u8),
    Coins,
    Count,
    Go,
    Overtake,
    /// By the stars that were won, from 1 to 3.
    Fanfare(u8),
    GameOver,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timbre {
    Pure,
    Mellow,
    Harsh,
}

/// Times are in seconds.
#[derive(Debug, Clone, Copy)]
pub struct Note {
    pub at: f32,
    pub length: f32,
    pub hertz: f32,
    /// The pitch at its end, as a multiple of that at its start.
    pub glide: f32,
    pub volume: f32,
    pub timbre: Timbre,
}

const CHIME_STEP: u8 = 10;

/// A pentatonic scale from middle C, on which any two sounds that overlap agree.
fn pitch(step: u8) -> f32 {
    const OCTAVE: [f32; 5] = [261.6, 293.7, 329.6, 392.0, 440.0];
    const HIGHEST: u8 = 19;
    let step = step.min(HIGHEST);
    OCTAVE[usize::from(step % 5)] * f32::from(1_u8 << (step / 5))
}

fn blip(at: f32, length: f32, hertz: f32, glide: f32, volume: f32) -> Note {
    Note { at, length, hertz, glide, volume, timbre: Timbre::Pure }
}

#[derive(Default)]
struct Tune(Vec<Note>);

impl Tune {
    fn add(&mut self, note: Note) {
        self.0.push(note);
    }

    /// A struck note, with an overtone that dies first.
    fn bell(&mut self, at: f32, length: f32, step: u8) {
        self.add(Note { timbre: Timbre::Mellow, ..blip(at, length, pitch(step), 1.0, 0.16) });
        self.add(blip(at, length * 0.5, pitch(step) * 3.0, 1.0, 0.03));
    }

    /// Bells one after another, of which the last rings on. Returns when that one is struck.
    fn run(&mut self, steps: &[u8], pace: f32, ring: f32) -> f32 {
        let mut at = -pace;
        for (index, &step) in steps.iter().enumerate() {
            at += pace;
            self.bell(at, if index + 1 == steps.len() { ring } else { pace * 2.5 }, step);
        }
        at
    }

    fn fanfare(&mut self, stars: u8) {
        const CLIMB: [u8; 7] = [3, 5, 7, 8, 10, 12, 13];
        const CHORD: [u8; 3] = [5, 8, 15];
        let stars = stars.clamp(1, 3);
        let ring = 0.4 + 0.3 * f32::from(stars);
        let peak = self.run(&CLIMB[..usize::from(stars * 2 + 1)], 0.11, ring);
        CHORD[..stars.into()].iter().for_each(|&step| self.bell(peak, ring, step));
    }
}

impl Sound {
    pub fn notes(self) -> Vec<Note> {
        let mut tune = Tune::default();
        match self {
            Self::Tap => tune.add(blip(0.0, 0.05, 880.0, 0.7, 0.12)),
            Self::Lift => tune.add(blip(0.0, 0.09, 440.0, 1.7, 0.2)),
            Self::Drop => {
                tune.add(blip(0.0, 0.11, 300.0, 0.45, 0.36));
                tune.add(blip(0.0, 0.03, 1_300.0, 0.5, 0.08));
            }
            Self::Refusal => {
                for (at, hertz) in [(0.0, 220.0), (0.1, 175.0)] {
                    tune.add(Note { timbre: Timbre::Harsh, ..blip(at, 0.12, hertz, 0.9, 0.09) });
                }
            }
            Self::Pour { level, units } => {
                for bubble in 0..4 + 2 * units.min(8) {
                    let rise = f32::from(level) * 55.0 + f32::from(bubble) * 22.0;
                    let wobble = f32::from(bubble * 7 % 5) * 28.0;
                    tune.add(blip(
                        f32::from(bubble) * 0.045,
                        0.08,
                        330.0 + rise + wobble,
                        1.9,
                        0.17,
                    ));
                }
            }
            Self::Clear { lines, combo } => {
                let first = 5 + combo.min(7);
                let steps = [0, 1, 2, 3, 4, 5, 6, 7].map(|step| first + step);
                tune.run(&steps[..usize::from(2 + lines.min(6))], 0.055, 0.5);
            }
            Self::Blast => {
                tune.add(blip(0.0, 0.45, 170.0, 0.2, 0.5));
                tune.add(Note { timbre: Timbre::Harsh, ..blip(0.0, 0.3, 120.0, 0.25, 0.2) });
            }
            Self::Chime(_) => tune.bell(0.0, 0.5, CHIME_STEP),
            Self::Coins => _ = tune.run(&[14, 16, 14, 16, 18], 0.07, 0.3),
            Self::Count => tune.bell(0.0, 0.2, 5),
            Self::Go => [5, 8, 10].into_iter().for_each(|step| tune.bell(0.0, 0.6, step)),
            Self::Overtake => tune.add(blip(0.1, 0.22, 520.0, 2.5, 0.14)),
            Self::Fanfare(stars) => tune.fanfare(stars),
            Self::GameOver => _ = tune.run(&[7, 5, 3, 0], 0.16, 0.7),
        }
        tune.0
    }

    /// The sound whose recording makes this one, and when and how fast that is played. Chimes are
    /// many and come in the midst of play, so they share a bell.
    pub fn strikes(self) -> (Self, Vec<(f64, f32)>) {
        let Self::Chime(step) = self else { return (self, vec![(0.0, 1.0)]) };
        let speed = |above: u8| pitch(above + step.min(12)) / pitch(CHIME_STEP);
        (Self::Chime(0), vec![(0.0, speed(5)), (0.07, speed(7))])
    }

    /// How long the device vibrates, in milliseconds.
    pub fn buzz(self) -> Option<u32> {
        match self {
            Self::Refusal => Some(60),
            Self::Blast => Some(40),
            Self::Clear { .. } => Some(15),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end(notes: &[Note]) -> f32 {
        notes.iter().map(|note| note.at + note.length).fold(0.0, f32::max)
    }

    #[test]
    fn a_fanfare_grows_with_the_stars() {
        let fanfares = [1, 2, 3].map(|stars| Sound::Fanfare(stars).notes());
        assert!(
            fanfares.is_sorted_by(|less, more| less.len() < more.len() && end(less) < end(more))
        );
    }

    #[test]
    fn every_sound_is_short_and_audible_whatever_its_numbers() {
        for number in [0, 1, 4, u8::MAX] {
            let pour = Sound::Pour { level: number.min(8), units: number };
            let clear = Sound::Clear { lines: number, combo: number };
            for sound in [pour, clear, Sound::Chime(number), Sound::Fanfare(number)] {
                let notes = sound.notes();
                assert!((0.1..2.5).contains(&end(&notes)), "{sound:?}");
                assert!(notes.iter().all(|note| (100.0..12_000.0).contains(&note.hertz)));
            }
        }
    }
}
