//! The client's files that are not Rust.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::catalogues::{Catalogue, LANGUAGES};

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Every sheet in `web/styles`, then each game's `style.css`.
pub fn styles(client: &Path) -> Result<String> {
    let games = entries(&client.join("src/games"))?.into_iter().map(|game| game.join("style.css"));
    let sheets = entries(&client.join("web/styles"))?.into_iter().chain(games);
    let is_sheet = |path: &PathBuf| path.is_file() && path.extension().is_some_and(|e| e == "css");
    sheets.filter(is_sheet).map(|sheet| read(&sheet).map(|text| without_layout(&text))).collect()
}

/// CSS or generated JavaScript, without its block comments and indents.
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

/// A file of `web`, with the messages that show before the client runs. Each `{{page.key}}`
/// becomes that message in every language, of which the style sheet shows one.
pub fn text(client: &Path, name: &str) -> Result<String> {
    let mut text = read(&client.join("web").join(name))?;
    for language in LANGUAGES {
        let catalogue = Catalogue::read(client, language)?;
        for (key, message) in catalogue.messages().filter(|(key, _)| key.starts_with("page.")) {
            let (mark, message) =
                (format!("{{{{{key}}}}}"), message.replace('&', "&amp;").replace('<', "&lt;"));
            let more = if LANGUAGES.last() == Some(&language) { "" } else { &mark };
            text =
                text.replace(&mark, &format!("<span lang=\"{language}\">{message}</span>{more}"));
        }
    }
    Ok(text)
}

/// In this folder and all below it.
pub fn files_named(folder: &Path, name: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in entries(folder)? {
        if path.is_dir() {
            files.extend(files_named(&path, name)?);
        } else if path.ends_with(name) {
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
