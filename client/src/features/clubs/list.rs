//! The player's clubs, and the ways into another.

use leptos::prelude::*;
use parlor_shared::protocol::api::{ClubSummary, NewClub};

use super::{
    api,
    forms::{self, JoiningFields},
};
use crate::{
    address,
    features::account,
    net::Remote,
    platform::navigation,
    text::t,
    ui::{self, Icon, popup},
};

pub fn screen() -> AnyView {
    let own = ui::when_loaded(Remote::new(api::own_clubs), |clubs: Vec<ClubSummary>| {
        if clubs.is_empty() {
            return ui::notice(
                Icon::Trophy,
                t!("club.none"),
                t!("club.none.detail"),
                ui::nothing(),
            );
        }
        ui::div("cards", clubs.iter().map(super::tile).collect())
    });
    let make = ui::button_look("accent large", Icon::Plus, t!("club.make"))
        .on_press(|| popup::open(t!("club.make"), new_club));
    let open = |code: String| navigation::go(&address::join_club(&code));
    let by_code =
        ui::code_form(t!("club.have_code"), t!("friends.find"), String::new(), Box::new(open));
    ui::page(t!("clubs"), address::HOME.into(), vec![own, make, by_code].into_any())
}

fn new_club() -> AnyView {
    let name = RwSignal::default();
    let needs_approval = RwSignal::new(false);
    let maker = JoiningFields::new();
    let fields = vec![
        ui::form::name_field("club-name", t!("club.name"), name, ui::form::Need::First),
        maker.view(),
        ui::form::switch(t!("club.needs_approval"), needs_approval),
    ];
    forms::CALLS.form(fields, t!("club.create"), move || {
        let wanted = NewClub {
            name: name.get_untracked(),
            needs_approval: needs_approval.get_untracked(),
            maker: maker.value(),
        };
        async move {
            let typed = wanted.name.clone();
            let club = api::create(wanted).await?;
            if account::was_cut(&typed, &club.name) {
                popup::say(t!("name.cut"));
            }
            account::remind_again();
            popup::close_after_press();
            navigation::go(&address::club(club.id));
            Ok(())
        }
    })
}
