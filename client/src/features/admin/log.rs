//! Who did what.

use leptos::prelude::*;
use parlor_shared::protocol::{Player, api::LogEntry};

use super::parts::{List, address_of, page};
use crate::{
    text::{format, t},
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let list = List {
        path: "log?".into(),
        id: |entry: &LogEntry| entry.id,
        row,
        if_empty: t!("admin.log.none"),
    };
    page(t!("admin.log"), vec![list.view()])
}

/// Isolated, so that a name's direction of writing cannot turn the sentence around.
fn name(player: &Player) -> String {
    match &*player.name {
        "" => t!("person.unnamed", id = player.id),
        name => format!("\u{2068}{name}\u{2069}"),
    }
}

/// It leads to where the act can be undone.
fn row(entry: &LogEntry) -> AnyView {
    let player = entry.player.as_ref();
    let act = t!(
        format!("admin.act.{}", <&str>::from(entry.act)),
        name = player.map(name).unwrap_or_default()
    );
    let by = entry.by.as_ref().map_or_else(|| t!("admin.log.operator"), name);
    let words = vec![
        ui::span("admin-name", act),
        ui::maybe(
            (!entry.text.is_empty()).then(|| ui::span("note admin-name", entry.text.clone())),
        ),
        ui::span("caption admin-name", format!("{by} · {}", format::moment(entry.at))),
    ];
    let words = ui::div("tile-text", words);
    let page = match (entry.run, player.filter(|player| !player.name.is_empty())) {
        (_, None) => return ui::div("row admin-entry", vec![words]),
        (Some(run), _) => format!("runs/{run}"),
        (None, Some(player)) => format!("players/{}", player.id),
    };
    ui::link("row admin-entry", address_of(&page), vec![words, Icon::Forward.view()])
}

#[cfg(test)]
mod tests {
    use parlor_shared::protocol::api::Act;
    use strum::IntoEnumIterator;

    use crate::text::tests::assert_catalogued;

    #[test]
    fn every_act_has_words() {
        assert_catalogued("admin.act", Act::iter().map(<&str>::from));
    }
}
