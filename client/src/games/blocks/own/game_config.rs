//! `window.gameConfig`: a copy of the settings in force, which scripts can read but not change.

use js_sys::{JSON, Object, Reflect};
use leptos::prelude::window;
use parlor_shared::games::blocks::settings::Settings;
use wasm_bindgen::{JsCast, JsValue};

/// Its `highScore` is the higher of `best` and the imported one.
pub fn publish(settings: &Settings, best: u64) {
    let mut config = settings.to_value();
    config["highScore"] = best.max(settings.high_score.into()).into();
    let Ok(config) = JSON::parse(&config.to_string()) else { return };
    freeze(&config);
    let descriptor = Object::new();
    for (key, value) in
        [("value", config), ("writable", false.into()), ("configurable", true.into())]
    {
        _ = Reflect::set(&descriptor, &key.into(), &value);
    }
    _ = Reflect::define_property(
        window().unchecked_ref::<Object>(),
        &"gameConfig".into(),
        &descriptor,
    );
}

fn freeze(value: &JsValue) {
    if let Some(object) = value.dyn_ref::<Object>() {
        Object::values(&Object::freeze(object)).iter().for_each(|inner| freeze(&inner));
    }
}
