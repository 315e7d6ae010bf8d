//! Choosing among Stack's many modes by rule and size.

use leptos::prelude::*;
use parlor_shared::{
    game::Game,
    games::stack::{Rule, SIZES, Stack, Variant},
};
use strum::VariantArray;

use super::{FIRST_SIZE, rule_of, rule_title};
use crate::{address, text::t};

/// The same size, or Tower mode again, under another rule.
fn under(variant: Variant, rule: Rule) -> Variant {
    match variant {
        Variant::Single { size, .. } => Variant::Single { rule, size },
        Variant::Tower(_) => Variant::Tower(rule),
        Variant::Daily => Variant::Single { rule, size: FIRST_SIZE },
    }
}

/// Links to every leaderboard of all time: a rule's, and then that rule's sizes.
pub fn leaderboards(selected: &str) -> AnyView {
    let link = |target: String, title: String, is_current: bool| {
        let href = address::leaderboard(Stack::NAME, &target);
        let current = is_current.then_some("page");
        view! { <a href=href prop:replace=true aria-current=current>{title}</a> }
    };
    let shown = selected.parse().unwrap_or(Variant::Daily);
    let rules = Rule::VARIANTS.iter().map(|&rule| {
        link(under(shown, rule).to_string(), rule_title(rule), rule_of(shown) == Some(rule))
    });
    let sizes = rule_of(shown).map(|rule| {
        let singles = SIZES.map(|size| (Variant::Single { rule, size }, size.to_string()));
        let links = singles
            .chain([(Variant::Tower(rule), t!("stack.tower"))])
            .map(|(variant, title)| link(variant.to_string(), title, variant == shown));
        view! { <nav class="tabs sizes" aria-label=t!("stack.slabs")>{links.collect_view()}</nav> }
    });
    view! { <div class="modes"><nav class="tabs">{rules.collect_view()}</nav> {sizes}</div> }
        .into_any()
}
