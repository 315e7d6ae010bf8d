//! What floats over every screen: watchers, invitations, questions and passing lines.

use leptos::prelude::*;

use crate::{
    features::{
        account,
        audience::{self, Audience},
        friends::{self, Friends},
        private_races::{self, LobbyState},
        site,
    },
    net::Connection,
    settings::Language,
    ui::{self, popup},
};

/// Follows friends, watchers and the private race, and gives what floats over every screen.
pub fn start(connection: Connection, language: ReadSignal<Language>) -> AnyView {
    Friends::provide(connection);
    LobbyState::provide(connection);
    Audience::provide(connection);
    account::guard(connection);
    let worded = ui::each(
        move || vec![language.get().code().to_owned()],
        |_| vec![audience::strip(), friends::callouts(), private_races::callout()].into_any(),
    );
    vec![account::welcome(connection, language), site::notice_bar(language), worded, popup::place()]
        .into_any()
}
