//! Stands between an address that asks for a lane and the request, which may spend the player's
//! ranked attempt. It opens for a press that says so, or if nothing is at stake.

use leptos::prelude::*;
use parlor_shared::protocol::api::Attempt;

use super::{lesson, overlay::way_out};
use crate::{
    features::dailies::{self, Consent, TO_RACE},
    games::{self, Game},
    net::{Connection, Remote},
    platform::navigation,
    ui::{self, not_found},
};

/// A request that is sent this close to midnight may arrive after it.
const MIDNIGHT_MARGIN_MS: u64 = 5_000;

/// Shows the run. It is given the question to ask before each request for a lane.
pub type Race = Callback<Callback<(), bool>, AnyView>;

#[derive(Clone, Copy)]
enum Stage {
    /// The day is only known from the server.
    Connecting,
    /// Whether the attempt is still there to be spent.
    Checking,
    Asking,
    Open(Consent),
}

/// For "Race now". A newcomer is shown the lesson first.
pub fn before_race(game: &str, race: Race) -> AnyView {
    let Some(game) = games::find(game) else { return not_found() };
    let connection = Connection::get();
    let stage = RwSignal::new(Stage::Connecting);
    let press = TO_RACE.take(game.name());
    Effect::new(move || {
        if connection.welcomes() > 0 && matches!(stage.get_untracked(), Stage::Connecting) {
            stage.set(match press {
                _ if !lesson::knows_race(game, dailies::today(connection)) => Stage::Asking,
                Some(press) if press.stands(connection) => Stage::Open(press),
                _ => Stage::Checking,
            });
        }
    });
    let show = move |now: Stage| {
        let content = match now {
            Stage::Connecting => ui::loading(),
            Stage::Checking => check(game, stage),
            Stage::Asking => {
                let agree = move || stage.set(Stage::Open(Consent::for_today(connection)));
                lesson::card(game, dailies::today(connection), agree)
            }
            Stage::Open(consent) => {
                return race.run(while_it_stands(consent, move || stage.set(Stage::Checking)));
            }
        };
        view! { <main class="overlay">{way_out()} {content}</main> }.into_any()
    };
    ui::live(move || {
        let now = stage.get();
        untrack(|| show(now))
    })
}

/// For a lane in a private race or a challenge. With no press, the screen at `front` says what there is to do.
pub fn before_lane(code: &str, front: String, race: Race) -> AnyView {
    let to_front = move || navigation::replace(&front);
    match TO_RACE.take(code) {
        Some(press) => race.run(while_it_stands(press, to_front)),
        None => {
            Effect::new(to_front);
            ui::loading()
        }
    }
}

/// A request is repeated at each reconnect, which may be hours after the press.
fn while_it_stands(
    consent: Consent,
    lapse: impl Fn() + Send + Sync + 'static,
) -> Callback<(), bool> {
    let connection = Connection::get();
    Callback::new(move |()| {
        let stands = consent.stands(connection);
        if !stands {
            lapse();
        }
        stands
    })
}

fn check(game: Game, stage: RwSignal<Stage>) -> AnyView {
    let connection = Connection::get();
    let dailies = Remote::new(dailies::api::dailies);
    Effect::new(move || {
        let Some(dailies) = dailies.value() else { return };
        let daily = dailies.games.iter().find(|daily| daily.game == game.name());
        let is_spent = daily.is_some_and(|daily| daily.attempt != Attempt::Unused)
            && untrack(|| connection.time_until(dailies.next_at)) > MIDNIGHT_MARGIN_MS;
        stage.set(if is_spent {
            Stage::Open(Consent::for_today(connection))
        } else {
            Stage::Asking
        });
    });
    ui::when_loaded(dailies, |_| ui::loading())
}
