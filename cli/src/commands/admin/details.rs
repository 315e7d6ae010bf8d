//! `parlor admin player` and `parlor admin run`: what became of a run, in the site's time zone.

use parlor_server::TimeZone;
use parlor_shared::protocol::api::{PlayerSummary, Ranking, RunDetails, SavedMove};

use crate::commands::wording;

pub fn of_player(summary: &PlayerSummary, runs: &[RunDetails], zone: &TimeZone) -> String {
    let PlayerSummary { player, created_at, is_banned, .. } = summary;
    let banned = if *is_banned { ", banned" } else { "" };
    let name = wording::text(&player.name);
    let heading =
        format!("Player {} ({name}), here since {}{banned}", player.id, zone.clock_at(*created_at));
    let none = runs.is_empty().then(|| "They have begun no run.".to_owned());
    let runs = runs.iter().map(|run| of_run(run, zone));
    Vec::from_iter([heading].into_iter().chain(none).chain(runs)).join("\n\n")
}

pub fn of_run(details: &RunDetails, zone: &TimeZone) -> String {
    let RunDetails { player, run, deadline, last_move, result, ranking, .. } = details;
    let last_move = match last_move {
        Some(SavedMove { number, at, .. }) => format!("{}, move {number}", zone.clock_at(*at)),
        None => "none".to_owned(),
    };
    let end = match (result, deadline) {
        (Some(result), _) => {
            format!("{}: {}", zone.clock_at(result.ended_at), wording::result(result))
        }
        (None, Some(deadline)) => format!("still open, until {}", zone.clock_at(*deadline)),
        (None, None) => "still open".to_owned(),
    };
    let lines = [
        wording::run(run),
        format!("player      {} ({})", player.id, wording::text(&player.name)),
        format!("began       {}", zone.clock_at(run.starts_at)),
        format!("last saved  {last_move}"),
        format!("ended       {end}"),
        format!("ranked      {}", reason(*ranking)),
    ];
    lines.join("\n  ")
}

fn reason(ranking: Ranking) -> &'static str {
    match ranking {
        Ranking::Ranked => "yes",
        Ranking::Outdone => "no: the player has a better result on that leaderboard",
        Ranking::Unfinished => "not yet: it is not finished",
        Ranking::NoPlace => "no: it ended without a result that earns a place",
        Ranking::Assisted => "no: it used a hint or an undo",
        Ranking::Held => {
            "no: it is held as too fast for a person; `parlor admin clear` lets it count"
        }
        Ranking::Struck => "no: a moderator struck it; `parlor admin clear` lets it count",
        Ranking::Banned => "no: the player is banned",
        Ranking::GivenUp => "no: the player gave up their rank to watch another's board",
        Ranking::UnrankedRace => "no: only the first race on a daily is ranked",
        Ranking::Practice => "no: it is practice",
        Ranking::Offline => "no: it was played offline",
        Ranking::NoLeaderboard => "no: this mode has no leaderboard",
        Ranking::Bot => "no: the player is a load test's bot",
        Ranking::Other => "no, for a reason that this release does not know",
    }
}
