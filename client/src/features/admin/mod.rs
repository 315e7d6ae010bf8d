//! The owner's page, and the part of it that moderators get.

mod api;
mod appearance;
mod claim;
mod clubs;
mod details;
mod invitations;
mod log;
mod now;
mod pace;
mod parts;
mod player;
mod players;
mod queue;
mod run;
mod words;

use leptos::prelude::*;
use parlor_shared::protocol::{ClubId, PlayerId, Role, RunId, api::Queue};

use self::parts::address_of;
use crate::{
    address,
    features::{account, read_keys},
    net::Connection,
    platform::navigation::parameter,
    text::t,
    ui::{self, Icon},
};

#[derive(Clone, PartialEq)]
enum Visitor {
    Unknown,
    /// Has an owner's link, with this code.
    Claiming(String),
    Player,
    Staff(Role),
}

pub fn screen() -> AnyView {
    ui::with_feature_files("admin", || {
        let connection = Connection::get();
        let page = parameter("page");
        let visitor = Memo::new(move |_| match (address::fragment_code(), connection.me.get()) {
            (Some(code), _) => Visitor::Claiming(code),
            (None, Some(me)) => me.role.map_or(Visitor::Player, Visitor::Staff),
            (None, None) if connection.is_banned() => Visitor::Player,
            (None, None) => Visitor::Unknown,
        });
        ui::live(move || match visitor.get() {
            Visitor::Unknown => ui::connecting(),
            Visitor::Claiming(code) => ui::each(move || vec![code.clone()], claim::screen),
            Visitor::Player => ui::dead_end(t!("admin.refused"), t!("admin.refused.detail")),
            Visitor::Staff(role) => ui::each(
                move || vec![format!("{} {}", <&str>::from(role), page.get())],
                move |_| show(&page.get(), role).unwrap_or_else(ui::not_found),
            ),
        })
    })
}

fn show(page: &str, role: Role) -> Option<AnyView> {
    let is_owner = role == Role::Owner;
    Some(match page.split_once('/').unwrap_or((page, "")) {
        ("", "") => front(is_owner),
        ("queue", "") => queue::screen(),
        ("players", "") => players::screen(),
        ("players", id) => player::screen(PlayerId(id.parse().ok()?), is_owner),
        ("runs", id) => run::screen(RunId(id.parse().ok()?)),
        ("invitations", "") => invitations::screen(),
        ("words", "") => words::screen(),
        ("log", "") => log::screen(),
        ("staff" | "site" | "keys", "") | ("clubs", _) if !is_owner => {
            ui::dead_end(t!("admin.owners_only"), t!("admin.staff.detail"))
        }
        ("clubs", "") => clubs::list(),
        ("clubs", id) => clubs::screen(ClubId(id.parse().ok()?)),
        ("staff", "") => players::staff(),
        ("site", "") => appearance::screen(),
        ("keys", "") => keys(),
        _ => return None,
    })
}

fn front(is_owner: bool) -> AnyView {
    let tile = |(icon, page): (Icon, &str)| {
        let words = ui::captioned(t!(format!("admin.{page}")), t!(format!("admin.{page}.purpose")));
        ui::link(
            "button tile",
            address_of(page),
            vec![ui::div("tile-icon", vec![icon.view()]), words],
        )
    };
    let mut pages = vec![
        (Icon::Person, "players"),
        (Icon::Key, "invitations"),
        (Icon::Block, "words"),
        (Icon::Clock, "log"),
    ];
    if is_owner {
        pages.extend([
            (Icon::Pencil, "site"),
            (Icon::Crown, "staff"),
            (Icon::Trophy, "clubs"),
            (Icon::Chart, "keys"),
        ]);
    }
    let tools = ui::div("cards pairs", pages.into_iter().map(tile).collect());
    let content = vec![
        identity(),
        queue_tile(),
        ui::maybe(is_owner.then(now::section)),
        ui::section(t!("admin.tools"), ui::nothing(), vec![tools]),
    ];
    ui::page(t!("admin"), address::HOME.into(), content.into_any())
}

fn keys() -> AnyView {
    let keys = read_keys::view("admin/keys".into(), "leaderboards/pour/today".into());
    parts::page(t!("admin.keys"), vec![ui::paragraph("caption", t!("admin.keys.detail")), keys])
}

/// A role is lost with its browser, unless the account is kept.
fn identity() -> AnyView {
    let connection = Connection::get();
    let who = ui::live(move || {
        let me = connection.me.get().and_then(|me| Some((me.name, <&str>::from(me.role?))));
        ui::maybe(me.map(|(name, role)| {
            let line = ui::span("admin-name", t!(format!("admin.you.{role}"), name = name));
            ui::link("aside", address::ACCOUNT.into(), vec![line, Icon::Forward.view()])
        }))
    });
    vec![who, account::reminder(Memo::new(|_| true))].into_any()
}

fn queue_tile() -> AnyView {
    let queue = api::polled::<Queue>("queue");
    ui::live(move || {
        let count = queue.value().map(|it| it.names + it.results + it.held_runs);
        let detail = match count {
            Some(0) => t!("admin.queue.empty"),
            _ => t!("admin.queue.purpose"),
        };
        let badge =
            count.filter(|&count| count > 0).map(|it| ui::span("waiting-count", it.to_string()));
        let icon = ui::div("tile-icon", vec![Icon::Flag.view()]);
        let parts = vec![icon, ui::captioned(t!("admin.queue"), detail), ui::maybe(badge)];
        ui::link("button tile", address_of("queue"), parts)
    })
}
