//! Settings that are kept on this device, by name.

use parlor_shared::games::blocks::settings::Settings;

use crate::browser::Memory;

/// Those that the player has saved.
pub const PRESETS: Collection =
    Collection { memory: Memory::OfDevice("parlor.blocks.presets"), most: usize::MAX };
/// Those last played, each under its mode's name.
pub const PLAYED: Collection =
    Collection { memory: Memory::OfDevice("parlor.blocks.played"), most: 20 };
/// Those that the editor was left with.
pub const DRAFT: Collection =
    Collection { memory: Memory::OfDevice("parlor.blocks.draft"), most: 1 };

/// Stored newest first, as a name, a tab and JSON on each line.
#[derive(Clone, Copy)]
pub struct Collection {
    memory: Memory,
    most: usize,
}

impl Collection {
    pub fn names(self) -> Vec<String> {
        let lines = self.memory.get().unwrap_or_default();
        lines.lines().filter_map(entry).map(|(name, _)| name.to_owned()).collect()
    }

    pub fn find(self, name: &str) -> Option<Settings> {
        let lines = self.memory.get()?;
        let (_, json) = lines.lines().filter_map(entry).find(|entry| entry.0 == name)?;
        Settings::from_value(&json.parse().ok()?).ok()
    }

    /// Replaces any of that name, and returns whether the device took them.
    pub fn save(self, name: &str, settings: &Settings) -> bool {
        self.memory.set(&format!("{name}\t{}\n{}", settings.to_value(), self.others(name)))
    }

    pub fn remove(self, name: &str) {
        self.memory.set(&self.others(name));
    }

    /// The lines that stay beside one of this name.
    fn others(self, name: &str) -> String {
        let lines = self.memory.get().unwrap_or_default();
        let is_other = |line: &&str| entry(line).is_some_and(|entry| entry.0 != name);
        lines.split_inclusive('\n').filter(is_other).take(self.most - 1).collect()
    }
}

/// A name may hold a tab, but JSON never does.
fn entry(line: &str) -> Option<(&str, &str)> {
    line.rsplit_once('\t')
}
