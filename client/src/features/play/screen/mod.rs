//! The screen on which a run is played, from its countdown to its result.

mod advice;
mod coins;
mod consent;
mod ending;
mod lesson;
mod menu;
mod overlay;
mod result;
mod tools;

use gloo_events::EventListener;
use leptos::{html, prelude::*};
use parlor_shared::{
    protocol::{Lane, RunId, RunInfo, RunKind},
    run::Run,
};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub use self::{lesson::knows, result::review_note};
use super::{
    Play,
    driver::{self, Phase},
    favourite, setups,
};
use crate::{
    address::{self, Intent},
    board::Stage,
    features::{
        heats,
        leaderboards::{LeaderboardId, LiveLeaderboard, Standings},
    },
    games::{self, Game, Viewer},
    net::Connection,
    platform::{
        browser,
        navigation::{self, parameter},
    },
    text::t,
    ui::{self, Gauge, not_found},
};

pub fn screen() -> AnyView {
    let target = parameter("target");
    let on_show = StoredValue::new(None);
    // Each new address is a new visit, except the one that names the run already on show.
    let visit = Memo::new(move |last: Option<&(u32, Option<Intent>)>| {
        let intent = Intent::parse(&target.read());
        match last {
            Some(last) if intent.is_some() && intent == on_show.get_value().map(Intent::Resume) => {
                last.clone()
            }
            _ => (last.map_or(0, |last| last.0 + 1), intent),
        }
    });
    let open = move |(_, intent): (u32, Option<Intent>)| {
        on_show.set_value(None);
        let Some(intent) = intent else { return not_found() };
        let wanted = intent.clone();
        let run = Callback::new(move |may_race| open(wanted.clone(), may_race, on_show));
        match intent {
            Intent::Race { game } => consent::before_race(&game, run),
            Intent::Enter { code, .. } => consent::before_lane(&code, address::lobby(&code), run),
            Intent::Challenge { code, .. } => {
                consent::before_lane(&code, address::challenge(&code), run)
            }
            _ => run.run(Callback::new(|()| false)),
        }
    };
    view! { <For each=move || [visit.get()] key=|visit| visit.0 children=open /> }.into_any()
}

fn open(
    intent: Intent,
    may_race: Callback<(), bool>,
    on_show: StoredValue<Option<RunId>>,
) -> AnyView {
    if let Intent::Start { setup: Some(setup), .. } = &intent {
        setups::remember(setup);
    }
    let front = match &intent {
        Intent::Start { game, .. } => address::game(game),
        _ => address::HOME.into(),
    };
    let play = Play::open(intent, may_race);
    Effect::new(move || {
        if let Some(info) = play.info.get().filter(|_| !play.is_trial) {
            on_show.set_value(Some(info.id));
            navigation::replace(&address::in_race(&address::run(info.id)));
        }
    });
    (move || match play.info.get() {
        Some(info) => {
            games::find(&info.game).map_or_else(not_found, |game| run_view(play, game, info))
        }
        None => overlay::before_run(play, front.clone()),
    })
    .into_any()
}

