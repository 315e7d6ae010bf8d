//! What the screens of the owner's page share.

use std::sync::Arc;

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use parlor_shared::protocol::{
    Player, Review,
    api::{PlayerRun, PlayerSummary},
};
use web_sys::SubmitEvent;

use super::api::{self, Answer, Change};
use crate::{
    address,
    games::{self, emblem},
    net::api::PAGE_LENGTH,
    platform::browser::StorageKey,
    text::{format, t},
    ui::{self, ButtonLook, Icon, pending, popup},
};

/// One at a time, so that a double tap cannot land on the button that undoes the first.
const DECISION: &str = "admin";
const DOUBLE_TAP_MS: u32 = 500;

pub fn address_of(page: &str) -> String {
    format!("{}/{page}", address::ADMIN)
}

pub fn page(title: String, content: Vec<AnyView>) -> AnyView {
    ui::page(title, address::ADMIN.into(), content.into_any())
}

pub fn at_once(look: ButtonLook, change: Change) -> AnyView {
    look.calls(DECISION, move || change.clone().make())
}

/// `key` names the button, and with `.question` and `.detail` what it asks about `name`.
pub fn after_asking(
    class: &'static str,
    icon: Icon,
    key: &'static str,
    name: &str,
    change: Change,
) -> AnyView {
    let question = t!(format!("{key}.question"), name = name);
    ui::button_look(class, icon, t!(key)).on_press(move || {
        let change = change.clone();
        let go = move || pending::run(DECISION, change.clone().make());
        popup::confirm(question.clone(), t!(format!("{key}.detail")), t!(key), Arc::new(go));
    })
}

/// A list that the server gives a page at a time.
pub struct List<T> {
    /// It ends in `?` or `&`.
    pub path: String,
    pub id: fn(&T) -> i64,
    pub row: fn(&T) -> AnyView,
    pub if_empty: String,
}

impl<T: Answer> List<T> {
    pub fn view(self) -> AnyView {
        ui::div("rows", vec![Arc::new(self).before(i64::MAX)])
    }

    fn before(self: Arc<Self>, before: i64) -> AnyView {
        let page = api::remote(&format!("{}before={before}&limit={PAGE_LENGTH}", self.path));
        ui::when_loaded(page, move |rows: Vec<T>| {
            if rows.is_empty() && before == i64::MAX {
                return ui::paragraph("caption", self.if_empty.clone());
            }
            let last = rows.last().filter(|_| rows.len() == PAGE_LENGTH as usize).map(self.id);
            let list = self.clone();
            // By key, so that the next page follows this one's last row when that changes.
            let rest = ui::each(
                move || Vec::from_iter(last.map(|id| id.to_string())),
                move |_| {
                    let list = list.clone();
                    ui::more(Arc::new(move || list.clone().before(last.unwrap_or(0))))
                },
            );
            vec![rows.iter().map(self.row).collect::<Vec<_>>().into_any(), rest].into_any()
        })
    }
}

pub fn players(path: String, if_empty: String) -> AnyView {
    List { path, id: |row: &PlayerSummary| row.player.id.0, row: player_row, if_empty }.view()
}

pub fn runs(path: String, if_empty: String) -> AnyView {
    List { path, id: |row: &PlayerRun| row.run.id.0, row: run_row, if_empty }.view()
}

pub fn tags(summary: &PlayerSummary) -> AnyView {
    let tags = [
        summary.role.map(|role| t!(format!("admin.role.{}", <&str>::from(role)))),
        summary.is_banned.then(|| t!("admin.tag.banned")),
        summary.replaced_name.as_ref().map(|_| t!("admin.tag.locked")),
        (summary.reports > 0).then(|| t!("admin.reports", count = summary.reports)),
    ];
    let tags = tags.into_iter().flatten().map(|tag| ui::span("tag", tag));
    let reported_as =
        summary.reported_as.as_ref().map(|name| t!("admin.name.reported_as", name = name));
    ui::div(
        "admin-tags",
        tags.chain(reported_as.map(|line| ui::span("admin-name", line))).collect(),
    )
}

