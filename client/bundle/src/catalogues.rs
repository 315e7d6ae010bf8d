//! Joins each language's catalogue files into the one that a browser fetches.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;

use crate::sources::{files_ending_in, is_in_separate_feature, read};

pub const LANGUAGES: [&str; 2] = ["en", "km"];

pub struct Catalogue(BTreeMap<String, String>);

impl Catalogue {
    /// Reads every `<language>.properties` under `src`, but those of the separate features.
    pub fn read(client: &Path, language: &str) -> Result<Self> {
        let mut files = files_ending_in(&client.join("src"), &format!("{language}.properties"))?;
        files.retain(|file| !is_in_separate_feature(file));
        Self::of_files(files)
    }

    pub fn of_files(files: Vec<PathBuf>) -> Result<Self> {
        let mut messages = BTreeMap::new();
        for file in files {
            let text = read(&file)?;
            let lines = text.lines().filter(|line| !line.starts_with('#'));
            for (key, text) in lines.filter_map(|line| line.split_once('=')) {
                messages.insert(key.trim().to_owned(), text.trim().to_owned());
            }
        }
        Ok(Self(messages))
    }

    pub fn messages(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter()
    }

    pub fn to_text(&self) -> String {
        self.messages().map(|(key, text)| format!("{key}={text}\n")).collect()
    }
}

/// A file of `web`, with the messages that show before the client runs. Each `{{page.key}}`
/// becomes that message in every language, of which the style sheet shows one.
pub fn with_messages(client: &Path, name: &str) -> Result<String> {
    let mut text = read(&client.join("web").join(name))?;
    for language in LANGUAGES {
        let catalogue = Catalogue::read(client, language)?;
        for (key, message) in catalogue.messages().filter(|(key, _)| key.starts_with("page.")) {
            let mark = format!("{{{{{key}}}}}");
            let message = message.replace('&', "&amp;").replace('<', "&lt;");
            let more = if LANGUAGES.last() == Some(&language) { "" } else { &mark };
            text =
                text.replace(&mark, &format!("<span lang=\"{language}\">{message}</span>{more}"));
        }
    }
    Ok(text)
}
