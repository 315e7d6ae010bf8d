//! Invitations to a members-only site.

use gloo_net::http::Method;
use leptos::prelude::*;
use parlor_shared::{
    day::Timestamp,
    protocol::{
        ErrorCode,
        api::{MAX_INVITATION_NOTE, NewSiteInvitation, SiteInvitation},
    },
};

use super::{
    api::{self, Change},
    parts::{Field, after_asking, page},
};
use crate::{
    address,
    net::{Connection, api::json},
    platform::site,
    text::{self, format, t},
    ui::{self, Icon},
};

const DAYS: [Option<u32>; 4] = [Some(1), Some(7), Some(30), None];
const USES: [Option<u32>; 4] = [Some(1), Some(10), Some(50), None];

pub fn screen() -> AnyView {
    let connection = Connection::get();
    let if_open = ui::live(|| {
        ui::maybe((!site::get().is_members_only).then(|| {
            let link = ui::button_look("accent", Icon::Share, t!("admin.invitations.share_site"))
                .on_press(|| ui::share(address::in_full(address::HOME)));
            ui::div("stacked", vec![ui::paragraph("note", t!("admin.invitations.open")), link])
        }))
    });
    let list = ui::when_loaded(api::polled("invitations"), move |all: Vec<SiteInvitation>| {
        let now = untrack(|| connection.time());
        ui::div("stacked", all.iter().map(|invitation| card(invitation, now)).collect())
    });
    page(t!("admin.invitations"), vec![if_open, form(), list])
}

fn form() -> AnyView {
    let days = RwSignal::new(DAYS[1]);
    let max_uses = RwSignal::new(USES[2]);
    let invite = Change::new(Method::POST, "invitations".into(), t!("admin.invitations.made"));
    let field = Field {
        id: "invitation-note",
        label: t!("admin.invitations.note"),
        action: t!("admin.invitations.make"),
        purpose: t!("admin.invitations.note.purpose"),
        value: Signal::stored(String::new()),
        draft: None,
    };
    let field = field.view(move |note| {
        let wanted = NewSiteInvitation {
            note,
            days: days.get_untracked(),
            max_uses: max_uses.get_untracked(),
        };
        let invite = invite.clone().with(json(&wanted));
        async move {
            invite.send().await.map(|_| String::new()).map_err(|code| match code {
                ErrorCode::TooLarge => t!("admin.too_long", count = MAX_INVITATION_NOTE),
                code => text::error(code),
            })
        }
    });
    let choices = vec![
        choice(t!("admin.invitations.days"), days, DAYS),
        choice(t!("admin.invitations.uses"), max_uses, USES),
        field,
    ];
    ui::section(t!("admin.invitations.new"), ui::nothing(), choices)
}

fn choice(label: String, chosen: RwSignal<Option<u32>>, values: [Option<u32>; 4]) -> AnyView {
    let options = ui::live(move || {
        let option = |value: Option<u32>| {
            let title =
                value.map_or_else(|| t!("admin.invitations.unlimited"), |it| it.to_string());
            ui::option(title, chosen.get() == value, Box::new(move || chosen.set(value)))
        };
        Vec::from(values.map(option)).into_any()
    });
    view! {
        <div>
            {ui::span("caption", label.clone())}
            <div class="tabs admin-choice" role="group" aria-label=label>{options}</div>
        </div>
    }
    .into_any()
}

fn card(invitation: &SiteInvitation, now: Timestamp) -> AnyView {
    let SiteInvitation { code, note, expires_at, max_uses, uses, .. } = invitation;
    let title = if note.is_empty() { t!("admin.invitations.unnamed") } else { note.clone() };
    let used = match max_uses {
        Some(most) => t!("admin.invitations.used_of", used = uses, most = most),
        None => t!("admin.invitations.used", used = uses),
    };
    let has_expired = expires_at.is_some_and(|at| at <= now);
    let ends = match expires_at.map(format::moment) {
        Some(when) if has_expired => t!("admin.invitations.expired", when = when),
        Some(when) => t!("admin.invitations.until", when = when),
        None => t!("admin.invitations.lasting"),
    };
    let withdraw = Change::new(
        Method::DELETE,
        format!("invitations/{code}"),
        t!("admin.invitations.withdrawn"),
    );
    let withdraw = after_asking("small", Icon::Bin, "admin.invitations.withdraw", &title, withdraw);
    let heading = if has_expired || Some(uses) == max_uses.as_ref() {
        ui::captioned(title, t!("admin.invitations.over"))
    } else {
        let groups: Vec<_> = code.as_bytes().chunks(4).map(String::from_utf8_lossy).collect();
        ui::code_card(title, groups.join("-"), &format!("{}#{code}", address::JOIN))
    };
    let terms = ui::div("tile-text", vec![ui::span("caption", used), ui::span("caption", ends)]);
    ui::div("card admin-invitation", vec![heading, ui::div("admin-verdict", vec![terms, withdraw])])
}
