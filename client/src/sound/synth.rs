//! Turns a note into samples.

use super::notes::{Note, Timbre};

/// Samples in a second.
pub const RATE: f32 = 32_000.0;
const ATTACK: f32 = 0.006;
/// An exponential fade cannot reach zero.
const SILENCE: f32 = 0.000_5;

/// A note that is under way. Its pitch and its volume each change by a factor at every sample.
pub struct Oscillator {
    timbre: Timbre,
    // In samples from the start of the sound.
    start: usize,
    peak: usize,
    end: usize,
    /// From 0 to 1 over one wave.
    phase: f32,
    stride: f32,
    glide: f32,
    volume: f32,
    swell: f32,
    fade: f32,
}

impl Oscillator {
    pub fn new(note: Note) -> Self {
        let sample = |seconds: f32| ((note.at + seconds) * RATE) as usize;
        let start = sample(0.0);
        let peak = sample(ATTACK);
        let end = sample(note.length);
        let spread =
            |factor: f32, samples: usize| f64::from(factor).powf(1.0 / samples as f64) as f32;
        Self {
            timbre: note.timbre,
            start,
            peak,
            end,
            phase: 0.0,
            stride: note.hertz / RATE,
            glide: spread(note.glide, end - start),
            volume: SILENCE,
            swell: spread(note.volume / SILENCE, peak - start),
            fade: spread(SILENCE / note.volume, end - peak),
        }
    }

    pub fn end(&self) -> usize {
        self.end
    }

    /// Adds its part to the block that begins at sample `first`. Blocks must come in order.
    pub fn add_to(&mut self, first: usize, block: &mut [f32]) {
        let mut now = self.start.max(first);
        let end = self.end.min(first + block.len());
        while now < end {
            let saw = 2.0 * self.phase - 1.0;
            let folded = if saw < 0.0 { 1.0 + 2.0 * saw } else { 1.0 - 2.0 * saw };
            let squared = folded * folded;
            block[now - first] += self.volume
                * match self.timbre {
                    // A sine, to a ten-thousandth.
                    Timbre::Pure => folded * (1.570_3 - squared * (0.642_1 - squared * 0.071_8)),
                    Timbre::Mellow => folded,
                    Timbre::Harsh => saw,
                };
            self.phase += self.stride;
            if self.phase >= 1.0 {
                self.phase -= 1.0;
            }
            self.stride *= self.glide;
            self.volume *= if now < self.peak { self.swell } else { self.fade };
            now += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(timbre: Timbre, glide: f32) -> Vec<f32> {
        let note = Note { at: 0.25, length: 0.5, hertz: 440.0, glide, volume: 0.2, timbre };
        let mut oscillator = Oscillator::new(note);
        let mut samples = vec![0.0; RATE as usize];
        for (index, block) in samples.chunks_mut(700).enumerate() {
            oscillator.add_to(index * 700, block);
        }
        samples
    }

    #[test]
    fn a_note_has_its_pitch_its_volume_and_its_time() {
        let loudest = |samples: &[f32]| samples.iter().fold(0.0, |most, s| s.abs().max(most));
        for timbre in [Timbre::Pure, Timbre::Mellow, Timbre::Harsh] {
            // A glide of an octave takes 1 / ln 2 times as many waves.
            for (glide, waves) in [(1.0, 220), (2.0, 317)] {
                let samples = samples(timbre, glide);
                let rises = samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0);
                assert!(rises.count().abs_diff(waves) <= 2, "{timbre:?}");
                assert!((0.18..0.21).contains(&loudest(&samples)), "{timbre:?}");
                assert_eq!([&samples[..8_000], &samples[24_000..]].map(loudest), [0.0; 2]);
                assert!(loudest(&samples[23_900..]) < 0.001, "it ends without a click");
            }
        }
    }
}
