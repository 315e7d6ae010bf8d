//! A member: the player's record against them, and what a host can do about them.

use leptos::prelude::*;
use parlor_shared::protocol::{
    ClubId, ClubMember, ClubRole, PlayerId,
    api::{HeadToHead, MemberChange},
};

use super::{
    api::{self, Change},
    forms::{self, changing},
    live::LiveClub,
};
use crate::{
    features::friends,
    games::{self, emblem},
    net::Remote,
    text::t,
    ui::{self, Icon, form::after_asking, popup},
};

pub fn role_title(member: &ClubMember) -> String {
    t!(format!("club.role.{}", <&str>::from(member.role)))
}

pub fn button(club: LiveClub, member: &ClubMember, detail: Option<AnyView>) -> AnyView {
    let avatar = ui::avatar(&member.player);
    let name = ui::player_name(&member.player);
    let member = member.clone();
    view! {
        <button type="button" class="person" on:click=move |_| open(club, &member)>
            {avatar}
            <span class="tile-text"><span class="person-name">{name}</span> {ui::maybe(detail)}</span>
        </button>
    }
    .into_any()
}

/// The sheet can outlast the club's page, so it is given values and no signals.
pub fn open(club: LiveClub, member: &ClubMember) {
    let id = club.id;
    let own_role = club.role.get_untracked();
    let is_rival = member.role >= ClubRole::Member && !untrack(|| club.is_me(member));
    let member = member.clone();
    popup::open(member.player.name.clone(), move || {
        let role = ui::span("caption", role_title(&member));
        let record = is_rival.then(|| record(id, member.player.id));
        let outranks = own_role >= ClubRole::Host && own_role > member.role;
        let hosting = outranks.then(|| ui::div("club-hosting", hosting(id, own_role, &member)));
        ui::div(
            "stacked",
            vec![
                role,
                ui::maybe(record),
                friends::menu(member.player.clone(), None),
                ui::maybe(hosting),
            ],
        )
    });
}

fn record(club: ClubId, against: PlayerId) -> AnyView {
    let row = |HeadToHead { game, won, tied, lost }| {
        let game = games::find(&game)?;
        let words = ui::captioned(
            game.text("title"),
            t!("club.record", won = won, tied = tied, lost = lost),
        );
        Some(ui::div("row", vec![emblem(game), words]))
    };
    ui::when_loaded(
        Remote::new(move || api::record(club, against)),
        move |games: Vec<HeadToHead>| {
            if games.is_empty() {
                return ui::paragraph("", t!("club.record.none"));
            }
            ui::div("rows", games.into_iter().filter_map(row).collect())
        },
    )
}

pub fn renaming(player: PlayerId) -> impl Fn(String) -> Change + Copy {
    move |name| Change::Member(player, MemberChange { name: Some(name), ..MemberChange::default() })
}

fn hosting(club: ClubId, own_role: ClubRole, member: &ClubMember) -> Vec<AnyView> {
    let id = member.player.id;
    let name = member.player.name.clone();
    let to_role = |icon, key, role| {
        let change =
            Change::Member(id, MemberChange { role: Some(role), ..MemberChange::default() });
        after_asking(icon, key, &name, changing(club, change))
    };
    let removal = |icon, key| after_asking(icon, key, &name, changing(club, Change::Remove(id)));
    if member.role == ClubRole::Barred {
        return vec![removal(Icon::Undo, "club.unbar")];
    }
    let present = name.clone();
    let rename = ui::button_look("", Icon::Pencil, t!("club.correct"))
        .on_press(move || forms::rename(club, t!("club.correct"), present.clone(), renaming(id)));
    let mut buttons = vec![rename];
    if own_role == ClubRole::Owner && member.role >= ClubRole::Member {
        buttons.push(match member.role {
            ClubRole::Host => to_role(Icon::Person, "club.demote", ClubRole::Member),
            _ => to_role(Icon::Star, "club.promote", ClubRole::Host),
        });
        buttons.push(to_role(Icon::Crown, "club.hand_over", ClubRole::Owner));
    }
    buttons.extend([
        removal(Icon::Minus, "club.remove"),
        to_role(Icon::Lock, "club.bar", ClubRole::Barred),
    ]);
    buttons
}
