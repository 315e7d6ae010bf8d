//! The buttons that a run's terms allow.

use leptos::prelude::*;
use parlor_shared::{
    game::{Refusal, UNLIMITED, Undo},
    protocol::RunKind,
    run::{self, Action, Run},
};

use crate::{
    features::play::Play,
    games::{Cost, Game},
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

/// What a tool's use must wait for.
#[derive(Clone, PartialEq)]
struct Question {
    action: Action,
    /// It has to be bought first.
    price: Option<u32>,
    cost: Option<Cost>,
}

/// Why a tool would be spent for nothing just now.
fn obstacle(play: Play, run: &Run, action: &Action, price: Option<u32>) -> Option<Refusal> {
    let needs_server = *action == Action::Hint || price.is_some();
    match action {
        Action::Hint if run.tally().hint.is_some() => Some(Refusal::by_rule("hint_on_show")),
        Action::Hint if play.is_hint_awaited.get() => Some(Refusal::by_rule("hint_awaited")),
        Action::Restart if price.is_some() && run.tally().moves == 0 => {
            Some(Refusal::NothingToUndo)
        }
        _ if needs_server && !play.connection.is_online() && !play.can_go_on_alone() => {
            Some(Refusal::by_rule("offline"))
        }
        _ => None,
    }
}

fn use_tool(play: Play, Question { action, price, .. }: &Question) {
    if let Some(refusal) = play.model.with_run(|run| obstacle(play, run, action, *price)).flatten()
    {
        return play.explain(refusal);
    }
    if let Some(tool) = price.and(tool_for_sale(action)) {
        play.act(&Action::Buy(tool));
    }
    play.act(action);
}

/// A tool asks first where it costs something: coins, or whatever the game says.
pub fn bar(play: Play, game: Game, balance: Memo<Option<u64>>) -> AnyView {
    let tools = Memo::new(move |_| play.model.with_run(|run| tools(game, run)).unwrap_or_default());
    let is_asking = RwSignal::new(false);
    let asked = RwSignal::new(Question { action: Action::Undo, price: None, cost: None });
    // An unusable tool still answers a press, with the reason.
    let press = move |action: &Action, price: Option<u32>| {
        let Some(run) = play.model.with_run(Run::clone) else { return };
        let cost = game.cost(&run, action).filter(|_| price.is_some() || allows(&run, action));
        let is_practice = play.info.get().is_some_and(|info| info.kind == RunKind::Practice);
        let cost = cost.filter(|&cost| !(is_practice && cost == Cost::Rank));
        let is_short = price.zip(balance.get()).is_some_and(|(price, coins)| coins < price.into());
        let question = Question { action: action.clone(), price, cost };
        match obstacle(play, &run, action, price) {
            Some(refusal) => play.explain(refusal),
            None if is_short => play.explain(Refusal::NotEnoughCoins),
            None if price.is_none() && cost.is_none() => use_tool(play, &question),
            None => {
                asked.set(question);
                is_asking.set(true);
            }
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
        {ask(play, is_asking, asked, balance)}
    }
    .into_any()
}

fn ask(
    play: Play,
    is_open: RwSignal<bool>,
    asked: RwSignal<Question>,
    balance: Memo<Option<u64>>,
) -> AnyView {
    let of_cost = move |part| asked.read().cost.map(|cost| cost.text(part)).unwrap_or_default();
    let question = Signal::derive(move || match asked.get() {
        Question { price: None, .. } => of_cost("question"),
        Question { action: Action::Restart, .. } => t!("buy.restart"),
        _ => t!("buy.hint"),
    });
    let consequence = Signal::derive(move || {
        let sale =
            |price| t!("buy.cost", price = price, balance = balance.get().unwrap_or(0)) + " ";
        asked.get().price.map(sale).unwrap_or_default() + &of_cost("detail")
    });
    let yes =
        Signal::derive(move || asked.get().price.map_or_else(|| of_cost("yes"), |_| t!("buy")));
    let on_yes = move |()| use_tool(play, &asked.get_untracked());
    view! { <Confirm is_open question consequence yes on_yes /> }.into_any()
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
