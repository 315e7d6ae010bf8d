//! The way from a chat app's browser, which keeps cookies of its own, to the phone's.

use leptos::prelude::*;

use crate::{
    address,
    text::t,
    ui::{CopyField, Icon, maybe},
};

/// What chat apps, and Android's embedded browser, put in the user agent. Some put nothing.
const APP_MARKS: [&str; 8] =
    ["FBAN", "FB_IAB", "Instagram", "Line/", "MicroMessenger", "Telegram", "musical_ly", "; wv)"];

fn user_agent() -> String {
    window().navigator().user_agent().unwrap_or_default()
}

pub fn is_in_an_app() -> bool {
    let agent = user_agent();
    APP_MARKS.iter().any(|mark| agent.contains(mark))
}

pub fn is_on_phone() -> bool {
    for_own_browser("https://", &user_agent()).is_some()
}

/// A button, and the link to copy, since an app may ignore the button.
pub fn ways_to_open(address: &str) -> AnyView {
    let link = address::in_full(address);
    let open = for_own_browser(&link, &user_agent()).map(|href| {
        view! { <a class="button primary" href=href>{Icon::Share.view()} {t!("browser.open")}</a> }
            .into_any()
    });
    let text = Signal::stored(link);
    let label = t!("browser.link");
    let purpose = t!("browser.link.purpose");
    view! { {maybe(open)} <CopyField id="own-browser" icon=Icon::Copy label purpose text /> }
        .into_any()
}

/// The form of a link that an app hands to the system, and does not open itself.
fn for_own_browser(link: &str, user_agent: &str) -> Option<String> {
    let (scheme, rest) = link.split_once("://")?;
    if user_agent.contains("Android") {
        Some(format!("intent://{rest}#Intent;scheme={scheme};end"))
    } else if user_agent.contains("iPhone") || user_agent.contains("iPad") {
        Some(format!("x-safari-{link}"))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::for_own_browser;

    #[test]
    fn each_system_has_its_own_form_of_a_link() {
        let on = |system| for_own_browser("https://example.org/recover#AB", system);
        assert_eq!(
            on("Android").unwrap(),
            "intent://example.org/recover#AB#Intent;scheme=https;end"
        );
        assert_eq!(on("iPhone").unwrap(), "x-safari-https://example.org/recover#AB");
        assert_eq!(on("Windows"), None);
    }
}
