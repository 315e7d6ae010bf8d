//! What the player has chosen. A read works anywhere; inside a memo, an effect or a view's
//! closure it also subscribes, to that one setting.

mod choices;
mod device;
mod store;
#[cfg(test)]
mod tests;

pub use self::{
    choices::{Language, Switch, Theme},
    device::{from_json, keep, start, to_json},
    store::{Settings, all, get, set},
};

fn lesson_key(lesson: &str) -> String {
    format!("lesson.{lesson}")
}

pub fn has_seen(lesson: &str) -> bool {
    get(&lesson_key(lesson)).is_some()
}

pub fn mark_seen(lesson: &str) {
    set(&lesson_key(lesson), "seen");
}
