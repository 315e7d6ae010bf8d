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
    sheets.filter(is_sheet).map(|sheet| read(&sheet)).collect()
}

/// `index.html`, with the catalogue's `page.*` messages, which show before the client runs.
pub fn page(client: &Path) -> Result<String> {
    let catalogue = Catalogue::read(client, LANGUAGES[0])?;
    let messages = catalogue.messages().filter(|(key, _)| key.starts_with("page."));
    let template = read(&client.join("web/index.html"))?;
    Ok(messages.fold(template, |page, (key, text)| {
        let text = text.trim().replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        page.replace(&format!("{{{{{}}}}}", key.trim()), &text)
    }))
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
