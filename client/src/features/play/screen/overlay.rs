//! What stands in front of the board while it cannot be played.

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, Lane, RunInfo};

use super::focused;
use crate::{
    address,
    features::{
        heats,
        play::{Play, driver::Phase, on_device::TIME_TO_CHOOSE},
    },
    games::Game,
    net::Connection,
    platform::browser,
    text::{self, t},
    ui::{self, Icon, home_button},
};

/// Until the server has said which run it is. `front` is the address of its game.
pub fn before_run(play: Play, front: String) -> AnyView {
    let connection = Connection::get();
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
        _ if play.choice.read().is_some() => choice(play),
        _ if connection.is_lost() => ui::failure(ErrorCode::Unavailable, Callback::new(|()| {})),
        _ => ui::loading(),
    };
    view! { <main class="overlay">{way_out()} {content}</main> }.into_any()
}

pub fn during_run(play: Play, game: Game, run: RunInfo, lanes: Memo<Vec<Lane>>) -> AnyView {
    let is_choosing = Memo::new(move |_| play.choice.read().is_some());
    (move || {
        let content = match play.phase.get() {
            Phase::Opening => ui::loading(),
            Phase::Countdown => heats::countdown(game, &run, lanes),
            Phase::Failed(code) => failure(play, code),
            Phase::Superseded => {
                let actions =
                    ways_on(t!("elsewhere.take"), Callback::new(move |()| play.retry_now()));
                ui::notice(Icon::Devices, t!("elsewhere"), t!("elsewhere.detail"), actions)
            }
            Phase::Playing if is_choosing.get() => choice(play),
            Phase::Playing => return None,
        };
        let title = game.full_title(&run);
        Some(view! { <section class="overlay" aria-label=title>{way_out()} {content}</section> })
    })
    .into_any()
}

fn choice(play: Play) -> AnyView {
    let seconds = Memo::new(move |_| {
        play.connection.time();
        let since = play.choice.get()?.since?;
        Some(((TIME_TO_CHOOSE - (browser::now() - since)) as u64).div_ceil(1_000))
    });
    let actions = ui::live(move || {
        let go_on = ui::button_look("primary", Icon::Play, t!("offline.play_on"));
        let wait = ui::button_look("", Icon::Clock, t!("offline.wait"));
        let (line, wait) = match seconds.get() {
            Some(count) => {
                (t!("offline.goes_on", count = count), wait.on_press(move || play.choose_to_wait()))
            }
            None => (t!("offline.waits"), ui::nothing()),
        };
        ui::div(
            "stacked",
            vec![
                go_on.on_press(move || play.choose_to_play_on()),
                wait,
                ui::paragraph("caption", line),
            ],
        )
    });
    let notice =
        ui::notice(Icon::Offline, t!("offline.choice"), t!("offline.choice.detail"), actions);
    view! { <div role="alertdialog" aria-label=t!("offline.choice") tabindex="-1" class="choice" node_ref=focused()>{notice}</div> }.into_any()
}

pub fn way_out() -> AnyView {
    ui::back_button(address::HOME.into())
}

fn failure(play: Play, code: ErrorCode) -> AnyView {
    let may_pass = matches!(
        code,
        ErrorCode::Unavailable | ErrorCode::TooFast | ErrorCode::Internal | ErrorCode::OverBudget
    );
    let actions = if may_pass {
        ways_on(t!("retry"), Callback::new(move |()| play.retry_now()))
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
