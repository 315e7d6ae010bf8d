//! Joins each language's catalogue files into the one that a browser fetches.

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;

use crate::sources::{files_named, read};

pub const LANGUAGES: [&str; 2] = ["en", "km"];

pub struct Catalogue(BTreeMap<String, String>);

impl Catalogue {
    /// Reads every `<language>.properties` under `locales` and `src`.
    pub fn read(client: &Path, language: &str) -> Result<Self> {
        let mut messages = BTreeMap::new();
        for folder in ["locales", "src"] {
            for file in files_named(&client.join(folder), &format!("{language}.properties"))? {
                let text = read(&file)?;
                let lines = text.lines().filter(|line| !line.starts_with('#'));
                for (key, text) in lines.filter_map(|line| line.split_once('=')) {
                    messages.insert(key.trim().to_owned(), text.trim().to_owned());
                }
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
