//! The client's files that are not Rust.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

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
    let catalogue = read(&client.join("locales/en.properties"))?;
    let messages = catalogue.lines().filter(|line| line.starts_with("page."));
    let template = read(&client.join("web/index.html"))?;
    Ok(messages.filter_map(|line| line.split_once('=')).fold(template, |page, (key, text)| {
        let text = text.trim().replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        page.replace(&format!("{{{{{}}}}}", key.trim()), &text)
    }))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).with_context(|| format!("no {}", folder.display()))?;
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
