//! The own boards and rules last played on this device. A run names its setup only by a
//! fingerprint, so playing it again takes the copy that is kept here.

use parlor_shared::{
    game::Document,
    games::{CATALOG, CUSTOM, is_custom},
    protocol::RunInfo,
};

use crate::{address, platform::browser::StorageKey};

/// One on each line, newest first.
const RECENT: StorageKey = StorageKey::Local("parlor.setups");
const MOST_KEPT: usize = 20;

pub fn remember(setup: &Document) {
    let newest = setup.to_string();
    let before = RECENT.get().unwrap_or_default();
    let older = before.lines().filter(|&line| line != newest).take(MOST_KEPT - 1);
    RECENT.set(&older.fold(newest.clone(), |lines, line| lines + "\n" + line));
}

/// Those that fit the game, newest first.
pub fn recent(game: &str) -> Vec<Document> {
    let fits = |setup: &Document| {
        CATALOG.find(game).is_some_and(|game| game.mode(CUSTOM, Some(setup)).is_ok())
    };
    let kept = RECENT.get().unwrap_or_default();
    kept.lines().filter_map(|line| line.parse().ok()).filter(fits).collect()
}

pub fn recall(run: &RunInfo) -> Option<Document> {
    let game = CATALOG.find(&run.game).filter(|_| is_custom(&run.mode))?;
    let fits = |setup: &Document| {
        game.mode(&run.mode, Some(setup)).is_ok_and(|mode| mode.name == run.mode)
    };
    RECENT.get()?.lines().filter_map(|line| line.parse().ok()).find(fits)
}

/// The address of another run like this one, or of its game if the setup is on another device.
pub fn again(run: &RunInfo) -> String {
    match recall(run) {
        Some(setup) => address::start_with(&run.game, &run.mode, &setup),
        None if is_custom(&run.mode) => address::game(&run.game),
        None => match run.day {
            Some(day) => address::practice(&run.game, day),
            None => address::start(&run.game, &run.mode),
        },
    }
}
