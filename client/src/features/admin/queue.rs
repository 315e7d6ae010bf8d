//! What waits for a moderator.

use leptos::prelude::*;

use super::parts::{page, players, runs};
use crate::{text::t, ui};

pub fn screen() -> AnyView {
    let section = |title, list| ui::section(title, ui::nothing(), vec![list]);
    let content = vec![
        section(t!("admin.queue.names"), players("reports?".into(), t!("admin.queue.names.none"))),
        section(
            t!("admin.queue.results"),
            runs("reported-runs?".into(), t!("admin.queue.results.none")),
        ),
        section(t!("admin.queue.held"), runs("flagged?".into(), t!("admin.queue.held.none"))),
    ];
    page(t!("admin.queue"), content)
}
