//! The buttons that a run's terms allow.

use leptos::prelude::*;
use parlor_shared::run::{Action, Run, UNLIMITED, Undo};

use crate::{
    games::{Game, is_assisted},
    play::Play,
    text::t,
    ui::{Confirm, Icon},
};

#[derive(Clone, PartialEq)]
struct Tool {
    action: Action,
    icon: Icon,
    label: String,
    /// `None` if there is no limit.
    left: Option<u32>,
    is_usable: bool,
}

fn tools(game: Game, run: &Run) -> Vec<Tool> {
    let terms = run.terms();
    let tool = |is_offered: bool, action: Action, icon, label, left: Option<(u32, u32)>| {
        let is_usable = run.decide(&action, run.tally().time_ms).is_ok();
        let left = left.filter(|&(allowance, _)| allowance < UNLIMITED).map(|(_, left)| left);
        is_offered.then_some(Tool { action, icon, label, left, is_usable })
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
        tool(terms.pause, Action::Pause, Icon::Pause, t!("tool.pause"), None),
    ];
    tools.into_iter().flatten().collect()
}

/// In a mode with a leaderboard, the first undo or hint asks before it costs the run its place.
pub fn bar(play: Play, game: Game, is_ranked_mode: bool) -> AnyView {
    let tools = Memo::new(move |_| play.table.with_run(|run| tools(game, run)).unwrap_or_default());
    let (is_asking, asked) = (RwSignal::new(false), StoredValue::new(Action::Undo));
    let button = move |Tool { action, icon, label, left, is_usable }| {
        // An unusable tool still answers a press, with the reason.
        let press = move |_| {
            let helps = is_usable && matches!(action, Action::Undo | Action::Hint);
            if is_ranked_mode && helps && play.table.with_run(is_assisted) == Some(false) {
                asked.set_value(action.clone());
                is_asking.set(true);
            } else {
                play.act(&action);
            }
        };
        view! {
            <button class="button tool" class:spent=!is_usable on:click=press>
                {icon.view()}
                {label}
                {left.map(|left| view! { <span class="count">{left.to_string()}</span> })}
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
            on_yes=move |()| play.act(&asked.get_value())
        />
    }
    .into_any()
}

pub fn resign(play: Play, is_race: bool) -> AnyView {
    let is_asking = RwSignal::new(false);
    let is_offered = move || play.table.with_run(|run| !run.terms().until_won) == Some(true);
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
