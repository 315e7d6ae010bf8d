//! A player's own board, solved one pour at a time.

use leptos::prelude::*;
use parlor_shared::{
    flat::{Flat, Ints},
    game::Game,
    games::pour::{Board, Move, Pour},
    run::{Action, Diff, Hint, Run},
};

use super::{
    pages,
    state::PourScene,
    verdict::{Verdict, play_address},
};
use crate::{
    board::{BoardModel, Stage},
    games::run_on,
    net::Remote,
    text::t,
    ui::{self, Icon},
};

pub fn screen(board: Board) -> AnyView {
    let board = StoredValue::new(board);
    let remote = Remote::new(move || {
        let board = board.get_value();
        async move {
            match Verdict::ask(&board).await {
                Verdict::Failed(code) => Err(code),
                verdict => Ok(verdict),
            }
        }
    });
    // A memo, so that asking again after a reconnect does not lose the place.
    let verdict = Memo::new(move |_| remote.value());
    (move || {
        let board = board.get_value();
        let content = match verdict.get() {
            Some(Verdict::Solvable(solution)) => {
                return steps(&board, solution.moves, solution.optimal);
            }
            _ => ui::when_loaded(remote, move |verdict| {
                let (title, detail) = verdict.words();
                let href = pages::board(&board);
                let edit = view! { <a class="button" href=href>{t!("pour.edit")}</a> };
                ui::notice(Icon::Alert, title, detail, edit.into_any())
            }),
        };
        ui::page(t!("pour.solution"), pages::editor(), content)
    })
    .into_any()
}

/// The run after the first `step` pours, with the next one as its hint, and the last one's diff.
fn run_at(board: &Board, moves: &[Ints], step: usize) -> Option<(Run, Option<Diff>)> {
    let mut run = run_on(Pour::NAME, serde_json::to_value(board).ok()?)?;
    let mut last = None;
    for mv in moves.get(..step)? {
        let diff = last.insert(run.decide(&Action::Move(mv.clone()), 0).ok()?);
        run.apply(diff, 0).ok()?;
    }
    let next = moves.get(step).map(|mv| Hint::Play { mv: mv.clone(), shortest: true });
    run.apply(&Diff::Hint(next), 0).ok()?;
    Some((run, last))
}

fn steps(board: &Board, moves: Vec<Ints>, is_shortest: bool) -> AnyView {
    ui::set_title(&t!("pour.solution"));
    let model = BoardModel::new();
    let step = RwSignal::new(0);
    let count = moves.len();
    let href = play_address(board);
    let parent = pages::board(board);
    let line = StoredValue::new((board.clone(), moves));
    let go_to = move |target: usize| {
        let is_next = target == step.get_untracked() + 1;
        if let Some((run, diff)) = line.with_value(|(board, moves)| run_at(board, moves, target)) {
            model.show(&run, diff.as_ref().filter(|_| is_next), &|run| {
                Some(Box::new(PourScene::numbered(run.board().of::<Pour>()?.clone())))
            });
            step.set(target);
        }
    };
    go_to(0);
    let instruction = move || {
        let step = step.get();
        match line.read_value().1.get(step).and_then(|mv| Move::from_ints(mv).ok()) {
            Some(mv) => t!("pour.step.pour", from = mv.from + 1, to = mv.to + 1),
            None => t!("pour.won"),
        }
    };
    let button = move |icon: Icon, label: String, target: fn(usize) -> usize| {
        let is_usable = move || target(step.get()) != step.get() && target(step.get()) <= count;
        view! {
            <button
                class="button tool"
                class:primary=move || icon == Icon::Forward && is_usable()
                class:spent=move || !is_usable()
                aria-disabled=move || (!is_usable()).to_string()
                on:click=move |_| go_to(target(step.get_untracked()))
            >
                {icon.view()} {label}
            </button>
        }
    };
    let proof =
        if is_shortest { t!("pour.solvable.shortest") } else { t!("pour.solvable.unproven") };
    view! {
        <main class="run solution">
            <header class="run-bar">
                {ui::back_button(parent)}
                <div class="tile-text">
                    <h1>{move || t!("pour.step", step = step.get(), count = count)}</h1>
                    <small>{proof}</small>
                </div>
                <a class="button" href=href prop:replace=true>{t!("play")}</a>
            </header>
            <Stage model is_live=false />
            <p class="coach" aria-live="polite">{instruction}</p>
            <div class="run-tools">
                {button(Icon::Restart, t!("pour.step.first"), |_| 0)}
                {button(Icon::Back, t!("pour.step.previous"), |step| step.saturating_sub(1))}
                {button(Icon::Forward, t!("pour.step.next"), |step| step + 1)}
            </div>
        </main>
    }
    .into_any()
}
