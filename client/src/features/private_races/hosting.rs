//! What a host has beside the race: its big screen, its doors, its players and its next round.

use leptos::prelude::*;
use parlor_shared::{
    game::dealt_mode,
    games::is_custom,
    protocol::{
        Lobby, Pacing, PlayerId,
        api::{EntrantChange, EntrantRow, RaceChange, RoundPlan},
    },
};

use super::{
    api::{self, CALLS, Change, changing},
    door, round_editor,
    state::LobbyState,
    titles,
};
use crate::{
    address, games,
    net::{Connection, Remote},
    text::t,
    ui::{self, Icon, form, popup},
};

const ROWS_SHOWN: usize = 50;

pub fn is_host(lobby: &Lobby) -> bool {
    lobby.hosts.iter().any(|&host| Connection::get().is_me(host))
}

/// Nothing, for anyone else.
pub fn tools(lobby: &Lobby) -> AnyView {
    let opening = |icon, key: &'static str, sheet: fn(&Lobby) -> AnyView| {
        ui::button_look("small", icon, t!(key)).on_press(move || open(t!(key), sheet))
    };
    ui::maybe(is_host(lobby).then(|| {
        let code = lobby.code.clone();
        let players =
            ui::button_look("small", Icon::Friends, t!("race.players")).on_press(move || {
                let code = code.clone();
                popup::open(t!("race.players"), move || entrants(code.clone()));
            });
        let screen = opening(Icon::Devices, "race.screen", big_screen);
        ui::div(
            "host-tools",
            vec![screen, players, opening(Icon::Settings, "race.options", options)],
        )
    }))
}

fn open(title: String, sheet: fn(&Lobby) -> AnyView) {
    popup::open(title, move || {
        let lobby_state = LobbyState::get();
        ui::live(move || ui::maybe(lobby_state.known().as_ref().map(sheet)))
    });
}

/// It shows what the server says, and so flips when the server has answered.
fn switch(lobby: &Lobby, label: String, is_on: bool, change: Change) -> AnyView {
    let send = changing(&lobby.code, change);
    ui::switch_for(label, Box::new(move || is_on), Box::new(move |_| send()))
}

fn big_screen(lobby: &Lobby) -> AnyView {
    let link = address::big_screen(&lobby.code);
    let shared = address::in_full(&link);
    let typed = shared.split_once("://").map_or(&*shared, |(_, rest)| rest).to_owned();
    let boards = RaceChange { shows_boards: Some(!lobby.shows_boards), ..RaceChange::default() };
    view! {
        <div class="stacked">
            <p>{t!("race.screen.detail")}</p>
            <p class="note screen-link">{typed}</p>
            <a class="button accent" href=link target="_blank">{Icon::Devices.view()} {t!("race.screen.open")}</a>
            {ui::button_look("", Icon::Share, t!("share.link")).on_press(move || ui::share(shared.clone()))}
            {switch(lobby, t!("race.screen.boards"), lobby.shows_boards, Change::Settings(boards))}
        </div>
    }
    .into_any()
}

fn options(lobby: &Lobby) -> AnyView {
    let lock = RaceChange { is_locked: Some(!lobby.is_locked), ..RaceChange::default() };
    let mut options = vec![switch(lobby, t!("race.lock"), lobby.is_locked, Change::Settings(lock))];
    if lobby.pacing != Pacing::Ready {
        let is_auto = lobby.pacing == Pacing::Auto;
        let pacing = Some(if is_auto { Pacing::Host } else { Pacing::Auto });
        let change = Change::Settings(RaceChange { pacing, ..RaceChange::default() });
        options.push(switch(lobby, t!("race.pacing.switch"), is_auto, change));
    }
    if let Some(me) = LobbyState::get().me(lobby).filter(|me| me.run.is_none()) {
        let change = EntrantChange { plays: Some(!me.plays), ..EntrantChange::default() };
        options.push(switch(
            lobby,
            t!("race.host_plays"),
            me.plays,
            Change::Entrant(me.player.id, change),
        ));
    }
    if lobby.starts_at.is_none() {
        let waiting = lobby.clone();
        let title = t!("race.replan", round = lobby.round);
        options.push(ui::button_look("", Icon::Pencil, title.clone()).on_press(move || {
            let waiting = waiting.clone();
            popup::open(title.clone(), move || replan(&waiting));
        }));
    }
    options.push(form::after_asking(
        Icon::Flag,
        "race.end",
        &titles::race(lobby),
        changing(&lobby.code, Change::End),
    ));
    ui::div("stacked", options)
}

