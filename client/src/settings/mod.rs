//! What the player has chosen. A read works anywhere; inside a memo, an effect or a view's
//! closure it also subscribes, to that one setting.

mod choices;
mod device;
pub mod owner;
#[cfg(test)]
mod tests;
mod values;

pub use self::{
    choices::{Language, Switch, Theme},
    device::{from_json, keep_choices, start, to_json},
    values::{Settings, all, get, set},
};

/// The server takes 16 KiB of settings. The rest is left for those that are never refused.
const ROOM_BYTES: usize = 10 << 10;

/// For settings that a player can make any number of. Returns whether it was set.
pub fn set_if_room(key: &str, value: &str) -> bool {
    let mut after = all();
    after.retain(|setting| setting.0 != key);
    after.push((key.to_owned(), value.to_owned()));
    let has_room = to_json(&after).len() <= ROOM_BYTES;
    if has_room {
        set(key, value);
    }
    has_room
}

fn lesson_key(lesson: &str) -> String {
    format!("lesson.{lesson}")
}

pub fn has_seen(lesson: &str) -> bool {
    get(&lesson_key(lesson)).is_some()
}

pub fn mark_seen(lesson: &str) {
    set(&lesson_key(lesson), "seen");
}
