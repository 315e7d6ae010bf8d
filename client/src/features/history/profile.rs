//! A player's streak, bests and recent results.

use leptos::prelude::*;
use parlor_shared::protocol::{
    PlayerId,
    api::{Best, GameProfile, Profile, Relationship},
};

use super::{api, calendar, chart, failure_view, for_player, trend};
use crate::platform::site;
use crate::{
    address,
    features::friends,
    games::{GAMES, Game, emblem},
    net::Remote,
    text::{format, t},
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    ui::page(t!("profile"), address::HOME.into(), for_player(load))
}

fn load(player: PlayerId) -> AnyView {
    let profile = Remote::new(move || api::profile(player));
    ui::live(move || match profile.reply() {
        None => ui::loading(),
        Some(Err(code)) => failure_view(code, Callback::new(move |()| profile.refetch())),
        Some(Ok(profile)) => untrack(|| show(&profile)),
    })
}

fn show(profile: &Profile) -> AnyView {
    let player = profile.player.clone();
    let joined = site::day_at(profile.created_at);
    let card = ui::captioned(player.name.clone(), t!("profile.since", day = format::day(joined)));
    let (edit, runs) = match profile.tie {
        Relationship::Own => (
            ui::button_look("round", Icon::Pencil, t!("account")).leads_to(address::ACCOUNT.into()),
            ui::button_look("", Icon::Clock, t!("history.title")).leads_to(address::HISTORY.into()),
        ),
        _ => (
            ui::button_look("round", Icon::More, t!("person.more"))
                .on_press(move || friends::open_menu(&player, None)),
            ui::button_look("", Icon::Clock, t!("history.theirs"))
                .leads_to(address::runs_of(profile.player.id)),
        ),
    };
    let count = |icon: Icon, days: u32, label| {
        ui::div("streak", vec![icon.view(), ui::captioned(days.to_string(), label)])
    };
    let streaks = vec![
        count(Icon::Fire, profile.streak, t!("streak")),
        count(Icon::Crown, profile.longest_streak, t!("streak.longest")),
    ];
    let month = calendar::view(profile.days.clone(), joined, profile.today);
    let mut parts = vec![
        ui::div("nameplate", vec![ui::avatar(&profile.player), card, edit]),
        ui::div("actions", streaks),
    ];
    parts.extend(GAMES.iter().filter_map(|&game| {
        Some(record(game, profile.games.iter().find(|record| record.game == game.name())?))
    }));
    parts.extend([runs, ui::div("card stacked", vec![month])]);
    parts.into_any()
}

fn record(
    game: Game,
    GameProfile { bests, other_bests, dailies, weeks, .. }: &GameProfile,
) -> AnyView {
    let best = |Best { mode, outcome, run }: &Best| {
        ui::link(
            "row",
            address::replay(*run),
            vec![ui::captioned(format::outcome(outcome), game.mode_title(mode))],
        )
    };
    let detail = match other_bests {
        0 if bests.is_empty() && dailies.is_empty() => t!("profile.unplayed"),
        0 => String::new(),
        count => t!("profile.other_bests", count = count),
    };
    let title = ui::div("nameplate", vec![emblem(game), ui::captioned(game.text("title"), detail)]);
    let bests = (!bests.is_empty()).then(|| {
        vec![
            ui::span("caption", t!("profile.bests")),
            ui::div("bests", bests.iter().map(best).collect()),
        ]
        .into_any()
    });
    ui::div("card stacked", vec![title, trend::view(weeks), chart::view(dailies), ui::maybe(bests)])
}
