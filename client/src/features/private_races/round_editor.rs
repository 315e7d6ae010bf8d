//! The fields of one round's plan.

use leptos::prelude::*;
use parlor_shared::{game::DAILY, games::CUSTOM, protocol::api::RoundPlan};

use super::titles;
use crate::{
    features::play::setups,
    games::{self, GAMES, Game},
    text::t,
    ui,
};

const MINUTES: [u32; 9] = [1, 2, 3, 4, 5, 7, 10, 15, 30];
/// Of those that were last played on this device.
const OWN_BOARDS: usize = 3;

pub fn plan(game: Game, mode: Option<&str>, minutes: u32) -> RoundPlan {
    RoundPlan {
        game: game.name().to_owned(),
        mode: mode.filter(|&mode| mode != DAILY).map(str::to_owned),
        limit_ms: Some(minutes * 60_000),
        ..RoundPlan::default()
    }
}

/// Each choice is the whole plan that it leads to.
type Choices = Vec<(String, RoundPlan)>;

/// `round` names the fields for a screen reader.
pub fn fields(round: u32, plan: &RoundPlan, change: Callback<RoundPlan>) -> AnyView {
    let Some(game) = games::find(&plan.game) else { return ui::nothing() };
    let other_game = |&other: &Game| {
        let mode =
            other.round_modes().first().map(|&mode| mode.to_owned()).filter(|_| !plan.is_daily);
        let switched =
            RoundPlan { game: other.name().to_owned(), mode, setup: None, ..plan.clone() };
        (other.text("title"), if other == game { plan.clone() } else { switched })
    };
    let limit = |minutes: u32| {
        let ms = minutes * 60_000;
        (titles::limit(ms.into()), RoundPlan { limit_ms: Some(ms), ..plan.clone() })
    };
    let field = |key: &str, choices| select(t!(key, round = round), choices, plan, change);
    let fields = vec![
        field("race.plan.game", GAMES.iter().map(other_game).collect()),
        field("race.plan.limit", MINUTES.map(limit).into()),
        field("race.plan.board", boards(game, plan)),
    ];
    ui::div("round-fields", fields)
}

fn boards(game: Game, plan: &RoundPlan) -> Choices {
    let plain = RoundPlan { mode: None, setup: None, is_daily: false, ..plan.clone() };
    let dealt = |&mode: &&str| {
        (titles::board(game, mode), RoundPlan { mode: Some(mode.to_owned()), ..plain.clone() })
    };
    let own = |(number, setup)| {
        let plan = RoundPlan { mode: Some(CUSTOM.to_owned()), setup: Some(setup), ..plain.clone() };
        (t!("race.plan.own", count = number), plan)
    };
    let mut choices: Choices = game.round_modes().iter().map(dealt).collect();
    choices.push((t!("race.plan.like_daily"), plain.clone()));
    choices.push((t!("race.the_daily"), RoundPlan { is_daily: true, ..plain.clone() }));
    choices.extend((1_u32..).zip(setups::recent(game.name())).take(OWN_BOARDS).map(own));
    choices
}

fn select(
    label: String,
    choices: Choices,
    chosen: &RoundPlan,
    change: Callback<RoundPlan>,
) -> AnyView {
    let option = |(place, (title, plan)): (usize, &(String, RoundPlan))| {
        view! { <option value=place.to_string() prop:selected={plan == chosen}>{title.clone()}</option> }.into_any()
    };
    let options: Vec<_> = choices.iter().enumerate().map(option).collect();
    let choose = move |event| {
        let choice =
            event_target_value(&event).parse().ok().and_then(|place: usize| choices.get(place));
        choice.into_iter().for_each(|(_, plan)| change.run(plan.clone()));
    };
    view! { <select aria-label=label on:change=choose>{options}</select> }.into_any()
}
