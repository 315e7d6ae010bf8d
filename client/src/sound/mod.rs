//! Sound, synthesised when it is first needed, and vibration. Each obeys its setting.

mod buffers;
mod notes;
mod synth;

use std::{cell::OnceCell, time::Duration};

use gloo_events::EventListener;
use js_sys::futures::JsFuture;
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AudioContext, AudioContextState, Element};

pub use self::notes::Sound;
use crate::{
    platform::browser::{self, Millis, property},
    settings::Switch,
};

/// A sound that had to wait longer than this for the speaker would belong to nothing on show.
const STALE_AFTER: Millis = 400.0;
/// How long before its time a sound is handed to the speaker.
const LEAD: Millis = 60.0;

thread_local! {
    static SPEAKER: OnceCell<Option<AudioContext>> = const { OnceCell::new() };
}

/// Has every button click, and wakes the speaker at the gestures that browsers allow it at.
pub fn start() {
    let wake = |_: &_| {
        if SPEAKER.with(|speaker| speaker.get().and_then(Option::as_ref).is_none_or(is_asleep))
            && let Some(speaker) = speaker()
        {
            _ = speaker.resume();
        }
    };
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
    // One that is not due yet need not hold up the frame that shows the move.
    let early_ms = time - browser::now() - LEAD;
    if early_ms > LEAD {
        return set_timeout(move || play_at(sound, time), Duration::from_millis(early_ms as u64));
    }
    if let Some(length) = sound.buzz().filter(|_| is_attended() && is_on(Switch::Vibration)) {
        let navigator = window().navigator();
        if property(&navigator, "vibrate").is_function() {
            navigator.vibrate_with_duration(length);
        }
    }
    let Some(speaker) = speaker() else { return };
    let time = time.max(browser::now());
    if !is_asleep(&speaker) {
        return schedule(&speaker, sound, time);
    }
    spawn_local(async move {
        if let Ok(waking) = speaker.resume() {
            _ = JsFuture::from(waking).await;
        }
        schedule(&speaker, sound, time);
    });
}

fn schedule(speaker: &AudioContext, sound: Sound, time: Millis) {
    let wait = time - browser::now();
    if wait > -STALE_AFTER {
        let start = speaker.current_time() + wait.max(0.0) / 1_000.0;
        buffers::play(speaker, sound, start);
    }
}

fn is_asleep(speaker: &AudioContext) -> bool {
    speaker.state() != AudioContextState::Running
}

fn is_on(setting: Switch) -> bool {
    untrack(|| setting.is_on())
}

/// Browsers refuse sound and vibration, with a complaint, until the page has been touched.
fn is_attended() -> bool {
    let activation = || property(&window().navigator(), "userActivation");
    let was_touched = || {
        SPEAKER.with(|speaker| speaker.get().is_some())
            || property(&activation(), "hasBeenActive") != JsValue::FALSE
    };
    !document().hidden() && was_touched()
}

/// `None` if nothing may be heard.
fn speaker() -> Option<AudioContext> {
    let open = || SPEAKER.with(|speaker| speaker.get_or_init(|| AudioContext::new().ok()).clone());
    (is_attended() && is_on(Switch::Sound)).then(open)?
}
