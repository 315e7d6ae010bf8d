//! One player, and what a moderator can do about them.

use gloo_net::http::Method;
use leptos::prelude::*;
use parlor_shared::protocol::{
    ErrorCode, PlayerId, Role,
    api::{NewName, NewRole, PlayerSummary},
};

use super::{
    api::{self, Change},
    details,
    parts::{self, Field, address_of, after_asking, at_once},
};
use crate::{
    net::{Connection, api::json},
    text::{self, t},
    ui::{self, Icon, popup},
};

pub fn screen(id: PlayerId, is_owner: bool) -> AnyView {
    let summary = api::remote::<PlayerSummary>(&format!("players/{id}"));
    let content = ui::live(move || match summary.reply() {
        None => ui::loading(),
        Some(Ok(summary)) => decisions(&summary, is_owner),
        Some(Err(ErrorCode::NotFound)) => ui::paragraph("note", t!("admin.player.gone")),
        Some(Err(code)) => ui::failure(code, Callback::new(move |()| summary.refetch())),
    });
    let exists = Memo::new(move |_| summary.value().is_some());
    let runs = ui::live(move || {
        ui::maybe(exists.get().then(|| {
            let runs = details::of_player(id);
            ui::section(t!("admin.player.runs"), ui::nothing(), vec![runs])
        }))
    });
    ui::page(t!("admin.player"), address_of("players"), vec![content, runs].into_any())
}

fn decisions(summary: &PlayerSummary, is_owner: bool) -> AnyView {
    let words =
        vec![parts::whole_name(&summary.player), parts::joined(summary), parts::tags(summary)];
    let nameplate =
        ui::div("nameplate", vec![ui::avatar(&summary.player), ui::div("tile-text", words)]);
    if summary.role.is_some() && !is_owner {
        return ui::div("stacked", vec![nameplate, ui::paragraph("note", t!("admin.forbidden"))]);
    }
    let is_own = Connection::get().is_me(summary.player.id);
    let role = (is_owner && !is_own && !summary.is_banned).then(|| role_buttons(summary));
    let ban = (summary.role.is_none() || summary.is_banned).then(|| ban_button(summary));
    ui::div("stacked", vec![nameplate, name_buttons(summary), ui::maybe(role), ui::maybe(ban)])
}

fn name_buttons(summary: &PlayerSummary) -> AnyView {
    let id = summary.player.id;
    let undo = |path: String, done| Change::new(Method::DELETE, path, done);
    let keep = (summary.reports > 0).then(|| {
        let look = ui::button_look("primary", Icon::Check, t!("admin.name.keep"));
        at_once(look, undo(format!("reports/{id}"), t!("admin.name.kept")))
    });
    let replace = ui::button_look("", Icon::Pencil, t!("admin.name.replace"))
        .on_press(move || popup::open(t!("admin.name.replace"), move || name_form(id)));
    let locked = summary.replaced_name.as_ref().map(|old| {
        let restore = undo(format!("players/{id}/name"), t!("admin.name.restored"));
        let unlock = undo(format!("players/{id}/name-lock"), t!("admin.name.unlocked"));
        let parts = vec![
            ui::paragraph("admin-name", t!("admin.name.was", name = old)),
            after_asking("", Icon::Undo, "admin.name.restore", old, restore),
            after_asking("", Icon::Key, "admin.name.unlock", &summary.player.name, unlock),
        ];
        ui::div("card stacked", parts)
    });
    vec![ui::maybe(keep), replace, ui::maybe(locked)].into_any()
}

fn name_form(id: PlayerId) -> AnyView {
    let change = Change::new(Method::PUT, format!("players/{id}/name"), t!("admin.name.replaced"));
    let field = Field {
        id: "new-name",
        label: t!("admin.name.new"),
        action: t!("admin.name.go"),
        purpose: t!("admin.name.purpose"),
        value: Signal::stored(String::new()),
        draft: None,
    };
    field.view(move |typed| {
        let name = Some(typed).filter(|name| !name.trim().is_empty());
        let change = change.clone().with(json(&NewName { name }));
        async move {
            change.send().await.map_err(text::error)?;
            popup::close_after_press();
            Ok(String::new())
        }
    })
}

fn role_buttons(summary: &PlayerSummary) -> AnyView {
    let button = |icon, key, role| {
        let path = format!("players/{}/role", summary.player.id);
        let change =
            Change::new(Method::PUT, path, t!("admin.saved")).with(json(&NewRole { role }));
        after_asking("", icon, key, &summary.player.name, change)
    };
    let remove = || button(Icon::Minus, "admin.role.remove", None);
    match summary.role {
        None => button(Icon::Crown, "admin.role.make_moderator", Some(Role::Moderator)),
        Some(Role::Moderator) => {
            vec![button(Icon::Crown, "admin.role.make_owner", Some(Role::Owner)), remove()]
                .into_any()
        }
        Some(Role::Owner) => remove(),
    }
}

fn ban_button(summary: &PlayerSummary) -> AnyView {
    let path = format!("players/{}/ban", summary.player.id);
    let name = &summary.player.name;
    if summary.is_banned {
        let change = Change::new(Method::DELETE, path, t!("admin.unban.done"));
        after_asking("", Icon::Undo, "admin.unban", name, change)
    } else {
        let change = Change::new(Method::PUT, path, t!("admin.ban.done"));
        after_asking("danger", Icon::Block, "admin.ban", name, change)
    }
}
