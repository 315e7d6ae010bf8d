//! The site's logo and texts.

use gloo_net::http::Method;
use leptos::prelude::*;
use parlor_shared::protocol::{
    ErrorCode, Site,
    api::{MAX_CONTACT, MAX_LOGO_BYTES, MAX_NOTICE, MAX_WELCOME, SiteTexts},
};
use wasm_bindgen::JsCast;
use web_sys::{Blob, Event, HtmlInputElement};

use super::{
    api::{self, Change},
    parts::{Field, after_asking, page},
};
use crate::{
    net::api::json,
    platform::{
        browser::{StorageKey, property},
        site,
    },
    text::{self, t},
    ui::{self, Icon, pending, popup},
};

pub fn screen() -> AnyView {
    let none = SiteTexts::default;
    let content = vec![
        logo(),
        text_field(
            "parlor.draft.notice",
            MAX_NOTICE,
            |site| site.notice,
            move |notice| SiteTexts { notice, ..none() },
        ),
        text_field(
            "parlor.draft.welcome",
            MAX_WELCOME,
            |site| site.welcome,
            move |welcome| SiteTexts { welcome, ..none() },
        ),
        text_field(
            "parlor.draft.contact",
            MAX_CONTACT,
            |site| site.contact,
            move |contact| SiteTexts { contact, ..none() },
        ),
        ui::paragraph("caption", t!("admin.site.flags")),
    ];
    page(t!("admin.site"), content)
}

fn text_field(
    draft: &'static str,
    most: usize,
    read: fn(Site) -> String,
    write: impl Fn(Option<String>) -> SiteTexts + 'static,
) -> AnyView {
    let name = draft.trim_start_matches("parlor.draft.");
    let save = Change::new(Method::PATCH, "site".into(), t!("admin.saved"));
    let field = Field {
        id: name,
        label: t!(format!("admin.site.{name}")),
        action: t!("name.save"),
        purpose: t!(format!("admin.site.{name}.purpose")),
        // A memo, so that a change of another text does not overwrite what is being typed.
        value: Memo::new(move |_| read(site::get())).into(),
        draft: Some(StorageKey::Session(draft)),
    };
    field.view(move |typed| {
        let save = save.clone().with(json(&write(Some(typed.clone()))));
        async move {
            match save.send().await {
                Ok(_) => Ok(typed.split_whitespace().collect::<Vec<_>>().join(" ")),
                Err(ErrorCode::TooLarge) => Err(t!("admin.too_long", count = most)),
                Err(ErrorCode::BadRequest) => Err(t!("admin.hidden_character")),
                Err(code) => Err(text::error(code)),
            }
        }
    })
}

fn logo() -> AnyView {
    let present = ui::live(|| {
        let Some(path) = site::get().logo else { return ui::nothing() };
        let remove = Change::new(Method::DELETE, "site/logo".into(), t!("admin.saved"));
        let remove = after_asking("small", Icon::Bin, "admin.logo.remove", "", remove);
        view! { <div class="admin-verdict"><img class="admin-logo" src=path alt=t!("admin.logo") /> {remove}</div> }
            .into_any()
    });
    let refusal = RwSignal::new(None);
    let upload = move |event: Event| {
        let field: HtmlInputElement = event_target(&event);
        let Ok(file) = property(&property(&field, "files"), "0").dyn_into::<Blob>() else { return };
        // Otherwise choosing the same file again would raise no event.
        field.set_value("");
        pending::run("logo", async move {
            refusal.try_set(send_logo(file).await.err());
            Ok(())
        });
    };
    let picker = view! {
        <label class="button" aria-busy=|| pending::busy("logo")>
            {Icon::File.view()} {t!("admin.logo.choose")}
            <input class="unseen" type="file" accept="image/png,image/jpeg" on:change=upload />
        </label>
        <small aria-live="polite" class:bad=move || refusal.read().is_some()>
            {move || refusal.get().unwrap_or_else(|| t!("admin.logo.purpose"))}
        </small>
    };
    ui::div(
        "card stacked admin-picker",
        vec![ui::span("", t!("admin.logo")), present, picker.into_any()],
    )
}

async fn send_logo(file: Blob) -> Result<(), String> {
    let fits = file.size() <= MAX_LOGO_BYTES as f64;
    match if fits { api::upload_logo(file).await } else { Err(ErrorCode::TooLarge) } {
        Ok(()) => popup::say(t!("admin.saved")),
        Err(ErrorCode::TooLarge) => {
            return Err(t!("admin.logo.too_large", size = MAX_LOGO_BYTES >> 20));
        }
        Err(ErrorCode::BadRequest) => return Err(t!("admin.logo.unreadable")),
        Err(code) => return Err(text::error(code)),
    }
    Ok(())
}
