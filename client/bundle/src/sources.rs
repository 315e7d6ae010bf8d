//! The client's files that are not Rust.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

/// Messages and style that a first visit does without: each set's name, and its folders under `src`.
/// Every lazy part fetches `screens`, and the other sets are fetched by their own screens.
pub const LATER_SETS: [(&str, &[&str]); 11] = [
    ("admin", &["features/admin"]),
    ("analysis", &["features/analysis"]),
    ("big_screen", &["features/big_screen"]),
    ("blocks_editor", &["games/blocks/editor"]),
    ("clubs", &["features/clubs"]),
    ("pour_editor", &["games/pour/editor"]),
    ("privacy_policy", &["features/privacy_policy"]),
    ("private_races", &["features/private_races"]),
    ("read_keys", &["features/read_keys"]),
    ("sharing", &["features/sharing"]),
    (
        "screens",
        &[
            "features/account",
            "features/game_menu",
            "features/heats",
            "features/history",
            "features/leaderboards",
            "features/play",
            "features/replays",
            "features/settings",
            "features/watching",
            "games/blocks",
            "games/pour",
            "offline",
        ],
    ),
];

/// Whether the file is in that set, or in the first download for `None`. A file whose name begins
/// with `eager` is in the first download wherever it lies.
pub fn is_in(set: Option<&str>, file: &Path) -> bool {
    let is_eager = file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("eager"));
    let holds =
        |folder: &&str| file.ancestors().any(|it| it.ends_with(Path::new("src").join(folder)));
    let first_fit = LATER_SETS.iter().find(|(_, folders)| !is_eager && folders.iter().any(holds));
    first_fit.map(|(name, _)| *name) == set
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Generated JavaScript, without its comments and indents.
pub fn without_layout(code: &str) -> String {
    let mut parts = code.split("/*");
    let first = parts.next();
    let bare: String =
        first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect();
    bare.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//"))
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// In this folder and all below it.
pub fn files_ending_in(folder: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in entries(folder)? {
        if path.is_dir() {
            files.extend(files_ending_in(&path, ending)?);
        } else if path.to_string_lossy().ends_with(ending) {
            files.push(path);
        }
    }
    Ok(files)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).with_context(|| format!("no {}", folder.display()))?;
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_in_the_first_set_that_holds_it_unless_it_is_eager() {
        for (file, set) in [
            ("client/src/games/pour/editor/en.properties", Some("pour_editor")),
            ("client/src/games/pour/en.properties", Some("screens")),
            ("client/src/games/pour/eager.en.properties", None),
            ("client/src/features/home/home.css", None),
        ] {
            assert!(
                is_in(set, Path::new(file)) && !is_in(Some("admin"), Path::new(file)),
                "{file}"
            );
        }
    }
}
