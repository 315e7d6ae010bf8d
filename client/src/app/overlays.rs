//! What floats over every screen: watchers, invitations, questions and passing lines.

use leptos::prelude::*;

use crate::{
    features::{
        account,
        audience::{self, Audience},
        friends::{self, Company},
        private_races::Party,
    },
    net::Link,
    settings::Language,
    ui::{self, popup},
};

/// Follows friends, watchers and the private race, and gives what floats over every screen.
pub fn attend(link: Link, language: ReadSignal<Language>) -> AnyView {
    Company::provide(link);
    Party::provide(link);
    Audience::provide(link);
    account::guard(link);
    let worded = ui::each(
        move || vec![language.get().code().to_owned()],
        |_| vec![audience::strip(), friends::stack()].into_any(),
    );
    vec![worded, popup::place()].into_any()
}
