//! The client's files that are not Rust.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

/// Features that few open. The messages and style of each are files of their own, which its screen fetches.
pub const SEPARATE_FEATURES: [&str; 5] =
    ["admin", "big_screen", "clubs", "privacy_policy", "private_races"];

pub fn is_in_separate_feature(file: &Path) -> bool {
    let is_in = |name| file.ancestors().any(|it| it.ends_with(Path::new("features").join(name)));
    SEPARATE_FEATURES.into_iter().any(is_in)
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Generated JavaScript, without its block comments and indents.
pub fn without_layout(code: &str) -> String {
    let mut parts = code.split("/*");
    let first = parts.next();
    let bare: String =
        first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect();
    bare.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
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
