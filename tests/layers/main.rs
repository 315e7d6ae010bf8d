//! Holds the order of the layers in each crate, and that no modules import each other in a circle.

mod imports;

use std::collections::{BTreeMap, BTreeSet};

use self::imports::{Import, Module};

/// Each may use only itself and those before it. `features` alone is the file that wires them.
const SERVER: &[&str] = &[
    "platform",
    "features/players",
    "features/presence",
    "features/staff",
    "features/read_keys",
    "features/site",
    "features/barred_words",
    "features/backups",
    "features/friends",
    "features/deals",
    "features/coins",
    "features/streaks",
    "features/runs",
    "features/access",
    "features/leaderboards",
    "features/results",
    "features/play",
    "features/free_play",
    "features/uploads",
    "features/heats",
    "features/challenges",
    "features/private_races",
    "features/watching",
    "features/history",
    "features/analysis",
    "features/profiles",
    "features/home",
    "features/player_jobs",
    "features/erasure",
    "features/moderation",
    "features/merging",
    "features/clubs",
    "features/membership",
    "features/export",
    "features/qr",
    "features",
    "transport",
    "app",
];

const CLIENT: &[&str] = &[
    "platform",
    "settings",
    "sound",
    "text",
    "address",
    "net",
    "board",
    "ui",
    "offline",
    "games",
    "features/settings",
    "features/audience",
    "features/friends",
    "features/account",
    "features/dailies",
    "features/leaderboards",
    "features/heats",
    "features/analysis",
    "features/sharing",
    "features/play",
    "features/replays",
    "features/private_races",
    "features/watching",
    "features/big_screen",
    "features/history",
    "features/game_menu",
    "features/read_keys",
    "features/clubs",
    "features/site",
    "features/privacy_policy",
    "features/admin",
    "features/home",
    "app",
];

const LOAD_TESTER: &[&str] = &["plan", "api", "report", "context", "bots", "runner", "cli"];

const CRATES: [&str; 8] =
    ["bench", "cli", "client", "client/bundle", "loadtest", "server", "shared", "tests/faults"];

fn place(layers: &[&str], module: &Module) -> Option<usize> {
    let length = if module.first()? == "features" { 2 } else { 1 };
    let layer = module[..module.len().min(length)].join("/");
    layers.iter().position(|name| *name == layer)
}

fn breaches(layers: &[&str], imports: &[Import]) -> BTreeSet<String> {
    let breach = |Import { from, to }: &Import| {
        let problem = match (place(layers, from), place(layers, to)) {
            (Some(from), Some(to)) if to <= from => return None,
            (Some(_), Some(_)) => "which comes after it",
            _ => "and one of them is in no layer",
        };
        Some(format!("{} uses {}, {problem}", from.join("/"), to.join("/")))
    };
    imports.iter().filter(|import| !import.from.is_empty()).filter_map(breach).collect()
}

/// The modules that are in a circle with their siblings. A folder counts as all that it holds.
fn in_circles(imports: &[Import]) -> Vec<String> {
    let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
    for Import { from, to } in imports {
        if let Some(depth) = from.iter().zip(to).position(|(one, other)| one != other) {
            uses.entry(&from[..=depth]).or_default().insert(&to[..=depth]);
        }
    }
    let leads_back = |start: &[String]| {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![start];
        while let Some(module) = waiting.pop() {
            waiting
                .extend(uses.get(module).into_iter().flatten().filter(|it| reached.insert(**it)));
        }
        reached.contains(start)
    };
    uses.keys().filter(|module| leads_back(module)).map(|module| module.join("/")).collect()
}

#[test]
fn no_layer_uses_a_later_one() {
    for (name, layers) in [("server", SERVER), ("client", CLIENT), ("loadtest", LOAD_TESTER)] {
        let breaches = breaches(layers, &imports::of_crate(name));
        assert!(breaches.is_empty(), "in {name}: {breaches:#?}");
    }
}

#[test]
fn no_modules_import_each_other() {
    for name in CRATES {
        assert_eq!(in_circles(&imports::of_crate(name)), [""; 0], "in {name}");
    }
}

#[test]
fn a_breach_and_a_circle_are_found_however_they_are_written() {
    let imports = imports::of_sources(
        &[
            ("low", "mod one; mod two; pub use self::{one::One, two::Two};"),
            ("low/one", "fn f() { view! { <p>{crate::high::text()}</p> } } use super::Two;"),
            ("low/two", "use crate::{low::{self, One}}; mod tests { use crate::high; }"),
            ("high", ""),
            ("stray", "use crate::high;"),
        ]
        .map(|(path, text)| (path.split('/').map(String::from).collect(), text.to_owned()))
        .into(),
    );
    assert_eq!(
        Vec::from_iter(breaches(&["low", "high"], &imports)),
        [
            "low/one uses high, which comes after it",
            "stray uses high, and one of them is in no layer"
        ]
    );
    assert_eq!(in_circles(&imports), ["low/one", "low/two"]);
}
