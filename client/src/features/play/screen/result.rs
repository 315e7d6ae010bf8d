//! What there is to do with a finished run, besides playing again.

use leptos::prelude::*;
use parlor_shared::{
    game::Outcome,
    protocol::{Lane, Review, RunInfo, RunResult},
};

use crate::{
    address,
    features::{
        heats::Contest,
        play::{lateness::Lateness, setups},
    },
    games::Game,
    net::Connection,
    platform::navigation,
    text::{format, t},
    ui::{self, Icon},
};

/// For the ending of the player's own run. `lanes` are those of its heat.
pub fn after_run(game: Game, run: &RunInfo, result: &RunResult, lanes: Memo<Vec<Lane>>) -> AnyView {
    let connection = Connection::get();
    let id = run.id;
    let share_text = share_text(game, run, result);
    let share = ui::button_look("small", Icon::Share, t!("share"))
        .on_press(move || ui::share(share_text.clone()));
    let replay = address::in_race(&address::replay(id));
    let replay = ui::button_look("small", Icon::Play, t!("ending.replay")).leads_to(replay);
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
    ui::div("actions after-run", vec![share, replay, wall])
}

/// The way on from a private race, or from a race against a replay: back to where it began.
pub fn way_back(run: &RunInfo, contest: Contest) -> Option<AnyView> {
    let (icon, label, origin) = match address::race_code(&untrack(navigation::path)) {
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

/// It holds figures only, so it spoils nothing.
fn share_text(game: Game, run: &RunInfo, RunResult { outcome, .. }: &RunResult) -> String {
    let stars = outcome.merit.stars;
    let mut figures = vec![format::outcome(outcome), t!("moves", count = outcome.moves)];
    figures.dedup();
    if stars > 0 {
        figures.push(t!("stars", count = stars));
    }
    let title = t!("title", screen = game.full_title(run));
    // An own board that is a daily would give that away.
    let own = run.day.is_none().then(|| game.setup_link(&run.mode, setups::recall(run))).flatten();
    let link = own.unwrap_or_else(|| address::game(game.name()));
    [title, figures.join(" · "), address::in_full(&link)].join("\n")
}
