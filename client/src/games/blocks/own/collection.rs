//! Settings that are kept by name: with the player, so that their other devices have them too.

use parlor_shared::games::blocks::settings::Settings;

use crate::settings;

/// Those that the player has saved.
pub const PRESETS: Presets = Presets;
/// Those last played, each under its mode's name.
pub const PLAYED: Played = Played;

/// A setting for each, so that two devices which both save one lose neither. A deleted one is
/// left empty, which tells the others.
const PRESET_KEY: &str = "blocks.preset.";
/// One setting, with a mode's name, a tab and its settings on each line, newest first.
const PLAYED_KEY: &str = "blocks.played";
const MOST_PLAYED: usize = 10;
/// With those of unfinished runs. They must fit the room that presets leave in the settings.
const MOST_KEPT: usize = 25;

pub struct Presets;

impl Presets {
    pub fn names(&self) -> Vec<String> {
        let kept = settings::all().into_iter().filter(|(_, value)| !value.is_empty());
        kept.filter_map(|(key, _)| Some(key.strip_prefix(PRESET_KEY)?.to_owned())).collect()
    }

    /// Replaces any of that name, and returns whether there was room.
    pub fn save(&self, name: &str, own: &Settings) -> bool {
        settings::set_if_room(&preset_key(name), &pack(own))
    }

    pub fn find(&self, name: &str) -> Option<Settings> {
        unpack(&settings::get(&preset_key(name))?)
    }

    pub fn remove(&self, name: &str) {
        settings::set(&preset_key(name), "");
    }
}

pub struct Played;

impl Played {
    pub fn find(&self, mode: &str) -> Option<Settings> {
        let lines = settings::get(PLAYED_KEY).unwrap_or_default();
        let shared = lines.lines().filter_map(entry).find(|entry| entry.0 == mode);
        shared.and_then(|(_, packed)| unpack(packed))
    }

    pub fn latest(&self) -> Option<Settings> {
        unpack(entry(settings::get(PLAYED_KEY)?.lines().next()?)?.1)
    }

    /// `open_modes` are those with an unfinished run, if that is known.
    pub fn save(&self, mode: &str, own: &Settings, open_modes: Option<&[String]>) {
        let lines = settings::get(PLAYED_KEY).unwrap_or_default();
        let may_be_open = |line| {
            open_modes
                .is_none_or(|open| open.iter().any(|it| entry(line).is_some_and(|e| e.0 == it)))
        };
        let kept = others(&lines, mode).enumerate();
        let kept = kept.filter(|&(age, line)| age + 1 < MOST_PLAYED || may_be_open(line));
        let others: String = kept.map(|(_, line)| line).take(MOST_KEPT - 1).collect();
        settings::set(PLAYED_KEY, &format!("{mode}\t{}\n{others}", pack(own)));
    }
}

fn preset_key(name: &str) -> String {
    format!("{PRESET_KEY}{name}")
}

/// As short as a link, which leaves the high score out.
fn pack(own: &Settings) -> String {
    format!("{} {}", own.high_score, own.to_link())
}

fn unpack(packed: &str) -> Option<Settings> {
    let (high_score, link) = packed.split_once(' ')?;
    Some(Settings { high_score: high_score.parse().ok()?, ..Settings::from_link(link).ok()? })
}

/// A name may hold a tab, but what follows it never does.
fn entry(line: &str) -> Option<(&str, &str)> {
    line.rsplit_once('\t')
}

fn others<'a>(lines: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    lines.split_inclusive('\n').filter(move |line| entry(line).is_some_and(|entry| entry.0 != name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_colours_of_an_unfinished_run_outlast_ten_later_sets() {
        let open = ["open".to_owned()];
        let modes =
            ["open".into(), "finished".into()].into_iter().chain((0..10).map(|n| n.to_string()));
        modes.for_each(|mode: String| PLAYED.save(&mode, &Settings::default(), Some(&open)));
        assert_eq!(
            ["open", "finished", "0"].map(|mode| PLAYED.find(mode).is_some()),
            [true, false, true]
        );
    }
}
