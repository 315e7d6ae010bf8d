//! Each sound is synthesised once. Playing it again takes a few calls to the browser, where
//! building it from oscillators would take a dozen for each note.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;
use web_sys::{AudioContext, AudioDestinationNode};

use super::{
    notes::Sound,
    synth::{Oscillator, RATE},
};

/// Samples are handed over this many at a time, so that a long sound takes no memory here.
const BLOCK: usize = 2_048;
const MOST_KEPT: usize = 48;

#[wasm_bindgen]
extern "C" {
    type Speaker;
    type Recording;
    type Source;
    type Speed;

    #[wasm_bindgen(method, js_name = createBuffer)]
    fn blank(this: &Speaker, channels: u32, samples: usize, rate: f32) -> Recording;

    #[wasm_bindgen(method, js_name = copyToChannel)]
    fn write(this: &Recording, samples: &[f32], channel: u32, first: usize);

    #[wasm_bindgen(method, js_name = createBufferSource)]
    fn source(this: &Speaker) -> Source;

    #[wasm_bindgen(method, setter)]
    fn set_buffer(this: &Source, recording: &Recording);

    #[wasm_bindgen(method, getter = playbackRate)]
    fn speed(this: &Source) -> Speed;

    #[wasm_bindgen(method, setter)]
    fn set_value(this: &Speed, value: f32);

    #[wasm_bindgen(method)]
    fn connect(this: &Source, destination: &AudioDestinationNode);

    #[wasm_bindgen(method, js_name = start)]
    fn start_at(this: &Source, time: f64);
}

thread_local! {
    /// The one that was played last comes last.
    static KEPT: RefCell<Vec<(Sound, Recording)>> = const { RefCell::new(Vec::new()) };
}

/// `time` is on the context's own clock.
pub fn play(context: &AudioContext, sound: Sound, time: f64) {
    let speaker: &Speaker = context.unchecked_ref();
    let (sound, strikes) = sound.strikes();
    KEPT.with_borrow_mut(|kept| {
        let recording = match kept.iter().position(|(known, _)| *known == sound) {
            Some(place) => kept.remove(place).1,
            None => record(speaker, sound),
        };
        for (delay, speed) in strikes {
            let source = speaker.source();
            if speed != 1.0 {
                source.speed().set_value(speed);
            }
            source.set_buffer(&recording);
            source.connect(&context.destination());
            source.start_at(time + delay);
        }
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push((sound, recording));
    });
}

fn record(speaker: &Speaker, sound: Sound) -> Recording {
    let mut voices: Vec<_> = sound.notes().into_iter().map(Oscillator::new).collect();
    let length = voices.iter().map(Oscillator::end).fold(1, usize::max);
    let recording = speaker.blank(1, length, RATE);
    for first in (0..length).step_by(BLOCK) {
        let mut block = [0.0; BLOCK];
        voices.iter_mut().for_each(|oscillator| oscillator.add_to(first, &mut block));
        recording.write(&block, 0, first);
    }
    recording
}
