//! Runs and results in words, for a terminal.

use parlor_server::counted;
use parlor_shared::{
    day::Day,
    game::Ending,
    protocol::{Review, RunInfo, RunResult},
};

/// Text from a file or a server, without anything that a terminal would obey.
pub fn text(text: &str) -> String {
    let is_command =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(is_command, "\u{FFFD}")
}

pub fn run(run: &RunInfo) -> String {
    let day = run.day.unwrap_or(Day::containing(run.starts_at));
    format!("Run {} ({} {}, {day})", run.id, text(&run.game), text(&run.mode))
}

pub fn result(RunResult { outcome, review, .. }: &RunResult) -> String {
    let ending = match outcome.ending {
        Ending::Won => "Won",
        Ending::Stuck => "No move left",
        Ending::Resigned => "Resigned",
        Ending::TimeUp => "Out of time",
        Ending::TooLong | Ending::Other => "Ended",
    };
    let seconds = |ms: u64| format!("{}.{:03} s", ms / 1000, ms % 1000);
    let parts = [
        Some(format!(
            "{ending} after {} in {}",
            counted(outcome.moves, "move"),
            seconds(outcome.clock_ms)
        )),
        outcome.merit.score.map(|score| format!("score {score}")),
        outcome.merit.race_time_ms.map(|ms| format!("race time {}", seconds(ms))),
        review.map(|review| if review == Review::Held { "held" } else { "struck" }.to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
