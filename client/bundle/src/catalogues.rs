//! Joins each language's catalogue files into the one that a browser fetches.

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;

use crate::sources::{files_ending_in, is_in, read};

pub const LANGUAGES: [&str; 2] = ["en", "km"];

pub struct Catalogue(BTreeMap<String, String>);

impl Catalogue {
    /// Reads every `<language>.properties` of that [set](is_in).
    pub fn read(client: &Path, set: Option<&str>, language: &str) -> Result<Self> {
        let mut files = files_ending_in(&client.join("src"), &format!("{language}.properties"))?;
        files.retain(|file| is_in(set, file));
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
        let catalogue = Catalogue::read(client, None, language)?;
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
