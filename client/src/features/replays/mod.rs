//! A finished run, played again on its board.

pub mod api;
mod cursor;
mod playback;

use leptos::prelude::*;
use parlor_shared::{
    protocol::{Audience, ErrorCode, RunId},
    replay::Replay,
    run::Run,
};

pub use self::playback::Playback;
use crate::{
    address,
    board::Stage,
    features::play,
    games::{self, Game, Viewer},
    net::{Connection, Remote, api::Reply},
    platform::navigation::parameter,
    text::{self, format, t},
    ui::{self, Icon, dead_end, home_button, not_found, popup},
};

pub fn screen() -> AnyView {
    let run = parameter("run");
    ui::each(
        move || vec![run.get()],
        |id| id.parse().map_or_else(|_| not_found(), |id| load(RunId(id))),
    )
}

fn load(run: RunId) -> AnyView {
    let code = || address::query("code");
    let remote = Remote::new(move || api::replay(run, code()));
    // A memo, so that a reconnect does not rewind it.
    let failure = Memo::new(move |_| remote.reply().map(Result::err));
    ui::live(move || {
        let content = match failure.get() {
            None => ui::loading(),
            Some(None) => {
                let shown =
                    |replay: Replay| Some(show(games::find(&replay.run.game)?, replay, code()));
                return untrack(|| remote.value().and_then(shown)).unwrap_or_else(not_found);
            }
            Some(Some(ErrorCode::NotFound | ErrorCode::Forbidden)) => {
                return dead_end(t!("replay.private"), t!("replay.private.detail"));
            }
            Some(Some(ErrorCode::Spoiler)) => ui::notice(
                Icon::Race,
                t!("watch.spoiler"),
                text::error(ErrorCode::Spoiler),
                home_button(),
            ),
            Some(Some(code)) => ui::failure(code, Callback::new(move |()| remote.refetch())),
        };
        ui::page(t!("replay"), address::HISTORY.into(), content)
    })
}

fn show(game: Game, replay: Replay, code: Option<String>) -> AnyView {
    let result = t!("replay.result", result = format::outcome(&replay.result.outcome));
    let ghost = address::ghost(game.name(), replay.run.id, code.as_deref());
    let race = ui::button_look("accent small", Icon::Race, t!("replay.race")).leads_to(ghost);
    let analysis = address::in_race(&address::analysis(replay.run.id, code.as_deref()));
    let analysis = ui::button_look("round", Icon::Chart, t!("ending.analysis")).leads_to(analysis);
    let frame = Frame {
        parent: address::in_race(address::HOME),
        corner: options(&replay, code),
        footer: Box::new(|_| {
            ui::div("replay-result", vec![ui::span("caption", result), analysis, race])
        }),
    };
    player(game, replay, frame)
}

/// What a screen puts around a replay.
pub struct Frame {
    pub parent: String,
    pub corner: AnyView,
    /// It is given how many steps are shown.
    pub footer: Box<dyn FnOnce(Memo<usize>) -> AnyView>,
}

pub fn player(game: Game, replay: Replay, frame: Frame) -> AnyView {
    let name = replay.player.name.clone();
    let subject = game.full_title(&replay.run);
    ui::set_title(&t!("replay.title", name = name));
    let steps = replay.steps.len();
    let playback = Playback::start(game, replay);
    let shown = Memo::new(move |_| playback.cursor.read().shown());
    let gauges = Memo::new(move |_| {
        let time_ms = playback.cursor.read().time_ms();
        let read = |run: &Run| game.gauges(run, run.tally().clock_ms(time_ms), Viewer::Watcher);
        playback.model.with_run(read).unwrap_or_default()
    });
    view! {
        <main class="run watch replay">
            <header class="run-bar">
                {ui::back_button(frame.parent)}
                <div class="tile-text"><h1><bdi>{name}</bdi></h1> <small>{subject}</small></div>
                {frame.corner}
            </header>
            <div class="run-lanes">{ui::gauges(gauges)}</div>
            <Stage model=playback.model is_live=false />
            {(frame.footer)(shown)}
            {transport(playback, shown, steps)}
        </main>
    }
    .into_any()
}

fn transport(playback: Playback, shown: Memo<usize>, steps: usize) -> AnyView {
    let play = ui::live(move || {
        let (icon, label) = if playback.is_playing.get() {
            (Icon::Pause, t!("tool.pause"))
        } else {
            (Icon::Play, t!("play"))
        };
        ui::button_look("primary round", icon, label).on_press(move || playback.toggle())
    });
    let scrub = move |event| {
        playback.is_playing.set(false);
        playback.seek(event_target_value(&event).parse().unwrap_or(0));
    };
    view! {
        <div class="run-tools transport">
            {play}
            <input
                type="range"
                max=steps.to_string()
                aria-label=t!("replay.position")
                aria-valuetext=move || t!("replay.step", step = shown.get(), total = steps)
                prop:value=move || shown.get().to_string()
                style=("--filled", move || format!("{}%", shown.get() * 100 / steps.max(1)))
                on:input=scrub
            />
            <button type="button" class="button round" on:click=move |_| playback.speed_up()>
                {ui::span("unseen", t!("replay.speed"))}
                {move || format!("{}×", playback.speed.get())}
            </button>
        </div>
    }
    .into_any()
}

/// The link and the file.
fn options(replay: &Replay, code: Option<String>) -> AnyView {
    let connection = Connection::get();
    let run = replay.run.id;
    let player = replay.player.id;
    let result = replay.result.clone();
    let content = move || {
        let me = connection.me.get().filter(|me| me.id == player);
        let file_code = code.clone();
        let (code, who) = match me {
            Some(me) if me.audience == Audience::Link => {
                (Some(me.watch_code), t!("replay.for_link"))
            }
            Some(me) if me.audience == Audience::Nobody => (None, t!("replay.for_nobody")),
            Some(_) => (None, t!("replay.for_friends")),
            None => (code.clone(), t!("replay.for_audience")),
        };
        let query = code.map(|code| format!("?code={code}")).unwrap_or_default();
        let address = address::in_full(&address::replay(run)) + &query;
        let share = ui::button_look("primary", Icon::Share, t!("share.link")).on_press(move || {
            popup::close();
            ui::share(address.clone());
        });
        let download = ui::button_look("", Icon::Download, t!("replay.download"))
            .calls("download", move || download(connection, run, file_code.clone()));
        let review = ui::maybe(connection.is_me(player).then(|| play::review_note(&result)));
        ui::div("stacked", vec![review, ui::paragraph("", who), share, download])
    };
    ui::button_look("round", Icon::Share, t!("replay.options"))
        .on_press(move || popup::open(t!("replay"), content.clone()))
}

/// A browser says nothing of why a download has failed, so the server is asked first.
async fn download(connection: Connection, run: RunId, code: Option<String>) -> Reply<()> {
    api::replay(run, code.clone()).await.inspect_err(|_| {
        popup::close();
        connection.refetch();
    })?;
    _ = location().assign(&api::replay_file(run, code.as_deref()));
    Ok(())
}
