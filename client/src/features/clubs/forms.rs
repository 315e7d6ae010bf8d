//! The fields and buttons that the screens of clubs share.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::{ClubId, ErrorCode, api::Joining};
use web_sys::SubmitEvent;

use super::api::{self, Change};
use crate::{
    net::{Connection, api::Reply},
    text::{self, t},
    ui::{self, Icon, pending, popup},
};

/// One call at a time, so that a double tap cannot land on the button that undoes the first.
const CALL: &str = "club";
/// It is never the first thing to read, so it does not take the focus.
const MEMBER_NAME: &str = "member-name";

pub fn explain(code: ErrorCode) -> String {
    match code {
        ErrorCode::Forbidden => t!("club.error.forbidden"),
        ErrorCode::NotFound => t!("club.error.gone"),
        ErrorCode::Full => t!("club.error.full"),
        ErrorCode::LockedName => t!("club.error.locked_name"),
        code => text::error(code),
    }
}

/// Makes the call, and says why if it fails.
pub fn send(call: impl Future<Output = Reply<()>> + 'static) {
    pending::run(CALL, async move {
        if let Err(code) = call.await {
            popup::say(explain(code));
        }
        Ok(())
    });
}

/// `key` names the button, and with `.question` and `.detail` what it asks about `name`.
pub fn after_asking(
    icon: Icon,
    key: &'static str,
    name: &str,
    go: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    let question = t!(format!("{key}.question"), name = name);
    let go = Arc::new(go);
    ui::button_look("", icon, t!(key)).on_press(move || {
        popup::confirm(question.clone(), t!(format!("{key}.detail")), t!(key), go.clone());
    })
}

pub fn changing(club: ClubId, change: Change) -> impl Fn() + Send + Sync + 'static {
    move || send(api::apply(club, change.clone()))
}

pub fn name_field(id: &'static str, label: String, text: RwSignal<String>) -> AnyView {
    view! {
        <div class="field club-field">
            <label for=id>{label}</label>
            <input
                id=id
                dir="auto"
                autocomplete="off"
                required
                pattern=".*\\S.*"
                autofocus=id != MEMBER_NAME
                placeholder=t!("club.name.limit")
                prop:value=move || text.get()
                on:input=move |event| text.set(event_target_value(&event))
            />
        </div>
    }
    .into_any()
}

pub fn switch(label: String, is_on: RwSignal<bool>) -> AnyView {
    ui::switch_for(label, Box::new(move || is_on.get()), Box::new(move |on| is_on.set(on)))
}

/// A refusal shows under the fields, which keep what was typed.
pub fn form<Call: Future<Output = Reply<()>> + 'static>(
    fields: Vec<AnyView>,
    action: String,
    call: impl Fn() -> Call + 'static,
) -> AnyView {
    let refusal = RwSignal::new(None);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let call = call();
        pending::run(CALL, async move {
            refusal.try_set(None);
            refusal.try_set(call.await.err());
            Ok(())
        });
    };
    let note =
        ui::live(move || ui::maybe(refusal.get().map(|it| ui::paragraph("note", explain(it)))));
    view! {
        <form class="card stacked club-form" on:submit=submit>
            {fields}
            <div role="alert">{note}</div>
            <button class="button accent" aria-busy=|| pending::busy(CALL)>{action}</button>
        </form>
    }
    .into_any()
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
        form(
            vec![name_field("new-name", t!("club.new_name"), name)],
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
            name_field(MEMBER_NAME, t!("club.your_name"), self.name),
            ui::paragraph("caption", t!("club.your_name.detail")),
            switch(t!("club.may_watch"), self.may_watch),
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
