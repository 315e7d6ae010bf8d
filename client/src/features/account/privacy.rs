//! Who may watch the player.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::Audience;

use super::api;
use crate::{
    address,
    net::Connection,
    text::t,
    ui::{self, CopyField, Icon, pending, popup},
};

const AUDIENCES: [Audience; 3] = [Audience::Friends, Audience::Link, Audience::Nobody];

pub fn section() -> AnyView {
    let connection = Connection::get();
    let chosen = Memo::new(move |_| connection.me.get().map(|me| me.audience));
    let text = |audience: Audience, part| t!(format!("privacy.{}{part}", <&str>::from(audience)));
    let option = move |audience| {
        let choose = move || {
            pending::run("set audience", async move {
                api::set_audience(audience).await.map(|me| connection.me.set(Some(me)))
            });
        };
        ui::option(text(audience, ""), chosen.get() == Some(audience), Box::new(choose))
    };
    let options = view! {
        <div class="tabs" aria-busy=|| pending::busy("set audience")>
            {move || Vec::from(AUDIENCES.map(option))}
        </div>
    };
    let meaning = ui::live(move || {
        ui::maybe(chosen.get().map(|chosen| ui::paragraph("caption", text(chosen, ".detail"))))
    });
    let watch_link = ui::live(move || {
        ui::maybe((chosen.get() == Some(Audience::Link)).then(|| watch_link(connection)))
    });
    ui::section(t!("privacy"), ui::nothing(), vec![options.into_any(), meaning, watch_link])
}

fn watch_link(connection: Connection) -> AnyView {
    let text = Signal::derive(move || {
        let watch = connection.me.get().map(|me| address::watch(&me.watch_code));
        watch.as_deref().map(address::in_full).unwrap_or_default()
    });
    let replace = move || {
        pending::run("replace watch code", async move {
            connection.me.set(Some(api::replace_watch_code().await?));
            popup::say(t!("privacy.replaced"));
            Ok(())
        });
    };
    let replace = ui::button_look("", Icon::Restart, t!("privacy.replace")).on_press(move || {
        let question = t!("privacy.replace.question");
        let detail = t!("privacy.replace.detail");
        popup::confirm(question, detail, t!("privacy.replace"), Arc::new(replace));
    });
    let label = t!("share.label");
    let purpose = t!("share.purpose");
    view! { <CopyField id="watch-link" icon=Icon::Eye label purpose text /> {replace} }.into_any()
}
