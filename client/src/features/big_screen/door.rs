//! Before the first round: how to join, and who has.

use leptos::prelude::*;
use parlor_shared::protocol::Screen;

use crate::{
    address,
    features::private_races::titles,
    text::t,
    ui::{self, Icon},
};

/// To be read out and typed.
pub fn grouped(code: &str) -> String {
    let (first, second) = code.split_at(code.len() / 2);
    format!("{first}-{second}")
}

pub fn view(screen: Memo<Screen>) -> AnyView {
    let is_locked = Memo::new(move |_| screen.read().lobby.is_locked);
    let code = screen.read().lobby.code.clone();
    let way_in = ui::live(move || match is_locked.get() {
        true => ui::div(
            "screen-way-in locked",
            vec![Icon::Lock.view(), ui::span("", t!("race.locked"))],
        ),
        false => untrack(|| way_in(&code)),
    });
    let title = move || match screen.read().lobby.counts.present {
        0 => t!("screen.nobody"),
        count => t!("screen.players", count = count),
    };
    let when = move || screen.read().lobby.planned_at.map(titles::starts_when);
    // The key has the name, so that a host's correction shows.
    let names = ui::each(
        move || screen.read().arrivals.iter().map(|it| format!("{} {}", it.id, it.name)).collect(),
        move |key| {
            let screen = screen.read();
            let player = screen.arrivals.iter().find(|it| key.starts_with(&format!("{} ", it.id)));
            ui::maybe(
                player.map(|it| ui::div("screen-chip", vec![ui::avatar(it), ui::player_name(it)])),
            )
        },
    );
    let density = move || match screen.read().arrivals.len() {
        ..=8 => "few",
        9..=18 => "some",
        _ => "many",
    };
    view! {
        <div class="screen-body screen-door">
            {way_in}
            <section>
                <h2>{title} <small>{when}</small></h2>
                <div class="screen-chips" data-density=density>{names}</div>
            </section>
        </div>
    }
    .into_any()
}

/// Where the code is typed in.
pub fn typed_address() -> String {
    let page = address::in_full(address::RACES);
    page.split_once("://").map_or(&*page, |(_, rest)| rest).to_owned()
}

fn way_in(code: &str) -> AnyView {
    let qr = ui::qr(address::in_full(&address::lobby(code)));
    let parts = vec![
        ui::span("", t!("screen.scan")),
        qr,
        ui::span("screen-address", typed_address()),
        ui::span("screen-code", grouped(code)),
    ];
    ui::div("screen-way-in", parts)
}
