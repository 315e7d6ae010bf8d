//! A race's page for a projector or a TV. It needs no input and takes no seat.

mod boards;
mod door;
mod field;
mod results;

use js_sys::{Function, Promise, futures::JsFuture};
use leptos::{prelude::*, task::spawn_local};
use parlor_shared::{
    lean,
    protocol::{ErrorCode, Event, Lobby, Request, Screen, ServerMessage},
};
use wasm_bindgen::JsCast;

use crate::{
    address,
    features::private_races::{self, titles},
    games::{self, emblem},
    net::{Connection, SocketUpdate, Topic, api::Reply},
    platform::{browser::property, navigation::parameter},
    text::{format, t},
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    private_races::with_files(|| ui::with_feature_files("big_screen", follow))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Door,
    Countdown,
    Race(u32),
    /// After this many rounds, and whether they were all.
    Results(u32, bool),
}

impl Stage {
    fn of(lobby: &Lobby, connection: Connection) -> Self {
        match lobby.starts_at {
            _ if lobby.is_over => Self::Results(lobby.scored, true),
            Some(start) if connection.time_until(start) > 0 => Self::Countdown,
            Some(_) => Self::Race(lobby.round),
            None if lobby.scored > 0 => Self::Results(lobby.scored, false),
            None => Self::Door,
        }
    }
}

fn follow() -> AnyView {
    let connection = Connection::get();
    let code = parameter("race").get_untracked();
    let reply = RwSignal::new(None::<Reply<Screen>>);
    let asked = code.clone();
    let ask =
        Callback::new(move |()| connection.send(Request::FollowScreen { code: asked.clone() }));
    connection.subscribe(Topic::Screen, move |update| match update {
        SocketUpdate::Connected => ask.run(()),
        SocketUpdate::Message(ServerMessage::Event(event)) => match &**event {
            Event::Screen(screen) => {
                if let Some(screen) = lean::open::<Screen>(screen)
                    .filter(|it| address::is_same_code(&it.lobby.code, &code))
                {
                    reply.set(Some(Ok(screen)));
                }
            }
            Event::Error { request, error } if request == "follow_screen" => match error.code {
                ErrorCode::NotFound => reply.set(Some(Err(error.code))),
                // Nobody is there to press a button.
                _ => set_timeout(move || _ = ask.try_run(()), std::time::Duration::from_secs(2)),
            },
            _ => {}
        },
        SocketUpdate::Message(_) => {}
    });
    // The browser lets go of the lock whenever the tab is hidden.
    Effect::new(move || {
        connection.refetches();
        spawn_local(async { _ = keep_awake().await });
    });
    let is_known = Memo::new(move |_| reply.read().as_ref().map(Result::is_ok));
    ui::live(move || match is_known.get() {
        None => ui::alone(ui::loading()),
        Some(false) => untrack(|| ui::dead_end(t!("race.unknown"), t!("race.unknown.detail"))),
        Some(true) => untrack(|| ui::maybe(show(reply))),
    })
}

async fn keep_awake() -> Option<()> {
    let lock = Some(property(&window().navigator(), "wakeLock")).filter(|it| it.is_object())?;
    let request = property(&lock, "request").dyn_into::<Function>().ok()?;
    let asked = request.call1(&lock, &"screen".into()).ok()?;
    JsFuture::from(asked.unchecked_into::<Promise>()).await.ok().map(drop)
}

fn show(reply: RwSignal<Option<Reply<Screen>>>) -> Option<AnyView> {
    let connection = Connection::get();
    let first = reply.get()?.ok()?;
    let screen = Memo::new(move |last: Option<&Screen>| match reply.get() {
        Some(Ok(screen)) => screen,
        _ => last.unwrap_or(&first).clone(),
    });
    let lobby = Memo::new(move |_| screen.read().lobby.clone());
    let stage = Memo::new(move |_| Stage::of(&lobby.read(), connection));
    ui::set_title(&t!("big_screen"));
    let content = ui::each(
        move || vec![format!("{:?}", stage.get())],
        move |_| match stage.get() {
            Stage::Door => door::view(screen),
            Stage::Countdown => countdown(lobby),
            Stage::Race(_) => field::view(screen),
            Stage::Results(..) => results::view(screen),
        },
    );
    let header = ui::live(move || header(&lobby.read(), stage.get()));
    Some(view! { <main class="big-screen">{header} {content}</main> }.into_any())
}

fn header(lobby: &Lobby, stage: Stage) -> AnyView {
    let connection = Connection::get();
    let round = titles::round_number(lobby).into_iter().chain([titles::deal(lobby)]);
    let round = Vec::from_iter(round).join(" · ");
    let (subject, left_ms) = match stage {
        Stage::Results(_, true) => (t!("screen.final"), None),
        Stage::Results(..) => (
            format!("{}: {round}", t!("screen.next")),
            lobby.planned_at.map(|at| connection.time_until(at)),
        ),
        Stage::Race(_) => (round, lobby.ends_at.map(|at| connection.time_until(at))),
        Stage::Door | Stage::Countdown => (round, None),
    };
    let clock = left_ms.map(|ms| {
        view! { <span class="screen-clock" class:urgent={ms < 10_000} role="timer">{Icon::Clock.view()} {format::time_left(ms)}</span> }
    });
    let is_open = stage != Stage::Door && !lobby.is_over && !lobby.is_locked;
    view! {
        <header>
            <div class="screen-title"><h1 dir="auto">{titles::race(lobby)}</h1> <p>{subject}</p></div>
            {is_open.then(|| ui::captioned(door::grouped(&lobby.code), door::typed_address()))}
            {clock}
        </header>
    }
    .into_any()
}

fn countdown(lobby: Memo<Lobby>) -> AnyView {
    let connection = Connection::get();
    let seconds = Memo::new(move |_| {
        lobby.read().starts_at.map_or(0, |at| connection.time_until(at).div_ceil(1_000))
    });
    // Each figure is a new element, and so bounces in.
    let numeral = ui::each(
        move || vec![seconds.get().clamp(1, 9).to_string()],
        |figure| ui::span("screen-numeral", figure),
    );
    let lobby = lobby.get();
    let words = vec![
        ui::maybe(games::find(&lobby.game).map(emblem)),
        view! { <h2>{t!("screen.get_ready")}</h2> }.into_any(),
        ui::paragraph("", titles::rule(&lobby)),
    ];
    ui::div("screen-body screen-countdown", vec![ui::div("screen-words", words), numeral])
}
