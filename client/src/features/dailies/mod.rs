//! Today's dailies, as the home screen and each game's front screen show them.

pub mod api;
mod consent;

use leptos::prelude::*;
use parlor_shared::{
    day::Day,
    game::DAILY,
    protocol::api::{Attempt, Dailies, Daily},
};

pub use self::consent::{Consent, TO_BE_CALLED, TO_RACE, today};
use crate::{
    address,
    games::{GAMES, Game, emblem},
    net::{Connection, Remote},
    text::{self, format, t},
    ui::{self, Icon},
};

const ASK_AGAIN_MS: u64 = 2_000;

/// A card for each of these games, under a countdown to the next day.
pub fn section(dailies: Remote<Dailies>, games: Vec<Game>) -> AnyView {
    let connection = Connection::get();
    let next_at = Memo::new(move |_| dailies.value().map(|dailies| dailies.next_at));
    // Past midnight it counts up, so that a failed or early fetch is followed by another.
    let overdue = Memo::new(move |_| {
        let late_ms = next_at.get().map(|next_at| connection.time_since(next_at));
        late_ms.unwrap_or(0).div_ceil(ASK_AGAIN_MS)
    });
    Effect::new(move || {
        if overdue.get() > 0 {
            dailies.refetch();
        }
    });
    let day = move || dailies.value().map(|dailies| format::day(dailies.day));
    let countdown = move || {
        let left = format::time_left(connection.time_until(next_at.get()?));
        Some(t!("daily.next", time = left))
    };
    let blanks = games.clone();
    let blanks = move || dailies.reply().is_none().then(|| blank_cards(&blanks));
    let cards = move |dailies: Dailies| {
        let daily = |game: Game| dailies.games.iter().find(|daily| daily.game == game.name());
        let cards =
            games.iter().filter_map(|&game| Some(card(game, Some(dailies.day), daily(game)?)));
        view! { <div class="cards">{cards.collect_view()}</div> }.into_any()
    };
    view! {
        <section class="section">
            <header>
                <h2>{t!("daily.heading")} <small class="day">{day}</small></h2>
                <span class="aside" role="timer">{countdown}</span>
            </header>
            <div class="dailies" class:waiting=move || connection.is_lost()>{blanks} {ui::when_loaded(dailies, cards)}</div>
        </section>
    }
    .into_any()
}

/// They stand in for those to come, so that nothing below moves under a finger.
fn blank_cards(games: &[Game]) -> AnyView {
    let unused = Daily {
        game: String::new(),
        attempt: Attempt::Unused,
        finishers: None,
        rank: None,
        open_race: None,
    };
    let cards = games.iter().map(|&game| card(game, None, &unused)).collect_view();
    view! { <div class="cards blank" aria-hidden="true" inert>{cards}</div> }.into_any()
}

/// The first game whose ranked attempt the player still has.
pub fn next_unplayed(dailies: &Dailies) -> Option<Game> {
    let is_unused = |game: &Game| {
        dailies.games.iter().any(|it| it.game == game.name() && it.attempt == Attempt::Unused)
    };
    GAMES.iter().copied().find(is_unused)
}

/// The way into a game's next race, or back into the player's open one.
pub fn race_button(game: Game, day: Option<Day>, daily: &Daily) -> AnyView {
    let name = game.name();
    let (href, label) = match (&daily.attempt, daily.open_race) {
        (&Attempt::Running { run }, _) | (_, Some(run)) => {
            (address::run(run), t!("daily.continue"))
        }
        (Attempt::Unused, None) => (address::race(name), t!("daily.race")),
        _ => (address::race(name), t!("daily.race_again")),
    };
    let at_stake = day.filter(|_| daily.attempt == Attempt::Unused && daily.open_race.is_none());
    let agree = move |_| {
        if let Some(day) = at_stake {
            TO_RACE.put(name, Consent::for_day(day));
        }
    };
    view! { <a class="button accent" href=href on:click=agree>{Icon::Race.view()} <span>{label}</span></a> }
        .into_any()
}

/// `day` is `None` until the server has told it.
fn card(game: Game, day: Option<Day>, daily: &Daily) -> AnyView {
    let name = game.name();
    let status = match (&daily.attempt, daily.rank.zip(daily.finishers)) {
        (Attempt::Finished { outcome, review: Some(review), .. }, _) => {
            t!("daily.reviewed", result = format::outcome(outcome), review = text::review(*review))
        }
        (Attempt::Finished { outcome, .. }, Some((rank, total))) => {
            t!("daily.ranked", result = format::outcome(outcome), rank = rank, total = total)
        }
        (Attempt::Finished { outcome, .. }, None) => format::outcome(outcome),
        (Attempt::Running { .. }, _) => t!("daily.running"),
        (Attempt::GivenUp, _) => t!("daily.given_up"),
        (Attempt::Unused, _) if daily.open_race.is_some() => t!("daily.earlier_race"),
        (Attempt::Unused, _) => t!("daily.unused", rule = game.race_rule(DAILY, day)),
        (Attempt::Other, _) => game.race_rule(DAILY, day),
    };
    let is_used = matches!(daily.attempt, Attempt::Finished { .. } | Attempt::GivenUp);
    let practice = is_used.then(|| {
        view! { <a class="button" href=address::start(name, DAILY)>{Icon::Restart.view()} <span>{t!("daily.practice")}</span></a> }
    });
    let leaderboard = address::leaderboard(name, address::TODAY);
    let title = t!("daily.title", game = game.text("title"));
    view! {
        <article class="card daily" class:used=is_used aria-label=title.clone()>
            {emblem(game)}
            <div class="tile-text">
                <h3>{title.clone()}</h3>
                <small>{status}</small>
            </div>
            <a class="button round" href=leaderboard aria-label=t!("leaderboard")>
                {Icon::Trophy.view()}
            </a>
            <div class="actions">
                {practice}
                {race_button(game, day, daily)}
            </div>
        </article>
    }
    .into_any()
}
