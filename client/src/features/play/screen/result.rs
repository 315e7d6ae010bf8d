//! What there is to do with a finished run, besides playing again.

use leptos::prelude::*;
use parlor_shared::{
    game::{Ending, Outcome},
    protocol::{Lane, Review, RunInfo, RunKind, RunResult},
};

use crate::{
    address,
    features::{
        heats::Contest,
        play::{Play, lateness::Lateness, setups},
        sharing::{self, SharedRun},
    },
    games::{Game, Measure},
    net::Connection,
    platform::navigation,
    text::{format, t},
    ui::{self, Icon},
};

/// For the ending of the player's own run.
pub fn after_run(play: Play, game: Game, run: &RunInfo, result: &RunResult) -> AnyView {
    if play.is_trial {
        return ui::nothing();
    }
    let connection = Connection::get();
    let id = run.id;
    let lanes = play.lanes;
    // An own board that is a daily would give that away.
    let own_link =
        run.day.is_none().then(|| game.setup_link(&run.mode, setups::recall(run))).flatten();
    let shared =
        SharedRun { info: run.clone(), outcome: result.outcome, stored_as: None, own_link };
    let share = ui::button_look("small", Icon::Share, t!("share")).on_press(move || {
        sharing::open_run(SharedRun { stored_as: untrack(|| play.stored_as()), ..shared.clone() });
    });
    let is_unsolved = game.measure() != Measure::Score && result.outcome.ending != Ending::Won;
    let stored = ui::live(move || {
        let Some(id) = play.stored_as() else { return ui::nothing() };
        let analysis = match is_unsolved {
            true => ui::button_look("small", Icon::Hint, t!("ending.solution")),
            false => ui::button_look("small", Icon::Chart, t!("ending.analysis")),
        };
        let replay = ui::button_look("small", Icon::Play, t!("ending.replay"));
        vec![
            analysis.leads_to(address::in_race(&address::analysis(id, None))),
            replay.leads_to(address::in_race(&address::replay(id))),
        ]
        .into_any()
    });
    let wall = ui::live(move || {
        let is_racing = |lane: &Lane| {
            let is_rival = lane.player.as_ref().is_some_and(|player| !connection.is_me(player.id));
            is_rival && !lane.ghost && lane.outcome.is_none()
        };
        let wall = || {
            ui::button_look("small", Icon::Eye, t!("watch"))
                .leads_to(address::in_race(&address::heat(id)))
        };
        ui::maybe(lanes.read().iter().any(is_racing).then(wall))
    });
    ui::div("actions after-run", vec![share, stored, wall])
}

/// The way on from a private race, a trial or a race against a ghost: back to where it began.
pub fn way_back(play: Play, run: &RunInfo, contest: Contest) -> Option<AnyView> {
    let (icon, label, origin) = match address::race_code(&untrack(navigation::path)) {
        _ if play.is_trial => (Icon::Undo, t!("ending.to_analysis"), address::HISTORY.into()),
        Some(code) => (Icon::Trophy, t!("race.results"), address::lobby(code)),
        None if contest == Contest::Duel => {
            (Icon::Undo, t!("replay.back"), address::replay(run.id))
        }
        None => return None,
    };
    Some(ui::button_look("primary", icon, label).on_press(move || {
        if !navigation::go_back() {
            navigation::replace(&origin);
        }
    }))
}

/// Says what has become of a run that the device has refereed.
pub fn offline_note(play: Play, game: Game, run: &RunInfo) -> AnyView {
    let has_leaderboard = game.mode(&run.mode).is_some_and(|mode| mode.has_leaderboard);
    let was_offline = run.kind == RunKind::Offline;
    ui::live(move || {
        let is_unranked = has_leaderboard && (was_offline || play.is_on_device.get());
        let lines = [
            is_unranked.then(|| t!("offline.unranked")),
            play.stored_as().is_none().then(|| t!("offline.unsent")),
        ];
        let lines = lines.into_iter().flatten().filter(|_| !play.is_trial);
        Vec::from_iter(lines.map(|line| ui::paragraph("caption", line))).into_any()
    })
}

/// Says why a result is off the leaderboards, if it is.
pub fn review_note(result: &RunResult) -> AnyView {
    ui::maybe(result.review.map(|review| {
        let note = match review {
            Review::Held => t!("review.held.detail"),
            Review::Struck => t!("review.struck.detail"),
        };
        ui::paragraph("note", note)
    }))
}

pub fn lateness_note(game: Game, lateness: Lateness, outcome: &Outcome) -> AnyView {
    let note = match lateness {
        Lateness::Finish { clock_ms } => t!(
            "late.finish",
            shown = format::clock(clock_ms),
            counted = format::clock(outcome.clock_ms)
        ),
        Lateness::Deadline { progress } => {
            t!("late.deadline", shown = game.measure().label(progress))
        }
    };
    ui::paragraph("note", note)
}
