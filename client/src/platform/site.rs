//! The site's name, texts and calendar: as the page came with them, and then as the server pushes them.

use leptos::prelude::*;
use parlor_shared::{
    day::{Day, Timestamp},
    protocol::Site,
};

use super::{browser::StorageKey, shell, signals::follow};

/// The page of a members-only site comes without them. Kept, they do not move a screen as they arrive.
const TEXTS: StorageKey = StorageKey::Local("parlor.site_texts");

thread_local! {
    static SITE: ArcRwSignal<Site> = ArcRwSignal::default();
}

pub fn start() {
    let mut site: Site = parlor_shared::lean::read_json(&shell::site()).unwrap_or_default();
    if let Some(texts) = TEXTS.get().filter(|_| site.is_members_only) {
        let mut lines = texts.split('\n').map(str::to_owned);
        for text in [&mut site.welcome, &mut site.contact, &mut site.notice] {
            *text = lines.next().unwrap_or_default();
        }
    }
    set(site);
}

pub fn set(site: Site) {
    if site.is_members_only {
        TEXTS.set(&[&*site.welcome, &site.contact, &site.notice].join("\n"));
    }
    SITE.with(|known| {
        if *known.read_untracked() != site {
            known.set(site);
        }
    });
}

/// For a browser that is no longer a member's.
pub fn forget_texts() {
    TEXTS.clear();
    start();
}

/// Whatever reads it runs again when it changes.
pub fn get() -> Site {
    SITE.with(|site| {
        follow(site);
        site.get_untracked()
    })
}

pub fn name() -> String {
    untrack(get).name
}

pub fn day_at(time: Timestamp) -> Day {
    SITE.with(|site| site.read_untracked().calendar.day_at(time))
}
