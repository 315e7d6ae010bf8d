//! One player's board, from run to run.

use leptos::prelude::*;
use parlor_shared::protocol::{Cheer, ErrorCode, Request, RunKind};
use strum::IntoEnumIterator;

use super::{feed::Feed, give_up_button, track};
use crate::{
    address,
    board::{BoardModel, Stage},
    features::audience,
    games::Viewer,
    net::{Connection, Subject},
    platform::browser,
    text::{self, format, t},
    ui::{self, Icon, dead_end, popup},
};

const RETRY_MS: u32 = 5_000;

/// What is shown in place of the board.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cover {
    Loading,
    Failed(ErrorCode),
    NoRun,
    Spoiler,
    Paused,
}

pub fn screen(subject: Subject) -> AnyView {
    let feed = Feed::open(subject, BoardModel::aloud());
    // Only a friend is told when the player lets them watch again.
    browser::every(RETRY_MS, move || feed.ask_again_if_failed());
    let cover = Memo::new(move |_| match &*feed.watched.read() {
        None => Some(Cover::Loading),
        Some(Err(code)) => Some(Cover::Failed(*code)),
        Some(Ok(_)) if feed.has_board() => None,
        Some(Ok(_)) if feed.model.with_run(|_| ()).is_some() => Some(Cover::Paused),
        Some(Ok(_)) if feed.hidden_progress().is_some() => Some(Cover::Spoiler),
        Some(Ok(_)) => Some(Cover::NoRun),
    });
    let is_shut_out = Memo::new(move |_| {
        matches!(cover.get(), Some(Cover::Failed(ErrorCode::NotFound | ErrorCode::Forbidden)))
    });
    ui::live(move || {
        if is_shut_out.get() {
            dead_end(t!("watch.unknown"), t!("watch.unknown_detail"))
        } else {
            untrack(|| board(feed, cover))
        }
    })
}

fn board(feed: Feed, cover: Memo<Option<Cover>>) -> AnyView {
    let connection = Connection::get();
    let name = Memo::new(move |_| feed.with(|w| Some(w.player.name.clone())).unwrap_or_default());
    let is_live = move || feed.with(|watched| Some(watched.is_live)) == Some(true);
    Effect::new(move || ui::set_title(&t!("watch.title", name = name.get())));

    let gauges = Memo::new(move |_| {
        let time_ms =
            connection.time_since(feed.with(|w| Some(w.run.as_ref()?.starts_at)).unwrap_or(0));
        let gauges = feed.model.with_run(|run| {
            Some(feed.game()?.gauges(run, run.tally().clock_ms(time_ms), Viewer::Watcher))
        });
        gauges.flatten().unwrap_or_default()
    });
    let subject = move || {
        let run = feed.with(|watched| watched.run.clone());
        feed.game().zip(run).map(|(game, run)| game.full_title(&run)).unwrap_or_default()
    };
    let result = move || {
        let outcome = feed.with(|watched| watched.outcome);
        feed.game().zip(outcome).map(|(game, end)| {
            let ending =
                if end.merit.perfect { t!("ending.perfect") } else { game.ending(end.ending) };
            t!("watch.finished", ending = ending, result = format::outcome(&end))
        })
    };
    let tag = ui::live(move || match is_live() {
        _ if name.read().is_empty() => ui::nothing(),
        true => ui::span("tag live", t!("watch.live")),
        false => ui::span("tag", t!("watch.away")),
    });
    let cover = ui::live(move || ui::maybe(cover.get().map(|cover| cover_view(feed, cover))));
    view! {
        <main class="run watch">
            <header class="run-bar">
                {ui::back_button(address::in_race(address::HOME))}
                <div class="tile-text"><h1><bdi>{name}</bdi></h1> <small>{subject}</small></div>
                {tag}
            </header>
            <div class="run-lanes">{ui::gauges(gauges)}</div>
            <Stage model=feed.model is_live=false />
            {cover}
            <p class="coach" aria-live="polite">{result}</p>
            {cheers(feed)}
        </main>
    }
    .into_any()
}

fn cheers(feed: Feed) -> AnyView {
    let connection = Connection::get();
    let player = Memo::new(move |_| feed.with(|w| w.is_live.then_some(w.player.id)));
    // The last cheer and its number, which gives each its own echo.
    let sent = RwSignal::new(None::<(Cheer, u32)>);
    let button = move |cheer: Cheer| {
        let name = <&str>::from(cheer);
        let look =
            ui::button_look("round", audience::cheer_icon(cheer), t!(format!("cheer.{name}")));
        let button = look.on_press(move || {
            if !connection.is_online() {
                popup::say(t!("cheer.failed", reason = text::error(ErrorCode::Unavailable)));
            } else if let Some(player) = player.get_untracked() {
                connection.send(Request::Cheer { player, cheer });
                sent.update(|sent| *sent = Some((cheer, sent.map_or(0, |last| last.1 + 1))));
            }
        });
        let keys =
            move || Vec::from_iter(sent.get().filter(|s| s.0 == cheer).map(|s| s.1.to_string()));
        let echo =
            ui::each(keys, move |_| ui::div("echo", vec![audience::cheer_icon(cheer).view()]));
        view! { <span data-cheer=name>{button} {echo}</span> }.into_any()
    };
    let buttons: Vec<_> =
        Cheer::iter().filter(|&cheer| cheer != Cheer::Other).map(button).collect();
    let is_absent = move || player.get().is_none_or(|player| connection.is_me(player));
    view! {
        <div class="run-tools cheers" class:absent=is_absent role="group" aria-label=t!("cheer")>
            {buttons}
        </div>
    }
    .into_any()
}

fn cover_view(feed: Feed, cover: Cover) -> AnyView {
    let content = match cover {
        Cover::Loading => ui::loading(),
        Cover::Failed(code) => ui::failure(code, Callback::new(move |()| feed.ask(false))),
        Cover::NoRun => ui::notice(Icon::Eye, t!("watch.idle"), t!("watch.waiting"), ui::nothing()),
        Cover::Paused => ui::notice(Icon::Pause, t!("paused"), t!("watch.waiting"), ui::nothing()),
        Cover::Spoiler => progress_only(feed),
    };
    ui::div("cover", vec![content])
}

fn progress_only(feed: Feed) -> AnyView {
    let progress = ui::live(move || {
        let Some((game, (progress, moves))) = feed.game().zip(feed.hidden_progress()) else {
            return ui::nothing();
        };
        let measure = game.measure();
        let parts = vec![
            ui::span("headline", measure.label(progress)),
            track(measure.percent(progress, progress)),
            ui::span("caption", t!("moves", count = moves)),
        ];
        ui::div("card progress", parts)
    });
    let is_daily =
        Memo::new(move |_| feed.with(|w| Some(w.run.as_ref()?.kind)) != Some(RunKind::Race));
    let (detail, way_on) = if is_daily.get() {
        (t!("watch.spoiler_detail"), give_up_button(move || vec![feed]))
    } else {
        (t!("watch.same_race"), ui::nothing())
    };
    ui::notice(Icon::Race, t!("watch.spoiler"), detail, vec![progress, way_on].into_any())
}
