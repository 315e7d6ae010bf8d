//! A member's own choices in a club, and a host's for all of it.

use leptos::prelude::*;
use parlor_shared::protocol::{
    Audience, ClubMember, ClubRole, Period,
    api::{ClubChange, MemberChange},
};

use super::{
    api::{self, Change},
    forms::{self, changing},
    live::LiveClub,
    member, page,
    standings::Span,
    summary::span_title,
};
use crate::{
    address,
    features::read_keys,
    net::Connection,
    platform::navigation,
    text::t,
    ui::{self, Icon, form::after_asking},
};

pub fn view(club: LiveClub) -> AnyView {
    let for_hosts = move |show: fn(LiveClub) -> AnyView| {
        ui::live(move || ui::maybe((club.role.get() >= ClubRole::Host).then(|| show(club))))
    };
    vec![
        ui::live(move || ui::maybe(club.me().map(|me| own_choices(club, me)))),
        for_hosts(running),
        for_hosts(results),
        keys(club),
        ui::live(move || {
            let hosts = [ClubRole::Owner, ClubRole::Host].map(|role| club.with_role(role)).concat();
            people(club, t!("club.hosts"), &hosts)
        }),
        ui::live(move || people(club, t!("club.barred"), &club.with_role(ClubRole::Barred))),
        ui::live(move || ui::maybe(club.me().map(|me| way_out(club, &me)))),
    ]
    .into_any()
}

fn switch(club: LiveClub, label: String, is_on: bool, change: Change) -> AnyView {
    let send = changing(club.id, change);
    ui::div(
        "card switches",
        vec![ui::switch_for(label, Box::new(move || is_on), Box::new(move |_| send()))],
    )
}

fn own_choices(club: LiveClub, me: ClubMember) -> AnyView {
    let id = me.player.id;
    let turned = MemberChange { may_watch: Some(!me.may_watch), ..MemberChange::default() };
    let name = me.player.name;
    let rename =
        ui::button_look("", Icon::Pencil, t!("club.known_as", name = name)).on_press(move || {
            forms::rename(club.id, t!("club.your_name"), name.clone(), member::renaming(id))
        });
    let watching = switch(club, t!("club.may_watch"), me.may_watch, Change::Member(id, turned));
    let is_hidden = Connection::get().me.get().is_some_and(|me| me.audience == Audience::Nobody);
    let watching = if is_hidden { ui::paragraph("note", t!("club.hidden")) } else { watching };
    ui::section(t!("you"), ui::nothing(), vec![rename, watching])
}

fn running(club: LiveClub) -> AnyView {
    let page = club.page.read();
    let name = page.name.clone();
    let turned = ClubChange { name: None, needs_approval: Some(!page.needs_approval) };
    let replace = after_asking(Icon::Restart, "club.new_code", &name, move || {
        forms::send(async move {
            api::apply(club.id, Change::NewCode).await?;
            ui::popup::say(t!("club.new_code.done"));
            Ok(())
        });
    });
    let renamed = |name| Change::Settings(ClubChange { name: Some(name), needs_approval: None });
    let rename = ui::button_look("", Icon::Pencil, t!("club.rename"))
        .on_press(move || forms::rename(club.id, t!("club.rename"), name.clone(), renamed));
    let approval =
        switch(club, t!("club.needs_approval"), page.needs_approval, Change::Settings(turned));
    ui::section(
        t!("club.running"),
        ui::nothing(),
        vec![
            rename,
            approval,
            page::code(club),
            replace,
            ui::paragraph("caption", t!("club.running.members")),
        ],
    )
}

fn results(club: LiveClub) -> AnyView {
    let today = club.page.read().day;
    let download = |day| {
        ui::button_look("", Icon::Download, span_title(Span::Longer(Period::Month), day))
            .downloads(api::results_file(club.id, day))
    };
    let months = [today, Period::Month.start(today).plus(-1)];
    ui::section(t!("club.results"), ui::nothing(), months.map(download).into())
}

/// Made once, so that a change in the club does not hide a new key.
fn keys(club: LiveClub) -> AnyView {
    let is_host = Memo::new(move |_| club.role.get() >= ClubRole::Host);
    ui::live(move || {
        ui::maybe(is_host.get().then(|| {
            let id = club.id;
            let keys =
                untrack(|| read_keys::view(format!("clubs/{id}/keys"), format!("clubs/{id}")));
            let purpose = ui::paragraph("caption", t!("club.keys.purpose"));
            ui::section(t!("club.keys"), ui::nothing(), vec![purpose, keys])
        }))
    })
}

fn people(club: LiveClub, title: String, members: &[ClubMember]) -> AnyView {
    let row = |it: &ClubMember| {
        let role = ui::span("caption", member::role_title(it));
        ui::div("row friend", vec![member::button(club, it, Some(role))])
    };
    page::list(title, members.iter().map(row).collect())
}

fn way_out(club: LiveClub, me: &ClubMember) -> AnyView {
    let (icon, key, change) = match me.role {
        ClubRole::Owner => (Icon::Bin, "club.close", Change::Close),
        _ => (Icon::Minus, "club.leave", Change::Remove(me.player.id)),
    };
    after_asking(icon, key, &club.page.read().name, move || {
        let call = api::apply(club.id, change.clone());
        forms::send(async move { call.await.map(|()| navigation::replace(address::CLUBS)) });
    })
}
