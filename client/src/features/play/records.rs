//! The device's records of unsaved actions. Each has a key of its own, so no tab overwrites another's.

use js_sys::{Date, Math};
use parlor_shared::{lean, replica::Tail};
use serde::{Deserialize, Serialize};

use crate::platform::browser::{self, StorageKey, local_storage};

const KEY_PREFIX: &str = "parlor.unsaved.";
/// Where a tab kept its one tail before there were records.
const OLD_TAIL: StorageKey = StorageKey::Session("parlor.tail");
/// A tab that has not renewed its record for this long is closed or asleep.
const HELD_FOR_MS: u64 = 4_000;

#[derive(Serialize, Deserialize)]
pub struct Record {
    #[serde(skip)]
    pub key: String,
    pub tail: Tail,
    /// When the tab that plays the run last said so, by the device's date. Zero once it has left.
    held_at: u64,
}

impl Record {
    pub fn new(tail: Tail) -> Self {
        let key = format!("{KEY_PREFIX}{}.{}", tail.run, (Math::random() * 1e15) as u64);
        Self { key, tail, held_at: 0 }
    }

    pub fn read(key: &str) -> Option<Self> {
        let record = lean::read_json(&local_storage()?.get_item(key).ok()??).ok()?;
        Some(Self { key: key.to_owned(), ..record })
    }

    /// Whether a tab is playing the run, and so sends the actions itself.
    pub fn is_held(&self) -> bool {
        self.held_at.abs_diff(Date::now() as u64) < HELD_FOR_MS
    }

    pub fn hold(&mut self) {
        self.held_at = Date::now() as u64;
        self.write();
    }

    pub fn release(mut self) {
        self.held_at = 0;
        self.write();
    }

    /// A record with no action left is removed. Returns whether the device took it.
    pub fn write(&self) -> bool {
        if self.tail.is_empty() {
            remove(&self.key);
            return true;
        }
        let json = serde_json::to_string(self).unwrap_or_default();
        local_storage().is_some_and(|storage| storage.set_item(&self.key, &json).is_ok())
    }
}

pub fn keys() -> Vec<String> {
    browser::stored_keys().into_iter().filter(|key| key.starts_with(KEY_PREFIX)).collect()
}

pub fn remove(key: &str) {
    if let Some(storage) = local_storage() {
        _ = storage.remove_item(key);
    }
}

pub fn migrate_old_tail() {
    let tail = OLD_TAIL.get().and_then(|json| lean::read_json(&json).ok());
    if tail.is_some_and(|tail| Record::new(tail).write()) {
        OLD_TAIL.clear();
    }
}