pub fn end_round_button(lobby: &Lobby) -> AnyView {
    let end = changing(&lobby.code, Change::EndRound(lobby.round));
    let key = if lobby.is_daily { "race.end_daily" } else { "race.end_round" };
    form::after_asking(Icon::Flag, key, "", end)
}

fn replan(lobby: &Lobby) -> AnyView {
    let Some(game) = games::find(&lobby.game) else { return ui::nothing() };
    let mode = dealt_mode(&lobby.mode).filter(|mode| !is_custom(mode));
    let minutes = lobby.limit_ms.div_ceil(60_000) as u32;
    let plan = RwSignal::new(RoundPlan {
        is_daily: lobby.is_daily,
        ..round_editor::plan(game, mode, minutes)
    });
    let round = lobby.round;
    let code = lobby.code.clone();
    let change = Callback::new(move |changed| plan.set(changed));
    let fields = ui::live(move || round_editor::fields(round, &plan.read(), change));
    CALLS.form(vec![fields], t!("name.save"), move || {
        let call = api::apply(code.clone(), Change::Round(round, plan.get_untracked()));
        async move { call.await.map(|()| popup::close_after_press()) }
    })
}

/// Newest first, since a rude name is noticed as it arrives.
fn entrants(code: String) -> AnyView {
    let lobby_state = LobbyState::get();
    let present = Memo::new(move |_| lobby_state.known().map(|lobby| lobby.counts.present));
    let all = Remote::new({
        let code = code.clone();
        move || {
            present.track();
            api::entrants(code.clone())
        }
    });
    let wanted = RwSignal::new(String::new());
    let list = ui::when_loaded(all, move |rows| {
        let wanted = wanted.read().trim().to_lowercase();
        let hosts = untrack(|| lobby_state.known()).map(|lobby| lobby.hosts).unwrap_or_default();
        let found =
            rows.iter().rev().filter(|row| row.player.name.to_lowercase().contains(&wanted));
        ui::div(
            "rows",
            found.take(ROWS_SHOWN).map(|row| entrant(&code, row, &hosts, all)).collect(),
        )
    });
    view! {
        <div class="stacked">
            <div class="field form-field">
                <input type="search" aria-label=t!("race.find") placeholder=t!("race.find")
                    on:input=move |event| wanted.set(event_target_value(&event)) />
            </div>
            {list}
        </div>
    }
    .into_any()
}

fn entrant(
    code: &str,
    row: &EntrantRow,
    hosts: &[PlayerId],
    all: Remote<Vec<EntrantRow>>,
) -> AnyView {
    let id = row.player.id;
    let name = row.player.name.clone();
    let code = code.to_owned();
    let removal = EntrantChange { is_removed: Some(!row.is_removed), ..EntrantChange::default() };
    let (icon, key) =
        if row.is_removed { (Icon::Undo, "race.readmit") } else { (Icon::Block, "race.remove") };
    let remove = ui::button_look("round", icon, t!(key, name = name)).on_press({
        let code = code.clone();
        move || {
            let call = api::apply(code.clone(), Change::Entrant(id, removal.clone()));
            CALLS.send(async move { call.await.map(|()| all.refetch()) });
        }
    });
    let rename = ui::button_look("round", Icon::Pencil, t!("race.rename_one", name = name))
        .on_press(move || {
            door::rename(code.clone(), name.clone(), move |name| {
                Change::Entrant(id, EntrantChange { name: Some(name), ..EntrantChange::default() })
            });
        });
    let status = match (row.is_removed, row.is_present) {
        (true, _) => t!("race.removed"),
        (false, true) => t!("race.here"),
        (false, false) => t!("race.away"),
    };
    let words = ui::div(
        "tile-text",
        vec![
            ui::div("person-name", vec![ui::player_name(&row.player)]),
            ui::span("caption", status),
        ],
    );
    ui::div(
        "row friend hosted",
        vec![words, rename, ui::maybe((!hosts.contains(&id)).then_some(remove))],
    )
}
