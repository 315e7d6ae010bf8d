//! Whose this device's storage is. Each player who has been on the device has their own.
//!
//! The present player's keys have their plain names. Those of the others are set aside under
//! `aside/<owner>/`, until that player is back.

use std::cell::{Cell, RefCell};

use leptos::prelude::*;
use parlor_shared::{day::Timestamp, protocol::PlayerId};
use web_sys::Storage;

use crate::platform::browser::StorageKey;

const OWNER: &str = "parlor.owner";
/// Where an earlier release named the owner, by id alone.
const OLD_OWNER: StorageKey = StorageKey::Local("parlor.player");
/// It begins the keys that are no player's, and those that are set aside.
const ASIDE: &str = "aside/";
/// One on each line, latest first.
const OWNERS_ASIDE: StorageKey = StorageKey::Local("aside/owners");
/// The owner whom the server last stopped knowing.
const AWAITED: StorageKey = StorageKey::Local("aside/awaited");
/// As many as the browser holds tokens for.
const MOST_ASIDE: usize = 16;

thread_local! {
    /// The owner of what this page has in memory.
    static PAGE_OWNER: RefCell<Option<String>> = const { RefCell::new(None) };
    static IS_OUTDATED: Cell<bool> = const { Cell::new(false) };
}

/// An older backup gives a player's id to someone else, so the id alone names nobody.
fn name(id: PlayerId, created_at: Timestamp) -> String {
    format!("{id}.{created_at}")
}

pub(super) fn start() {
    let owner = StorageKey::Local(OWNER).get();
    if let Some(owner) = &owner {
        hand_over_tab(owner);
    }
    PAGE_OWNER.set(owner);
}

/// Whether no player has been in this browser yet.
pub fn is_unknown() -> bool {
    StorageKey::Local(OWNER).get().or_else(|| OLD_OWNER.get()).is_none()
}

/// Whether the page holds another player's things than the storage does. It must then load again,
/// and store nothing meanwhile.
pub fn is_page_outdated() -> bool {
    let is_anothers = |page: &Option<_>| page.is_some() && *page != StorageKey::Local(OWNER).get();
    IS_OUTDATED.get() || PAGE_OWNER.with_borrow(is_anothers)
}

/// Makes the storage this player's. `is_new` says that the server has only just made them.
pub fn hand_over(id: PlayerId, created_at: Timestamp, is_new: bool) {
    let Some(storage) = window().local_storage().ok().flatten() else { return };
    let owner = name(id, created_at);
    let old_name = (!is_new).then(|| id.to_string());
    let before = StorageKey::Local(OWNER).get().or_else(|| OLD_OWNER.get());
    let leaving = before.filter(|before| *before != owner && Some(before) != old_name.as_ref());
    // First, so that other tabs stop before they see anything else change.
    if !StorageKey::Local(OWNER).set(&owner) {
        return;
    }
    if let Some(leaving) = &leaving {
        rename(&storage, "", &prefix(leaving));
        note_aside(&storage, leaving);
    }
    let names = [old_name.as_ref(), Some(&owner)].into_iter().flatten();
    let restored: usize = names.map(|name| rename(&storage, &prefix(name), "")).sum();
    hand_over_tab(&owner);
    if leaving.is_some() || restored > 0 {
        IS_OUTDATED.set(true);
    } else {
        PAGE_OWNER.set(Some(owner));
    }
}

/// Notes that the page's player has left without asking to.
pub fn await_return() {
    PAGE_OWNER.with_borrow(|owner| AWAITED.set(owner.as_deref().unwrap_or_default()));
}

pub fn is_awaited(id: PlayerId, created_at: Timestamp) -> bool {
    AWAITED.get() == Some(name(id, created_at))
}

/// Erases all that the device has of the page's player.
pub fn forget() {
    let is_present = !is_page_outdated();
    IS_OUTDATED.set(true);
    let owner = PAGE_OWNER.with_borrow(Clone::clone).unwrap_or_default();
    for storage in storages() {
        if is_present {
            _ = storage.remove_item(OWNER);
            remove(&storage, "");
        }
        remove(&storage, &prefix(&owner));
    }
}

/// Gives the present player whatever a guest has under a key that they lack, such as unsaved moves.
pub fn copy_from(guest: PlayerId, created_at: Timestamp) {
    let prefix = prefix(&name(guest, created_at));
    for storage in storages() {
        for (key, value) in entries(&storage, &prefix) {
            if storage.get_item(&key) == Ok(None) {
                _ = storage.set_item(&key, &value);
            }
        }
    }
}

pub fn forget_aside(guest: PlayerId, created_at: Timestamp) {
    storages().for_each(|storage| remove(&storage, &prefix(&name(guest, created_at))));
}

/// A tab's own storage follows the device's.
fn hand_over_tab(owner: &str) {
    let Some(storage) = window().session_storage().ok().flatten() else { return };
    if let Some(before) = StorageKey::Session(OWNER).get().filter(|before| before != owner) {
        rename(&storage, "", &prefix(&before));
    }
    rename(&storage, &prefix(owner), "");
    StorageKey::Session(OWNER).set(owner);
}

fn note_aside(storage: &Storage, owner: &str) {
    let before = OWNERS_ASIDE.get().unwrap_or_default();
    let mut earlier = before.lines().filter(|&line| line != owner);
    let kept = earlier.by_ref().take(MOST_ASIDE - 1);
    OWNERS_ASIDE.set(&kept.fold(owner.to_owned(), |lines, line| lines + "\n" + line));
    earlier.for_each(|oldest| remove(storage, &prefix(oldest)));
}

fn prefix(owner: &str) -> String {
    format!("{ASIDE}{owner}/")
}

fn storages() -> impl Iterator<Item = Storage> {
    [window().local_storage(), window().session_storage()].into_iter().flatten().flatten()
}

/// One player's keys, without their prefix, and the values.
fn entries(storage: &Storage, prefix: &str) -> Vec<(String, String)> {
    let entry = |place| {
        let stored_key = storage.key(place).ok()??;
        let key = stored_key.strip_prefix(prefix)?.to_owned();
        let value = storage.get_item(&stored_key).ok()??;
        (key != OWNER && !key.starts_with(ASIDE)).then_some((key, value))
    };
    (0..storage.length().unwrap_or(0)).filter_map(entry).collect()
}

/// Returns how many keys there were.
fn rename(storage: &Storage, from: &str, to: &str) -> usize {
    let entries = entries(storage, from);
    for (key, value) in &entries {
        _ = storage.remove_item(&format!("{from}{key}"));
        _ = storage.set_item(&format!("{to}{key}"), value);
    }
    entries.len()
}

fn remove(storage: &Storage, prefix: &str) {
    for (key, _) in entries(storage, prefix) {
        _ = storage.remove_item(&format!("{prefix}{key}"));
    }
}