fn run_view(play: Play, game: Game, info: RunInfo) -> AnyView {
    let title = game.full_title(&info);
    ui::set_title(&title);
    let board = leaderboard_of(game, &info);
    let has_board = board.is_some();
    let is_race = driver::is_race(&info);
    let live = LiveLeaderboard::follow(move || board.clone());

    favourite::follow(game, &info, play.model);
    let record = coins::record(play, game, info.mode.clone());
    let best = Memo::new(move |_| Some(record.value()?.record.bests.first()?.outcome));
    let level = game.level(&info.mode).map(|(group, number)| Gauge::new(group, number));
    game.on_run_shown(&info, play.model, best);
    // No gauge is finer than a second, and the clock ticks more often.
    let second = Memo::new(move |_| play.model.with_run(|run| play.clock_ms(run) / 1_000));
    let gauges = Memo::new(move |_| {
        _ = second.get();
        let viewer = Viewer::Player { best: best.get() };
        let read = |run: &Run| game.gauges(run, untrack(|| play.clock_ms(run)), viewer);
        let mut gauges = play.model.with_run(read).unwrap_or_default();
        gauges.iter_mut().zip(&level).for_each(|(first, level)| first.clone_from(level));
        gauges
    });
    let balance = coins::balance(play, record);
    let corner = match game.mode(&info.mode).and_then(|mode| mode.terms.tool_price) {
        Some(_) if matches!(info.kind, RunKind::Free | RunKind::Offline) => {
            let pays = Signal::derive(move || balance.read().is_some() && best.read().is_none());
            coins::view(play, game, balance, pays)
        }
        _ => tools::resign(play, is_race),
    };
    let is_live = Memo::new(move |_| {
        play.phase.get() == Phase::Playing && play.model.with_phase(Run::is_over) == Some(false)
    });
    let standings = has_board.then(|| {
        view! {
            <aside class="card run-standings">
                <h2>{t!("leaderboard")}</h2>
                <Standings live leaders=5 />
            </aside>
        }
    });
    let act = Callback::new(move |action| play.act(&action));
    let is_newcomer = lesson::is_new(play, game, &info);
    let coach = advice::line(
        play,
        game,
        is_newcomer,
        game.mode(&info.mode).is_some_and(|it| it.has_leaderboard),
    );
    let lanes = own_lanes(play);
    // Practice has lanes too, against a ghost or in a private race.
    let has_heat = Memo::new(move |_| is_race || !lanes.read().is_empty());
    let overlay = overlay::during_run(play, game, info.clone(), lanes);
    let menu = menu::Menu::new(play, game, has_heat);
    let menu_sheet = menu.sheet(&info, gauges);
    let ending = ending::when_due(play, game, info, best, live);
    let is_covered = move || {
        play.phase.get() != Phase::Playing
            || play.choice.read().is_some()
            || menu.is_open()
            || play.result.read().is_some()
    };
    bring_arrows_to_board();
    view! {
        <main class="run" class:newcomer=is_newcomer data-game=game.name() inert=is_covered>
            <h1 class="unseen">{title}</h1>
            <header class="run-bar">{menu.button()} {scoreboard(play, gauges)} {corner}</header>
            <div class="run-lanes">{move || has_heat.get().then(|| heats::with_overtakes(lanes, game))}</div>
            <Stage model=play.model is_live on_action=act />
            {coach}
            {tools::bar(play, game, balance)}
            {standings}
        </main>
        {overlay}
        {menu_sheet}
        {ending}
    }
    .into_any()
}

/// The gauges, of which the largest jumps whenever the run makes progress.
fn scoreboard(play: Play, gauges: Memo<Vec<Gauge>>) -> AnyView {
    let holder = NodeRef::<html::Div>::new();
    let progress = Memo::new(move |_| play.model.with_run(|run| run.board().progress()));
    Effect::new(move |before: Option<Option<u64>>| {
        let now = progress.get();
        if before.flatten().zip(now).is_some_and(|(before, now)| now > before)
            && let Some(holder) = holder.get_untracked()
        {
            browser::replay(&holder);
        }
        now
    });
    view! { <div class="scoreboard" node_ref=holder>{ui::gauges(gauges)}</div> }.into_any()
}

/// The heat, in which the player's own lane moves with the board, ahead of the server's word.
fn own_lanes(play: Play) -> Memo<Vec<Lane>> {
    let connection = Connection::get();
    Memo::new(move |_| {
        let mut lanes = play.lanes.get();
        for lane in lanes.iter_mut().filter(|lane| heats::is_mine(connection, lane)) {
            lane.progress = play.model.with_run(|run| run.board().progress()).unwrap_or(0);
        }
        lanes
    })
}

/// An arrow key brings the focus to the board from anywhere, unless the board is covered.
fn bring_arrows_to_board() {
    StoredValue::new_local(EventListener::new(&window(), "keydown", |event| {
        let is_arrow =
            browser::property(event, "key").as_string().is_some_and(|key| key.starts_with("Arrow"));
        let stop = document().query_selector(".stage:not(:focus-within) [tabindex='0']");
        if let Some(stop) = stop.ok().flatten().filter(|_| is_arrow) {
            _ = stop.unchecked_into::<HtmlElement>().focus();
        }
    }));
}

/// For the panel of a dialog, which takes the focus as it appears.
fn focused() -> NodeRef<html::Div> {
    let panel = NodeRef::<html::Div>::new();
    Effect::new(move || {
        if let Some(panel) = panel.get() {
            _ = panel.focus();
        }
    });
    panel
}

fn leaderboard_of(game: Game, run: &RunInfo) -> Option<LeaderboardId> {
    let board = match run.kind {
        RunKind::Daily => run.day?.to_string(),
        RunKind::Free => game.mode(&run.mode).filter(|mode| mode.has_leaderboard)?.name,
        _ => return None,
    };
    Some(LeaderboardId { game: game.name(), board })
}
