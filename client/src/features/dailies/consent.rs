//! The press by which a player agrees to spend a ranked attempt.
//!
//! An address is no such press, since a link, a reload and Back all open one. Nor is a press of a
//! while ago, of another tab or of another day.

use js_sys::Date;
use leptos::prelude::untrack;
use parlor_shared::day::Day;

use crate::platform::site;
use crate::{net::Connection, platform::browser::StorageKey};

/// Time enough for a reload, or for a screen's code to arrive.
const LASTS_MS: u64 = 15_000;

/// Carries a press to the screen that asks for the lane. It is about a game, or a race's code.
pub const TO_RACE: Slot = Slot(StorageKey::Session("parlor.consent.race"));
/// A Ready in a lobby, about that race's code. The lobby renews it while the player waits there.
pub const TO_BE_CALLED: Slot = Slot(StorageKey::Session("parlor.consent.lobby"));

#[derive(Clone, Copy)]
pub struct Consent {
    /// The day whose daily the player had in mind.
    day: Day,
    /// By the device's date, which unlike the page's clock runs on while the device sleeps.
    given_at: u64,
}

impl Consent {
    pub fn for_day(day: Day) -> Self {
        Self { day, given_at: Date::now() as u64 }
    }

    pub fn for_today(connection: Connection) -> Self {
        Self::for_day(today(connection))
    }

    pub fn stands(self, connection: Connection) -> bool {
        self.day == today(connection) && self.given_at.abs_diff(Date::now() as u64) < LASTS_MS
    }
}

#[derive(Clone, Copy)]
pub struct Slot(StorageKey);

impl Slot {
    pub fn put(self, subject: &str, Consent { day, given_at }: Consent) {
        self.0.set(&format!("{subject} {day} {given_at}"));
    }

    pub fn get(self, subject: &str) -> Option<Consent> {
        let text = self.0.get()?;
        let (day, given_at) = text.strip_prefix(subject)?.strip_prefix(' ')?.split_once(' ')?;
        Some(Consent { day: day.parse().ok()?, given_at: given_at.parse().ok()? })
    }

    /// One press is good for one visit.
    pub fn take(self, subject: &str) -> Option<Consent> {
        let consent = self.get(subject);
        self.clear();
        consent
    }

    pub fn clear(self) {
        self.0.clear();
    }
}

pub fn today(connection: Connection) -> Day {
    site::day_at(untrack(|| connection.time()))
}
