//! The catalogue has every message that the client can ask for.

use std::{fs, path::Path};

use strum::IntoEnumIterator;

use super::*;

/// Fails unless there is a message `<prefix>.<name>` for each name.
pub fn assert_catalogued(prefix: &str, names: impl IntoIterator<Item = impl Display>) {
    let keys = names.into_iter().map(|name| format!("{prefix}.{name}"));
    let missing: Vec<_> = keys.filter(|key| find(key).is_none()).collect();
    assert!(missing.is_empty(), "no message for {missing:?}");
}

fn sources(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn every_key_in_the_source_has_a_message() {
    let source = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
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
fn every_code_game_and_month_has_a_message() {
    assert_catalogued("refusal", Refusal::iter().map(String::from));
    assert_catalogued("error", ErrorCode::iter().map(<&str>::from));
    assert_catalogued("month", 1..=12);
    for game in GAMES {
        assert_catalogued(game.name(), ["title", "tagline", "lesson", "race_rule", "won"]);
    }
}

#[test]
fn no_key_is_given_twice() {
    assert_eq!(CATALOGUE.windows(2).find(|pair| pair[0].0 == pair[1].0), None);
}

#[test]
fn a_count_of_one_is_singular_and_values_are_never_templates() {
    assert_eq!([t!("moves", count = 1), t!("moves", count = 2)], ["1 move", "2 moves"]);
    assert_eq!(t!("watch.title", name = "{name}"), "Watching {name}");
}
