//! The way to the owner's page, with a count of what waits there.

use leptos::prelude::*;
use parlor_shared::protocol::api::Queue;

use crate::{
    address,
    net::{Connection, Remote, api},
    platform::browser,
    text::t,
    ui::{self, Icon, lazy},
};

const POLL_MS: u32 = 20_000;

pub fn button() -> AnyView {
    let connection = Connection::get();
    let is_staff = Memo::new(move |_| connection.me.get().is_some_and(|me| me.role.is_some()));
    ui::live(move || {
        ui::maybe(is_staff.get().then(|| untrack(|| ui::when_ready(lazy!(extras, with_badge())))))
    })
}

fn with_badge() -> AnyView {
    let waiting = Remote::new(|| async {
        let Queue { names, results, held_runs } = api::read(api::get("admin/queue").await?)?;
        Ok(names + results + held_runs)
    });
    browser::every(POLL_MS, move || {
        if !document().hidden() {
            waiting.refetch();
        }
    });
    let badge = ui::live(move || {
        let count = waiting.value().filter(|&count| count > 0);
        ui::maybe(count.map(|count| {
            let words = ui::span("unseen", t!("home.manage.waiting"));
            vec![ui::span("waiting-count", count.to_string()), words].into_any()
        }))
    });
    let parts = vec![Icon::Crown.view(), ui::span("unseen", t!("home.manage")), badge];
    ui::link("button round manage", address::ADMIN.into(), parts)
}
