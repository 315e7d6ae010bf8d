//! What a draft still lacks, or else whether it can be solved and what to do with it.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use parlor_shared::games::pour::{Board, Setup, SetupError};

use super::faults;
use crate::{
    address,
    games::pour::{
        glass::colour_name,
        pages,
        verdict::{Verdict, play_address},
    },
    net::Remote,
    text::t,
    ui::{CopyField, Icon},
};

/// Searches are rationed, so a board must stand this long before it is sent.
const SETTLE_MS: u32 = 400;

pub fn section(draft: RwSignal<Setup>, flip: Callback<()>) -> AnyView {
    let checked = Memo::new(move |_| draft.read().board(colour_name));
    let answer = Remote::new(move || {
        let asked = checked.get();
        async move {
            TimeoutFuture::new(SETTLE_MS).await;
            Ok(match &asked {
                Ok(board) if checked.try_get_untracked().as_ref() == Some(&asked) => {
                    Some((board.clone(), Verdict::ask(board).await))
                }
                _ => None,
            })
        }
    });
    let retry = Callback::new(move |()| answer.refetch());
    (move || match checked.get() {
        Err(SetupError::NoLiquid) => {
            report("", t!("pour.blank"), vec![t!("pour.blank.detail")], ().into_any())
        }
        Err(error) => faults(t!("pour.unfinished"), faults::of_setup(&error), ().into_any()),
        Ok(board) => {
            let verdict = answer.value().flatten().filter(|(asked, _)| *asked == board);
            let text = Signal::stored(address::in_full(&pages::board(&board)));
            let label = t!("pour.share");
            let purpose = t!("pour.share.purpose");
            view! {
                {judgement(&board, verdict.map(|(_, verdict)| verdict), flip, retry)}
                <CopyField id="board-link" icon=Icon::Copy label purpose text />
            }
            .into_any()
        }
    })
    .into_any()
}

fn judgement(
    board: &Board,
    verdict: Option<Verdict>,
    flip: Callback<()>,
    retry: Callback<()>,
) -> AnyView {
    let button = |class, icon: Icon, label: String, press: Callback<()>| {
        view! { <button class=class on:click=move |_| press.run(())>{icon.view()} {label}</button> }
            .into_any()
    };
    let flip = |class| button(class, Icon::Flip, t!("pour.flip"), flip);
    let Some(verdict) = verdict else {
        return report("", t!("pour.checking"), vec![t!("pour.checking.detail")], flip("button"));
    };
    let (mood, actions) = match verdict {
        Verdict::Solvable(_) => {
            let actions = view! {
                {flip("button")}
                <a class="button" href=pages::solution(board)>
                    {Icon::Hint.view()} {t!("pour.solution")}
                </a>
                <a class="button primary" href=play_address(board)>
                    {Icon::Play.view()} {t!("play")}
                </a>
            };
            ("good", actions.into_any())
        }
        Verdict::Unsolvable => ("faulty", flip("button accent")),
        Verdict::Unknown => ("", flip("button")),
        Verdict::Failed(_) => ("faulty", button("button", Icon::Restart, t!("retry"), retry)),
        Verdict::AlreadySolved | Verdict::Spoiler => ("", ().into_any()),
    };
    let (title, detail) = verdict.words();
    report(mood, title, vec![detail], actions)
}

pub fn faults(title: String, lines: Vec<String>, actions: AnyView) -> AnyView {
    report("faulty", title, lines, actions)
}

fn report(mood: &'static str, title: String, lines: Vec<String>, actions: AnyView) -> AnyView {
    view! {
        <div class="card report" data-mood=mood role="status">
            <h2 class="minor">{title}</h2>
            {lines.into_iter().map(|line| view! { <p>{line}</p> }).collect_view()}
            <div class="actions">{actions}</div>
        </div>
    }
    .into_any()
}
