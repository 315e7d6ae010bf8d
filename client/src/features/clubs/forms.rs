//! The fields and buttons that the screens of clubs share.

use leptos::prelude::*;
use parlor_shared::protocol::{ClubId, ErrorCode, api::Joining};

use super::api::{self, Change};
use crate::{
    net::{Connection, api::Reply},
    text::{self, t},
    ui::{
        self,
        form::{self, Calls, Need},
        popup,
    },
};

/// One call at a time, so that a double tap cannot land on the button that undoes the first.
pub const CALLS: Calls = Calls { name: "club", explain };

pub fn explain(code: ErrorCode) -> String {
    match code {
        ErrorCode::Forbidden => t!("club.error.forbidden"),
        ErrorCode::NotFound => t!("club.error.gone"),
        ErrorCode::Full => t!("club.error.full"),
        ErrorCode::LockedName => t!("club.error.locked_name"),
        code => text::error(code),
    }
}

pub fn send(call: impl Future<Output = Reply<()>> + 'static) {
    CALLS.send(call);
}

pub fn changing(club: ClubId, change: Change) -> impl Fn() + Send + Sync + 'static {
    move || send(api::apply(club, change.clone()))
}

/// A sheet that asks for a name, and makes a change of it.
pub fn rename(
    club: ClubId,
    title: String,
    present: String,
    change: impl Fn(String) -> Change + Copy + Send + Sync + 'static,
) {
    popup::open(title, move || {
        let name = RwSignal::new(present.clone());
        CALLS.form(
            vec![form::name_field("new-name", t!("club.new_name"), name, Need::First)],
            t!("name.save"),
            move || async move {
                api::apply(club, change(name.get_untracked())).await?;
                popup::close_after_press();
                Ok(())
            },
        )
    });
}

/// What someone is asked as they enter a club.
#[derive(Clone, Copy)]
pub struct JoiningFields {
    name: RwSignal<String>,
    may_watch: RwSignal<bool>,
    connection: Connection,
}

impl JoiningFields {
    /// The name begins empty, or a class would join under the names that its guests were given.
    pub fn new() -> Self {
        Self {
            name: RwSignal::default(),
            may_watch: RwSignal::new(false),
            connection: Connection::get(),
        }
    }

    pub fn view(self) -> AnyView {
        vec![
            form::name_field("member-name", t!("club.your_name"), self.name, Need::Required),
            ui::paragraph("caption", t!("club.your_name.detail")),
            form::switch(t!("club.may_watch"), self.may_watch),
        ]
        .into_any()
    }

    /// A player who gives their own name has it changed in the club when they change it.
    pub fn value(self) -> Joining {
        let own = self.connection.me.get_untracked().map(|me| me.name);
        let name = Some(self.name.get_untracked()).filter(|name| Some(name) != own.as_ref());
        Joining { name, may_watch: self.may_watch.get_untracked() }
    }
}
