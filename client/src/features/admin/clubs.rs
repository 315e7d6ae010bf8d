//! The site's clubs: whose they are, and whether their links admit people to the site.

use gloo_net::http::Method;
use leptos::prelude::*;
use parlor_shared::protocol::{
    ClubId, Player,
    api::{ClubAdmission, ClubRoster, ClubSummary, PlayerRef},
};

use super::{
    api::{self, Change},
    parts::{List, address_of, after_asking, page, whole_name},
};
use crate::{
    net::api::json,
    platform::site,
    text::t,
    ui::{self, Icon},
};

pub fn list() -> AnyView {
    let list = List {
        path: "clubs?".into(),
        id: |club: &ClubSummary| club.id.0,
        row,
        if_empty: t!("admin.clubs.none"),
    };
    page(t!("admin.clubs"), vec![list.view()])
}

fn heading(club: &ClubSummary) -> AnyView {
    let members = ui::span("caption", t!("admin.clubs.members", count = club.members));
    let tag = club.is_invitation.then(|| ui::span("caption", t!("admin.clubs.admits")));
    let name =
        view! { <strong class="admin-name"><bdi>{club.name.clone()}</bdi></strong> }.into_any();
    ui::div("tile-text", vec![name, members, ui::maybe(tag)])
}

fn row(club: &ClubSummary) -> AnyView {
    ui::link(
        "row admin-entry",
        address_of(&format!("clubs/{}", club.id)),
        vec![heading(club), Icon::Forward.view()],
    )
}

pub fn screen(id: ClubId) -> AnyView {
    let content =
        ui::when_loaded(api::remote(&format!("clubs/{id}")), move |roster: ClubRoster| {
            let owner = roster
                .owner
                .iter()
                .map(|owner| member_row(owner, ui::span("tag", t!("admin.clubs.owner"))));
            let others =
                roster.others.iter().map(|member| member_row(member, give_button(id, member)));
            let admission = site::get().is_members_only.then(|| admission_button(&roster.club));
            let members = ui::div("rows", owner.chain(others).collect());
            ui::div(
                "stacked",
                vec![
                    ui::div("card stacked", vec![heading(&roster.club), ui::maybe(admission)]),
                    members,
                ],
            )
        });
    ui::page(t!("admin.clubs"), address_of("clubs"), content)
}

fn member_row(member: &Player, aside: AnyView) -> AnyView {
    let name = ui::link(
        "tile-text",
        address_of(&format!("players/{}", member.id)),
        vec![whole_name(member)],
    );
    ui::div("row friend", vec![name, aside])
}

fn give_button(club: ClubId, heir: &Player) -> AnyView {
    let give = Change::new(Method::PUT, format!("clubs/{club}/owner"), t!("admin.clubs.changed"));
    after_asking(
        "small",
        Icon::Crown,
        "admin.clubs.give",
        &heir.name,
        give.with(json(&PlayerRef { player: heir.id })),
    )
}

fn admission_button(club: &ClubSummary) -> AnyView {
    let key = if club.is_invitation { "admin.clubs.stop" } else { "admin.clubs.admit" };
    let turn =
        Change::new(Method::PUT, format!("clubs/{}/admission", club.id), t!("admin.clubs.changed"));
    let turn = turn.with(json(&ClubAdmission { is_invitation: !club.is_invitation }));
    after_asking("", Icon::Key, key, &club.name, turn)
}
