//! Stack's front screen: a rule, a size, and the ways to play them.

use leptos::prelude::*;
use parlor_shared::{
    game::{Game, Outcome},
    games::stack::{Rule, SIZES, Stack, Variant},
    protocol::api::Record,
};
use strum::VariantArray;

use super::{FIRST_SIZE, StackView, rule_lesson, rule_title, sketch};
use crate::{
    address,
    games::GameView,
    platform::browser::StorageKey,
    text::{format, t},
    ui::{Icon, ModeCard},
};

/// The rule and size that were last chosen, written as their mode.
const CHOICE: StorageKey = StorageKey::Local("parlor.stack.choice");

pub fn ways_to_play(record: Signal<Option<Record>>) -> AnyView {
    let (rule, size) = match CHOICE.get().and_then(|mode| mode.parse().ok()) {
        Some(Variant::Single { rule, size }) => (rule, size),
        _ => (Rule::Slide, FIRST_SIZE),
    };
    let rule = RwSignal::new(rule);
    let size = RwSignal::new(size);
    let single = move || Variant::Single { rule: rule.get(), size: size.get() };
    Effect::new(move || _ = CHOICE.set(&single().to_string()));

    let rule_button = move |&option: &Rule| {
        let is_chosen = move || (rule.get() == option).to_string();
        view! {
            <button class="button" aria-pressed=is_chosen on:click=move |_| rule.set(option)>
                {sketch::rule(option)} {rule_title(option)}
            </button>
        }
    };
    let size_button = move |icon: Icon, label: String, step: i8| {
        let next = move || size.get().checked_add_signed(step).filter(|next| SIZES.contains(next));
        view! {
            <button
                class="button round"
                aria-label=label
                aria-disabled=move || next().is_none().to_string()
                on:click=move |_| if let Some(next) = next() { size.set(next) }
            >
                {icon.view()}
            </button>
        }
    };
    let cards = move || {
        let rule = rule.get();
        let size = size.get();
        let par = t!("ending.par", par = rule.commonest_par(size).unwrap_or_default());
        let growth = t!("stack.tower_detail", fewest = *SIZES.start(), most = *SIZES.end());
        [
            card(single(), t!("stack.size", size = size), par, record),
            card(Variant::Tower(rule), t!("stack.tower"), growth, record),
        ]
    };
    view! {
        <div class="game-choice" role="group" aria-label=t!("stack.rule")>
            {Rule::VARIANTS.iter().map(rule_button).collect_view()}
        </div>
        <p class="stack-note" aria-live="polite">{move || rule_lesson(rule.get())}</p>
        <div class="card stack-size" role="group" aria-label=t!("stack.slabs")>
            {size_button(Icon::Minus, t!("stack.slabs.less"), -1)}
            {move || sketch::tower(size.get())}
            {size_button(Icon::Plus, t!("stack.slabs.more"), 1)}
            <p class="unseen" aria-live="polite">{move || t!("stack.size", size = size.get())}</p>
        </div>
        {cards}
        <p class="stack-note">{t!("stack.scoring")}</p>
    }
    .into_any()
}

fn card(
    variant: Variant,
    title: String,
    detail: String,
    record: Signal<Option<Record>>,
) -> AnyView {
    let best = |best: Option<Outcome>| {
        let figure = |best: Outcome| {
            let score = format::outcome(&best);
            view! { <span class="best" title=t!("gauge.best")>{Icon::Crown.view()} {score}</span> }
        };
        best.map(figure).into_any()
    };
    let mode = variant.to_string();
    let leaderboard = address::leaderboard(Stack::NAME, &mode);
    let label = t!("leaderboard.of", board = StackView.mode_title(&mode));
    view! {
        <div class="stack-mode">
            <ModeCard game=Stack::NAME mode title detail record best />
            <a class="button" href=leaderboard aria-label=label>{Icon::Trophy.view()}</a>
        </div>
    }
    .into_any()
}
