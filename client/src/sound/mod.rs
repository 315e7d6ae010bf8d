//! Sound, synthesised as it is needed, and vibration. Each obeys its setting.

mod score;

use std::cell::OnceCell;

use gloo_events::EventListener;
use js_sys::futures::JsFuture;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AudioContext, AudioContextState, Element, OscillatorType};

pub use self::score::Sound;
use self::score::{Note, Timbre};
use crate::{
    browser::{self, Millis, property},
    settings::Switch,
};

/// A sound that had to wait longer than this for the speaker would belong to nothing on show.
const STALE_AFTER: Millis = 400.0;
const ATTACK: f64 = 0.006;
/// An exponential fade cannot reach zero.
const SILENCE: f32 = 0.000_5;

thread_local! {
    static SPEAKER: OnceCell<Option<AudioContext>> = const { OnceCell::new() };
}

/// Has every button click, and wakes the speaker at the gestures that browsers allow it at.
pub fn attend() {
    let wake = |_: &_| _ = speaker().filter(is_asleep).map(|speaker| speaker.resume());
    EventListener::new(&window(), "pointerup", wake).forget();
    EventListener::new(&window(), "click", |event| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        if target.is_some_and(|target| matches!(target.closest(".button, .tabs"), Ok(Some(_)))) {
            play(Sound::Tap);
        }
    })
    .forget();
}

pub fn play(sound: Sound) {
    play_at(sound, browser::now());
}

/// At once, if that time has passed.
pub fn play_at(sound: Sound, time: Millis) {
    if let Some(length) = sound.buzz().filter(|_| is_attended() && is_on(Switch::Vibration)) {
        let navigator = window().navigator();
        if property(&navigator, "vibrate").is_function() {
            navigator.vibrate_with_duration(length);
        }
    }
    let Some(speaker) = speaker() else { return };
    let time = time.max(browser::now());
    spawn_local(async move {
        if is_asleep(&speaker)
            && let Ok(waking) = speaker.resume()
        {
            _ = JsFuture::from(waking).await;
        }
        let wait = time - browser::now();
        if wait > -STALE_AFTER {
            let start = speaker.current_time() + wait.max(0.0) / 1_000.0;
            sound.notes().into_iter().for_each(|note| _ = strike(&speaker, note, start));
        }
    });
}

fn is_asleep(speaker: &AudioContext) -> bool {
    speaker.state() != AudioContextState::Running
}

fn is_on(setting: Switch) -> bool {
    untrack(|| setting.is_on())
}

/// Browsers refuse sound and vibration, with a complaint, until the page has been touched.
fn is_attended() -> bool {
    let activation = property(&window().navigator(), "userActivation");
    !document().hidden() && property(&activation, "hasBeenActive") != JsValue::FALSE
}

/// `None` if nothing may be heard.
fn speaker() -> Option<AudioContext> {
    let open = || SPEAKER.with(|speaker| speaker.get_or_init(|| AudioContext::new().ok()).clone());
    (is_attended() && is_on(Switch::Sound)).then(open)?
}

fn strike(speaker: &AudioContext, note: Note, start: f64) -> Result<(), JsValue> {
    let start = start + f64::from(note.at);
    let end = start + f64::from(note.length);
    let (voice, envelope) = (speaker.create_oscillator()?, speaker.create_gain()?);
    voice.set_type(match note.timbre {
        Timbre::Pure => OscillatorType::Sine,
        Timbre::Mellow => OscillatorType::Triangle,
        Timbre::Harsh => OscillatorType::Sawtooth,
    });
    let (pitch, volume) = (voice.frequency(), envelope.gain());
    pitch.set_value_at_time(note.hertz, start)?;
    pitch.exponential_ramp_to_value_at_time(note.hertz * note.glide, end)?;
    volume.set_value_at_time(SILENCE, start)?;
    volume.exponential_ramp_to_value_at_time(note.volume, start + ATTACK)?;
    volume.exponential_ramp_to_value_at_time(SILENCE, end)?;
    voice.connect_with_audio_node(&envelope)?.connect_with_audio_node(&speaker.destination())?;
    voice.start_with_when(start)?;
    voice.stop_with_when(end)
}
