//! What the site stores about a player, and who sees it.

use leptos::prelude::*;

use crate::{address, platform::site, text::t, ui};

/// Each with how many points it has.
const SECTIONS: [(&str, u8); 4] = [("stored", 5), ("players", 6), ("staff", 3), ("keeping", 4)];

pub fn screen() -> AnyView {
    ui::with_feature_files("privacy_policy", || {
        let contact = ui::live(|| match site::get().contact {
            contact if contact.is_empty() => ui::nothing(),
            contact => ui::paragraph("note", t!("site.contact", contact = contact)),
        });
        let intro = ui::paragraph("", t!("privacy_policy", site = site::name()));
        let content = [intro].into_iter().chain(SECTIONS.map(section)).chain([contact]);
        ui::page(t!("site.privacy"), address::HOME.into(), ui::div("policy", content.collect()))
    })
}

fn section((name, points): (&str, u8)) -> AnyView {
    let point = |number| view! { <li>{t!(format!("privacy_policy.{name}.{number}"))}</li> };
    let list = view! { <ul class="card">{(1..=points).map(point).collect_view()}</ul> }.into_any();
    ui::section(t!(format!("privacy_policy.{name}")), ui::nothing(), vec![list])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{find, tests::assert_catalogued};

    #[test]
    fn every_point_is_shown() {
        for (name, points) in SECTIONS {
            assert_catalogued(&format!("privacy_policy.{name}"), 1..=points);
            assert_eq!(find(&format!("privacy_policy.{name}.{}", points + 1)), None);
        }
    }
}
