//! The screen that a shared result's link opens.

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, api::Challenge};

use crate::{
    address,
    features::{
        analysis::graph::{self, Graph},
        dailies::{Consent, TO_RACE},
        heats,
    },
    games::{self, Game, emblem},
    net::{Connection, Remote, api},
    platform::navigation::{self, parameter},
    text::{format, t},
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let code = parameter("code");
    let challenge = Remote::new(move || {
        let path = format!("challenges/{}", api::escaped(&code.get()));
        async move { api::read::<Challenge>(api::get(&path).await?) }
    });
    let content = ui::live(move || match challenge.reply() {
        None => ui::loading(),
        Some(Ok(it)) => {
            ui::maybe(games::find(&it.run.game).map(|game| untrack(|| show(game, &it, code.get()))))
        }
        Some(Err(ErrorCode::NotFound)) => {
            ui::notice(Icon::Alert, t!("sharing.unknown"), t!("missing.detail"), ui::home_button())
        }
        Some(Err(code)) => ui::failure(code, Callback::new(move |()| challenge.refetch())),
    });
    ui::page(t!("sharing"), address::HOME.into(), content)
}

fn show(game: Game, Challenge { run, ghost, is_ranked }: &Challenge, code: String) -> AnyView {
    let connection = Connection::get();
    let merit = ghost.outcome.merit;
    let dare = match (merit.race_time_ms, merit.score) {
        _ if merit.rank_key.is_none() => t!("sharing.beat.unfinished"),
        (Some(_), _) => t!("sharing.beat.time"),
        (None, Some(_)) => t!("sharing.beat.score"),
        (None, None) => t!("sharing.beat.moves"),
    };
    let ends = |ms, progress| [format::clock(ms), game.measure().label(progress)];
    let progress = Graph { lines: vec![("own", graph::track(&ghost.track))], ..Graph::default() };
    let day = Some(games::day_of(run));
    let mut rules = vec![game.lesson(&run.mode, day)];
    rules.extend(heats::penalty(game, &run.mode));
    let stakes = if *is_ranked { t!("sharing.ranked") } else { t!("sharing.unranked") };
    let race =
        ui::button_look("accent large", Icon::Race, t!("sharing.race")).on_press(move || {
            TO_RACE.put(&code, Consent::for_today(connection));
            navigation::go(&address::take_challenge(game.name(), &code));
        });
    view! {
        <div class="challenge">
            <div class="card">
                <div class="challenger">{ui::avatar(&ghost.player)} {ui::player_name(&ghost.player)}</div>
                <strong class="headline">{format::outcome(&ghost.outcome)}</strong>
                <h2>{dare}</h2>
                <small>{game.full_title(run)}</small>
            </div>
            {race}
            {ui::paragraph("caption", stakes)}
            <div class="intro">{emblem(game)} <p>{rules.join(" ")}</p></div>
            {progress.view(t!("sharing.progress"), &ends, Signal::stored(None))}
        </div>
    }
    .into_any()
}
