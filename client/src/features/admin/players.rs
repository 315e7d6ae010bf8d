//! Finding a player.

use leptos::prelude::*;

use super::parts::{self, Field, address_of, page};
use crate::{
    address,
    net::api::escaped,
    platform::browser,
    text::t,
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let name = RwSignal::new(address::query("name").unwrap_or_default());
    let only_banned = RwSignal::new(address::query("only").is_some());
    let query = Memo::new(move |_| {
        format!(
            "name={}{}",
            escaped(&name.read()),
            if only_banned.get() { "&only=banned" } else { "" }
        )
    });
    // So that Back from a player, and a reload, find the same list.
    Effect::new(move || browser::rename_address(&address_of(&format!("players?{}", query.read()))));
    let search = Field {
        id: "search",
        label: t!("admin.search"),
        action: t!("admin.search.go"),
        purpose: t!("admin.search.purpose"),
        value: name.into(),
        draft: None,
    };
    let search = search.view(move |typed| async move {
        name.set(typed.clone());
        Ok(typed)
    });
    let filter = ui::live(move || {
        let option = |title, is_banned| {
            ui::option(
                title,
                only_banned.get() == is_banned,
                Box::new(move || only_banned.set(is_banned)),
            )
        };
        ui::div(
            "tabs",
            vec![option(t!("admin.search.all"), false), option(t!("admin.tag.banned"), true)],
        )
    });
    let list = ui::each(
        move || vec![query.get()],
        |query| parts::players(format!("players?{query}&"), t!("admin.search.none")),
    );
    page(t!("admin.players"), vec![search, ui::div("stacked", vec![filter, list])])
}

pub fn staff() -> AnyView {
    let find = ui::button_look("accent", Icon::Plus, t!("admin.staff.add"))
        .leads_to(address_of("players"));
    let list = parts::players("players?only=staff&".into(), t!("admin.search.none"));
    page(t!("admin.staff"), vec![ui::paragraph("", t!("admin.staff.detail")), list, find])
}
