//! `parlor replay`.

use std::path::PathBuf;

use anyhow::Context;
use parlor_shared::{
    games::CATALOG,
    replay::file::{self, Checked, Place},
};
use serde_json::json;

use super::{Failure, input, print, wording};

#[derive(clap::Args)]
pub struct Args {
    /// A run as the server gives it for download; - reads standard input
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { file, json }: Args) -> Result<(), Failure> {
    let name = || input::name(&file);
    let bytes =
        input::read(&file, file::MAX_BYTES).with_context(name).map_err(Failure::BadInput)?;
    let fault = match file::check(&bytes, CATALOG) {
        Ok(checked) if json => return print(&as_json(&checked)),
        Ok(checked) => return print(&in_words(&checked)),
        Err(fault) => fault,
    };
    let error = anyhow::Error::from(fault.clone()).context(name());
    let Some(place) = fault.place() else { return Err(Failure::BadInput(error)) };
    if json {
        let action = if let Place::Action(seq) = place { Some(seq) } else { None };
        print(
            &json!({ "valid": false, "action": action, "error": fault.to_string() }).to_string(),
        )?;
    }
    Err(Failure::Failed(error))
}

fn as_json(Checked { replay, rules_checked }: &Checked) -> String {
    let summary = json!({
        "valid": true, "rules_checked": rules_checked, "actions": replay.steps.len(),
        "run": replay.run, "player": replay.player, "result": replay.result,
    });
    summary.to_string()
}

fn in_words(Checked { replay, rules_checked }: &Checked) -> String {
    let verdict = if *rules_checked {
        "follow the rules and lead to this result"
    } else {
        "are intact, but were played under other rules and could not be judged again"
    };
    format!(
        "{} by {}\n{}\nAll {} actions {verdict}.",
        wording::run(&replay.run),
        wording::text(&replay.player.name),
        wording::result(&replay.result),
        replay.steps.len(),
    )
}