pub fn review_state(review: Review) -> String {
    match review {
        Review::Held => t!("admin.tag.held"),
        Review::Struck => t!("admin.tag.struck"),
    }
}

/// Whole, since it is what a moderator judges.
pub fn whole_name(player: &Player) -> AnyView {
    view! { <strong class="admin-name"><bdi>{player.name.clone()}</bdi></strong> }.into_any()
}

pub fn joined(summary: &PlayerSummary) -> AnyView {
    let when = format::moment(summary.created_at);
    ui::span("caption", t!("admin.joined", id = summary.player.id, when = when))
}

fn player_row(summary: &PlayerSummary) -> AnyView {
    let words =
        ui::div("tile-text", vec![whole_name(&summary.player), joined(summary), tags(summary)]);
    let parts = vec![ui::avatar(&summary.player), words, Icon::Forward.view()];
    ui::link("row", address_of(&format!("players/{}", summary.player.id)), parts)
}

fn run_row(PlayerRun { player, run, result }: &PlayerRun) -> AnyView {
    let Some(game) = games::find(&run.game) else { return ui::nothing() };
    let words =
        ui::div("tile-text", vec![whole_name(player), ui::span("caption", game.full_title(run))]);
    let review = ui::maybe(result.review.map(|review| ui::span("tag", review_state(review))));
    let figure = ui::div("figure", vec![ui::span("", format::outcome(&result.outcome)), review]);
    let mut parts = vec![emblem(game), words, figure];
    if result.leaderboard.is_none() && result.review.is_none() {
        return ui::div("row", parts);
    }
    parts.push(Icon::Forward.view());
    ui::link("row", address_of(&format!("runs/{}", run.id)), parts)
}

/// A line of text, and the button that sends it.
pub struct Field {
    pub id: &'static str,
    pub label: String,
    pub action: String,
    pub purpose: String,
    pub value: Signal<String>,
    /// A text of several lines is kept here until it is sent, through Back and a reload.
    pub draft: Option<StorageKey>,
}

impl Field {
    /// `submit` gives what the field then holds, or why the text was refused.
    pub fn view<Call: Future<Output = Result<String, String>> + 'static>(
        self,
        submit: impl Fn(String) -> Call + 'static,
    ) -> AnyView {
        let Self { id, label, action, purpose, value, draft } = self;
        let typed =
            RwSignal::new(draft.and_then(StorageKey::get).unwrap_or_else(|| value.get_untracked()));
        Effect::watch(move || value.get(), move |value, _, _| typed.set(value.clone()), false);
        let refusal = RwSignal::new(None);
        let send = move |event: SubmitEvent| {
            event.prevent_default();
            let call = submit(typed.get_untracked());
            pending::run(id, async move {
                let answer = call.await;
                refusal.try_set(answer.clone().err());
                if let Ok(text) = answer {
                    typed.try_set(text);
                    draft.into_iter().for_each(StorageKey::clear);
                    // A quick answer must not let the second half of a double tap send an empty field.
                    TimeoutFuture::new(DOUBLE_TAP_MS).await;
                }
                Ok(())
            });
        };
        let note = move |event| {
            let text = event_target_value(&event);
            if let Some(draft) = draft {
                draft.set(&text);
            }
            typed.set(text);
        };
        let field = if draft.is_some() {
            view! { <textarea id=id rows="3" dir="auto" prop:value=typed on:input=note /> }
                .into_any()
        } else {
            view! { <input id=id autocomplete="off" prop:value=typed on:input=note /> }.into_any()
        };
        view! {
            <form class="card field" on:submit=send>
                <label for=id>{label}</label>
                {field}
                <button class="button" aria-busy=move || pending::busy(id)>{action}</button>
                <small aria-live="polite" class:bad=move || refusal.read().is_some()>
                    {move || refusal.get().unwrap_or_else(|| purpose.clone())}
                </small>
            </form>
        }
        .into_any()
    }
}
