//! Forms, and buttons that ask first.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::ErrorCode;
use web_sys::SubmitEvent;

use super::{
    icon::Icon,
    parts::{button_look, live, maybe, paragraph},
    pending, popup,
    switch::switch_for,
};
use crate::{net::api::Reply, text::t};

/// A feature's calls, of which one is made at a time, with its own words for their refusals.
#[derive(Clone, Copy)]
pub struct Calls {
    pub name: &'static str,
    pub explain: fn(ErrorCode) -> String,
}

impl Calls {
    /// Makes the call, and says why if it fails.
    pub fn send(self, call: impl Future<Output = Reply<()>> + 'static) {
        pending::run(self.name, async move {
            if let Err(code) = call.await {
                popup::say((self.explain)(code));
            }
            Ok(())
        });
    }

    /// A refusal shows under the fields, which keep what was typed.
    pub fn form<Call: Future<Output = Reply<()>> + 'static>(
        self,
        fields: Vec<AnyView>,
        action: String,
        call: impl Fn() -> Call + 'static,
    ) -> AnyView {
        let refusal = RwSignal::new(None);
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            let call = call();
            pending::run(self.name, async move {
                refusal.try_set(None);
                refusal.try_set(call.await.err());
                Ok(())
            });
        };
        let note =
            live(move || maybe(refusal.get().map(|it| paragraph("note", (self.explain)(it)))));
        view! {
            <form class="card stacked form" on:submit=submit>
                {fields}
                <div class="stacked form-end">
                    <div role="alert">{note}</div>
                    <button class="button accent" aria-busy=move || pending::busy(self.name)>{action}</button>
                </div>
            </form>
        }
        .into_any()
    }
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
    button_look("", icon, t!(key)).on_press(move || {
        popup::confirm(question.clone(), t!(format!("{key}.detail")), t!(key), go.clone());
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Optional,
    Required,
    /// Required, and it takes the focus.
    First,
}

pub fn name_field(id: &'static str, label: String, text: RwSignal<String>, need: Need) -> AnyView {
    view! {
        <div class="field form-field">
            <label for=id>{label}</label>
            <input
                id=id
                dir="auto"
                autocomplete="off"
                required=need != Need::Optional
                pattern=".*\\S.*"
                autofocus=need == Need::First
                placeholder=t!("name.limit")
                prop:value=move || text.get()
                on:input=move |event| text.set(event_target_value(&event))
            />
        </div>
    }
    .into_any()
}

pub fn switch(label: String, is_on: RwSignal<bool>) -> AnyView {
    switch_for(label, Box::new(move || is_on.get()), Box::new(move |on| is_on.set(on)))
}
