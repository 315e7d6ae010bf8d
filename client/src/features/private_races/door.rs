//! Asks a player for their name in a race.

use leptos::prelude::*;

use super::{
    api::{self, CALLS, Change},
    state::LobbyState,
    titles,
};
use crate::{
    net::Remote,
    platform::navigation::parameter,
    text::t,
    ui::{
        self, Icon,
        form::{self, Need},
        popup,
    },
};

/// The name begins empty, or a class would enter under the names that its guests were given.
pub fn view(lobby_state: LobbyState) -> AnyView {
    let code = parameter("race");
    let race = Remote::new(move || api::lobby(code.get()));
    let heading = ui::live(move || {
        ui::maybe(race.value().map(|lobby| {
            let detail = match lobby.counts.present {
                0 => titles::deal(&lobby),
                count => t!("race.door.present", count = count),
            };
            ui::notice(Icon::Trophy, titles::race(&lobby), detail, ui::nothing())
        }))
    });
    let name = RwSignal::new(String::new());
    let fields = vec![
        form::name_field("entrant-name", t!("race.door.name"), name, Need::First),
        ui::paragraph("caption", t!("race.door.detail")),
    ];
    let form = CALLS.form(fields, t!("race.join"), move || {
        let call = api::apply(code.get_untracked(), Change::OwnName(name.get_untracked()));
        async move { call.await.map(|()| lobby_state.retry()) }
    });
    // Under the form, so that nothing moves under a finger when it arrives.
    ui::div("stacked", vec![form, heading])
}

/// A sheet that asks for a new name, and makes a change of it.
pub fn rename(
    code: String,
    present: String,
    change: impl Fn(String) -> Change + Copy + Send + Sync + 'static,
) {
    popup::open(t!("race.rename"), move || {
        let name = RwSignal::new(present.clone());
        let code = code.clone();
        let field = form::name_field("new-name", t!("race.name"), name, Need::First);
        CALLS.form(vec![field], t!("name.save"), move || {
            let call = api::apply(code.clone(), change(name.get_untracked()));
            async move { call.await.map(|()| popup::close_after_press()) }
        })
    });
}
