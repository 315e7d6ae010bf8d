//! Puts the features together: the routes to their screens, and what floats over all of them.

mod overlays;
mod router;

use gloo_events::EventListener;
use leptos::prelude::*;

use self::router::Route;
use crate::{
    address,
    board::double_tap,
    features::{
        account::{self, recover},
        admin, analysis, big_screen, clubs, friends, game_menu,
        history::{archive, profile, runs},
        home, leaderboards,
        play::{self, Outbox},
        privacy_policy, private_races, replays,
        settings::{self, share_settings},
        sharing,
        site::door,
        watching,
    },
    games::{self, Game},
    net::Connection,
    platform::navigation::{self, parameter},
    settings::Language,
    text::t,
    ui::{lazy, not_found},
};

/// The first that fits is taken. `:name` stands for one part of an address, `*name` for the rest.
const ROUTES: &[Route] = &[
    ("/", home::screen),
    ("/account", || lazy!(menus, account::screen())),
    ("/admin", ADMIN),
    ("/admin/*page", ADMIN),
    ("/analysis/:run", ANALYSIS),
    ("/archive", || lazy!(menus, archive::screen())),
    ("/beat/:code", || lazy!(review, sharing::challenge_screen())),
    ("/club/:code", || lazy!(clubs, clubs::join_screen())),
    ("/clubs", || lazy!(clubs, clubs::list_screen())),
    ("/clubs/:club", || lazy!(clubs, clubs::club_screen())),
    ("/clubs/:club/settings", || lazy!(clubs, clubs::settings_screen())),
    ("/friend/:code", || lazy!(menus, friends::link::screen())),
    ("/friends", || lazy!(menus, friends::screen())),
    ("/games/:game", || lazy!(menus, for_game(game_menu::screen))),
    ("/games/:game/*page", || for_game(game_menu::own_page)),
    ("/heat/:run", HEAT),
    ("/history", RUNS),
    ("/join", || lazy!(door, door::screen())),
    ("/leaderboard/:game/:board", || lazy!(menus, for_game(leaderboards::screen))),
    ("/players/:player", PROFILE),
    ("/players/:player/history", RUNS),
    ("/privacy", || lazy!(door, privacy_policy::screen())),
    ("/profile", PROFILE),
    ("/race", || lazy!(races, private_races::new_screen())),
    ("/race/:race", || lazy!(races, private_races::lobby_screen())),
    ("/race/:race/analysis/:run", ANALYSIS),
    ("/race/:race/heat/:run", HEAT),
    ("/race/:race/replay/:run", REPLAY),
    ("/race/:race/results", || lazy!(races, private_races::results_screen())),
    ("/race/:race/run/*target", RUN),
    ("/race/:race/wall", || lazy!(watch, watching::lobby())),
    ("/race/:race/watch/player/:player", WATCH),
    ("/recover", || lazy!(menus, recover::screen())),
    ("/replay/:run", REPLAY),
    ("/run/*target", RUN),
    ("/screen/:race", || lazy!(screen, big_screen::screen())),
    ("/settings", || lazy!(extras, settings::screen())),
    ("/tournament", || lazy!(races, private_races::planning_screen())),
    ("/wall", || lazy!(watch, watching::friends())),
    ("/watch/:code", || lazy!(watch, watching::by_code())),
    ("/watch/player/:player", WATCH),
];

// The screens that have two addresses.
const ADMIN: fn() -> AnyView = || lazy!(admin, admin::screen());
const ANALYSIS: fn() -> AnyView = || lazy!(review, analysis::screen());
const HEAT: fn() -> AnyView = || lazy!(watch, watching::heat());
const PROFILE: fn() -> AnyView = || lazy!(menus, profile::screen());
const REPLAY: fn() -> AnyView = || lazy!(watch, replays::screen());
const RUN: fn() -> AnyView = || lazy!(play, play::screen());
const RUNS: fn() -> AnyView = || lazy!(menus, runs::screen());
const WATCH: fn() -> AnyView = || lazy!(watch, watching::by_player());

pub fn app(language: ReadSignal<Language>) -> AnyView {
    let connection = Connection::provide();
    let people = overlays::start(connection, language);
    let outbox = Outbox::provide(connection);
    play::uploads::start(connection, outbox);
    let lost_moves = play::notice(outbox, language);
    let is_at_door = Memo::new(move |_| door::is_shown(connection));
    let path = move || if is_at_door.get() { address::JOIN.into() } else { navigation::path() };
    router::start(ROUTES, not_found, path, language);
    fetch_play_at_first_touch();
    double_tap::watch_clicks();
    share_settings(connection);
    let notice = move || {
        language.track();
        let words = || match connection.is_offline() {
            true => t!("offline"),
            false if connection.is_turned_away() => t!("busy"),
            false => t!("reconnecting"),
        };
        connection.is_lost().then(|| view! { <p>{words()}</p> }.into_any())
    };
    view! { {people} {lost_moves} <div class="banner" role="status">{notice}</div> }.into_any()
}

/// Someone who stirs will soon press Play. Someone who only looks is spared the download.
fn fetch_play_at_first_touch() {
    let is_stirring = RwSignal::new(false);
    for event in ["pointerdown", "pointermove", "keydown"] {
        EventListener::once(&window(), event, move |_| is_stirring.set(true)).forget();
    }
    Effect::new(move || {
        if is_stirring.get() {
            lazy!(play, None);
        }
    });
}

fn for_game(screen: fn(Game) -> AnyView) -> AnyView {
    let name = parameter("game");
    (move || games::find(&name.read()).map_or_else(not_found, screen)).into_any()
}
