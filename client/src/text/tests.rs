//! Every catalogue has every message that the client can ask for.

use std::{collections::BTreeSet, fs, path::Path};

use strum::{IntoEnumIterator, VariantArray};

use super::{catalogue::Messages, *};
use crate::settings::Language;

/// Fails unless there is a message `<prefix>.<name>` for each name.
pub fn assert_catalogued(prefix: &str, names: impl IntoIterator<Item = impl Display>) {
    let keys = names.into_iter().map(|name| format!("{prefix}.{name}"));
    let missing: Vec<_> = keys.filter(|key| find(key).is_none()).collect();
    assert!(missing.is_empty(), "no message for {missing:?}");
}

/// The text of every file under `path` whose name ends like this.
fn sources(path: &Path, ending: &str) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| sources(&entry.unwrap().path(), ending)).collect(),
        Err(_) if path.to_string_lossy().ends_with(ending) => {
            fs::read_to_string(path).unwrap() + "\n"
        }
        Err(_) => String::new(),
    }
}

fn client_sources(ending: &str) -> String {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), ending)
}

pub fn messages(language: Language) -> Messages {
    catalogue::parse(client_sources(&format!("{}.properties", language.code())))
}

/// Each key with its placeholders. A singular is left out, since not every language has one.
fn shapes(language: Language) -> BTreeSet<(&'static str, BTreeSet<&'static str>)> {
    let placeholders = |text: &'static str| {
        text.split('{')
            .skip(1)
            .map(|part| part.split_once('}').map_or("unclosed", |(name, _)| name))
    };
    let plurals = messages(language).into_iter().filter(|(key, _)| !key.ends_with(".one"));
    plurals.map(|(key, text)| (key, placeholders(text).collect())).collect()
}

#[test]
fn every_key_in_the_source_has_a_message() {
    let source = client_sources(".rs");
    let calls = source.match_indices(concat!("t!", "("));
    let keys: Vec<_> = calls
        .filter(|&(at, _)| !source[..at].ends_with(char::is_alphabetic))
        .filter_map(|(at, call)| source[at + call.len()..].trim_start().strip_prefix('"'))
        .filter_map(|rest| rest.split('"').next())
        .collect();
    assert!(keys.len() > 50, "the search finds too few keys to be working");
    assert_eq!(Vec::from_iter(keys.into_iter().filter(|key| find(key).is_none())), [""; 0]);
}

#[test]
fn no_key_is_given_twice_or_left_empty() {
    for messages in Language::VARIANTS.iter().copied().map(messages) {
        assert_eq!(messages.windows(2).find(|pair| pair[0].0 == pair[1].0), None);
        assert_eq!(messages.iter().find(|(_, text)| text.is_empty()), None);
    }
}

#[test]
fn every_language_has_the_same_keys_and_placeholders() {
    let english = shapes(Language::English);
    for &language in Language::VARIANTS {
        let other = shapes(language);
        let differing = Vec::from_iter(english.symmetric_difference(&other));
        assert!(differing.is_empty(), "{language:?} and English differ in {differing:#?}");
    }
}

#[test]
fn a_count_of_one_is_singular_and_values_are_never_templates() {
    assert_eq!([t!("moves", count = 1), t!("moves", count = 2)], ["1 move", "2 moves"]);
    assert_eq!(t!("watch.title", name = "{name}"), "Watching {name}");
}

#[test]
fn every_code_and_month_has_a_message() {
    assert_catalogued("refusal", Refusal::iter().map(String::from));
    assert_catalogued("error", ErrorCode::iter().map(<&str>::from));
    assert_catalogued("month", 1..=12);
}
