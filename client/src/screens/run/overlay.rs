//! What stands in front of the board while it cannot be played.

use leptos::prelude::*;
use parlor_shared::{
    protocol::{ErrorCode, RunInfo},
    run::Action,
};

use super::lanes;
use crate::{
    address,
    games::{Game, day_of},
    net::Link,
    play::{Phase, Play},
    screens::{emblem, home_button},
    text::{self, t},
    ui::{self, Gauge, Icon},
};

/// Until the server has said which run it is. `front` is the address of its game.
pub fn before_run(play: Play, front: String) -> AnyView {
    let content = move || match play.phase.get() {
        Phase::Failed(ErrorCode::Locked) => {
            let way_on = view! {
                <a class="button primary" href=front.clone() prop:replace=true>
                    {t!("locked.way_on")}
                </a>
            };
            ui::notice(Icon::Lock, t!("locked"), text::error(ErrorCode::Locked), way_on.into_any())
        }
        Phase::Failed(code) => failure(play, code),
        _ => ui::loading(),
    };
    view! { <main class="overlay">{way_out()} {content}</main> }.into_any()
}

pub fn during_run(play: Play, game: Game, run: RunInfo, gauges: Memo<Vec<Gauge>>) -> AnyView {
    let is_paused = Memo::new(move |_| play.is_paused());
    (move || {
        let content = match play.phase.get() {
            Phase::Opening => ui::loading(),
            Phase::Countdown => countdown(play, game, &run),
            Phase::Failed(code) => failure(play, code),
            Phase::Superseded => {
                let actions = ways_on(t!("elsewhere.take"), Callback::new(move |()| play.insist()));
                ui::notice(Icon::Devices, t!("elsewhere"), t!("elsewhere.detail"), actions)
            }
            Phase::Playing if is_paused.get() => {
                let actions = ways_on(
                    t!("paused.resume"),
                    Callback::new(move |()| play.act(&Action::Resume)),
                );
                let actions = (ui::gauges(gauges), actions).into_any();
                ui::notice(Icon::Pause, t!("paused"), t!("paused.detail"), actions)
            }
            Phase::Playing => return None,
        };
        Some(view! { <div class="overlay">{way_out()} {content}</div> })
    })
    .into_any()
}

fn way_out() -> AnyView {
    ui::back_button(address::HOME.into())
}

fn failure(play: Play, code: ErrorCode) -> AnyView {
    let may_pass = matches!(
        code,
        ErrorCode::Unavailable | ErrorCode::TooFast | ErrorCode::Internal | ErrorCode::OverBudget
    );
    let actions = if may_pass {
        ways_on(t!("retry"), Callback::new(move |()| play.insist()))
    } else {
        home_button()
    };
    ui::notice(Icon::Alert, t!("run.failed"), text::error(code), actions)
}

fn ways_on(label: String, press: Callback<()>) -> AnyView {
    view! {
        <div class="actions">
            {home_button()}
            <button class="button primary" on:click=move |_| press.run(())>{label}</button>
        </div>
    }
    .into_any()
}

fn countdown(play: Play, game: Game, run: &RunInfo) -> AnyView {
    let (link, starts_at, day) = (Link::get(), run.starts_at, day_of(run));
    let seconds = Memo::new(move |_| link.time_until(starts_at).div_ceil(1_000));
    // A new element each second starts its animation again.
    let numeral = |seconds: u64| {
        view! { <span>{if seconds > 0 { seconds.to_string() } else { t!("countdown.go") }}</span> }
    };
    view! {
        <div class="countdown">
            <h2>{t!("countdown.title")}</h2>
            <div class="numeral" role="timer">
                <For each=move || [seconds.get()] key=|&seconds| seconds children=numeral />
            </div>
            <div class="intro">
                {emblem(game)}
                <p><strong>{game.race_rule(day)}</strong> {game.lesson(&run.mode, day)}</p>
            </div>
            {lanes::running(play, game)}
        </div>
    }
    .into_any()
}
