//! The buttons that a run's terms allow.

use leptos::prelude::*;
use parlor_shared::{
    game::{Refusal, UNLIMITED, Undo},
    run::{self, Action, Run},
};

use crate::{
    features::play::Play,
    games::{Game, is_assisted},
    text::t,
    ui::{self, Confirm, Icon},
};

#[derive(Clone, PartialEq)]
struct Tool {
    action: Action,
    icon: Icon,
    label: String,
    /// `None` if there is no limit.
    left: Option<u32>,
    is_usable: bool,
    /// What one more costs, once it is used up.
    price: Option<u32>,
}

fn tool_for_sale(action: &Action) -> Option<run::Tool> {
    match action {
        Action::Hint => Some(run::Tool::Hint),
        Action::Restart => Some(run::Tool::Restart),
        _ => None,
    }
}

fn allows(run: &Run, action: &Action) -> bool {
    run.decide(action, run.tally().time_ms).is_ok()
}

fn tools(game: Game, run: &Run) -> Vec<Tool> {
    let terms = run.terms();
    let tool = |is_offered: bool, action: Action, icon, label, left: Option<(u32, u32)>| {
        let is_usable = allows(run, &action);
        let left = left.filter(|&(allowance, _)| allowance < UNLIMITED).map(|(_, left)| left);
        let price =
            terms.tool_price.filter(|_| left == Some(0) && tool_for_sale(&action).is_some());
        is_offered.then_some(Tool { action, icon, label, left, is_usable, price })
    };
    let counted = |action, icon, label, allowance: u32, left| {
        tool(allowance > 0, action, icon, label, Some((allowance, left)))
    };
    let tools = [
        tool(terms.undo != Undo::Never, Action::Undo, Icon::Undo, t!("tool.undo"), None),
        counted(Action::Hint, Icon::Hint, t!("tool.hint"), terms.hints, run.hints_left()),
        counted(
            Action::Restart,
            Icon::Restart,
            t!("tool.restart"),
            terms.restarts,
            run.restarts_left(),
        ),
        counted(Action::Extra, Icon::Extra, game.text("extra"), terms.extras, run.extras_left()),
    ];
    tools.into_iter().flatten().collect()
}

/// A tool asks first where it costs something: coins, or the run's place on a leaderboard.
pub fn bar(play: Play, game: Game, is_ranked_mode: bool, balance: Memo<Option<u64>>) -> AnyView {
    let tools = Memo::new(move |_| play.model.with_run(|run| tools(game, run)).unwrap_or_default());
    let is_asking = RwSignal::new(false);
    let is_selling = RwSignal::new(false);
    let asked = RwSignal::new(Action::Undo);
    // An unusable tool still answers a press, with the reason.
    let press = move |action: &Action, price: Option<u32>| {
        let Some(run) = play.model.with_run(Run::clone) else { return };
        let helps = allows(&run, action) && matches!(action, Action::Undo | Action::Hint);
        let is_short =
            |price| balance.get_untracked().is_some_and(|coins| coins < u64::from(price));
        asked.set(action.clone());
        match (action, price) {
            // The same hint again would spend one for nothing.
            (Action::Hint, _) if run.tally().hint.is_some() => {
                play.explain(Refusal::by_rule("hint_on_show"))
            }
            (Action::Restart, Some(_)) if run.tally().moves == 0 => {
                play.explain(Refusal::NothingToUndo)
            }
            (_, Some(price)) if is_short(price) => play.explain(Refusal::NotEnoughCoins),
            (_, Some(_)) => is_selling.set(true),
            _ if is_ranked_mode && helps && !is_assisted(&run) => is_asking.set(true),
            _ => play.act(action),
        }
    };
    let button = move |Tool { action, icon, label, left, is_usable, price }| {
        view! {
            <button
                class="button tool"
                class:spent=!is_usable && price.is_none()
                on:click=move |_| press(&action, price)
            >
                {icon.view()}
                {label}
                {price.or(left).map(|figure| view! {
                    <span class="count">{price.map(|_| ui::coin())} {figure.to_string()}</span>
                })}
            </button>
        }
    };
    view! {
        <div class="run-tools">{move || tools.get().into_iter().map(button).collect_view()}</div>
        <Confirm
            is_open=is_asking
            question=t!("assist.question")
            consequence=t!("assist.consequence")
            yes=t!("assist.yes")
            on_yes=move |()| play.act(&asked.get_untracked())
        />
        {sale(play, is_selling, asked, balance)}
    }
    .into_any()
}

/// Buys one more of a tool, and uses it.
fn sale(
    play: Play,
    is_open: RwSignal<bool>,
    asked: RwSignal<Action>,
    balance: Memo<Option<u64>>,
) -> AnyView {
    let question = Signal::derive(move || match *asked.read() {
        Action::Restart => t!("buy.restart"),
        _ => t!("buy.hint"),
    });
    let consequence = Signal::derive(move || {
        let price = play.model.with_phase(|run| run.terms().tool_price).flatten().unwrap_or(0);
        t!("buy.cost", price = price, balance = balance.get().unwrap_or(0))
    });
    let buy = move |()| {
        let action = asked.get_untracked();
        if let Some(tool) = tool_for_sale(&action) {
            play.act(&Action::Buy(tool));
            play.act(&action);
        }
    };
    view! { <Confirm is_open question consequence yes=t!("buy") on_yes=buy /> }.into_any()
}

pub fn resign(play: Play, is_race: bool) -> AnyView {
    let is_asking = RwSignal::new(false);
    let is_offered = move || play.model.with_phase(|run| !run.terms().until_won) == Some(true);
    view! {
        <button
            class="button round"
            class:absent=move || !is_offered()
            aria-label=t!("resign")
            on:click=move |_| is_asking.set(true)
        >
            {Icon::Flag.view()}
        </button>
        <Confirm
            is_open=is_asking
            question=t!("resign.question")
            consequence=if is_race { t!("resign.race") } else { t!("resign.free") }
            yes=t!("resign")
            on_yes=move |()| play.act(&Action::Resign)
        />
    }
    .into_any()
}
