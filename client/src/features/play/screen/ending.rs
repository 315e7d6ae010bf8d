//! A finished run's result, and the ways on.

use leptos::prelude::*;
use parlor_shared::{
    game::{Ending, Outcome},
    protocol::{RunInfo, RunKind, RunResult, api::Dailies},
    run::Run,
};

use super::{focused, result};
use crate::{
    address,
    features::{
        dailies::{self, Consent, TO_RACE},
        heats::{self, Contest},
        leaderboards::{LeaderboardId, LiveLeaderboard, Standings},
        play::{Play, setups},
    },
    games::{Game, emblem},
    net::{Connection, Remote},
    platform::navigation,
    sound::{self, Sound},
    text::{format, t},
    ui::{self, Icon, home_button},
};

/// It waits for the last move's animation. `best` is the player's best in the mode.
pub fn when_due(
    play: Play,
    game: Game,
    run: RunInfo,
    best: Memo<Option<Outcome>>,
    live: LiveLeaderboard,
) -> AnyView {
    // A run that was over when it was opened has had its fanfare.
    let was_played = StoredValue::new(false);
    // Soon after the result, the best may be this very run.
    let best_before = StoredValue::new(None);
    let is_due = Memo::new(move |was_due| {
        if play.model.with_phase(Run::is_over) == Some(false) {
            was_played.set_value(true);
        }
        if play.result.read().is_none() {
            best_before.set_value(best.get());
            return false;
        }
        was_due == Some(&true) || play.model.is_still()
    });
    // After a reload, the lanes come later than the result.
    let info = run.clone();
    let contest = Memo::new(move |_| Contest::of(&info, &play.lanes.read()));
    (move || {
        let result = play.result.get().filter(|_| is_due.get())?;
        _ = contest.get();
        let best = best_before.get_value();
        let is_fresh = std::mem::take(&mut *was_played.write_value());
        Some(untrack(|| sheet(play, game, &run, &result, best, live, is_fresh)))
    })
    .into_any()
}

fn sheet(
    play: Play,
    game: Game,
    run: &RunInfo,
    result: &RunResult,
    best: Option<Outcome>,
    live: LiveLeaderboard,
    is_fresh: bool,
) -> AnyView {
    let Outcome { ending, merit, .. } = result.outcome;
    let cause = game.ending(ending);
    let contest = Contest::of(run, &play.lanes.read());
    let is_race = contest != Contest::Solo;
    // The server compares a ranked run with the ranked ones only.
    let beats_own_best = best.is_none_or(|best| merit.rank_key <= best.merit.rank_key);
    let is_record = result.is_best
        && beats_own_best
        && !is_race
        && merit.score.map_or(best.is_some(), |score| score > 0);
    let is_triumph = ending == Ending::Won || is_record;
    if is_fresh {
        let stars = if merit.stars > 0 { merit.stars } else { 2 + u8::from(is_record) };
        sound::play(if is_triumph { Sound::Fanfare(stars) } else { Sound::GameOver });
    }
    let is_own_best = result.is_best && beats_own_best;
    let to_beat = best.filter(|_| !is_own_best && !is_race && merit.score.is_some());
    // A record is better news than the end of the game that set it.
    let (heading, news) = match is_record {
        true if ending != Ending::Won => (t!("ending.best"), Some(cause)),
        _ => (cause, is_record.then(|| t!("ending.best"))),
    };
    // The place is the news, and a daily's is the one for the day. It may change while others race.
    let connection = Connection::get();
    let is_private = address::race_code(&untrack(navigation::path)).is_some();
    let is_for_the_day = run.kind == RunKind::Daily && result.leaderboard.is_some() && !is_private;
    let verdict = Memo::new(move |_| heats::verdict(connection, &play.lanes.read()));
    let heading = move || {
        let place =
            if is_for_the_day { rank_in_words(live, "ending.rank_today") } else { verdict.get() };
        place.unwrap_or_else(|| heading.clone())
    };
    let rank = (!is_for_the_day && !play.is_trial)
        .then(|| rank(live, result.is_best && result.leaderboard.is_some(), is_race));
    // The podium has the other places.
    let lead = move || {
        let leads = is_for_the_day && heats::is_first(connection, &play.lanes.read());
        verdict.get().filter(|_| leads).map(|it| ui::paragraph("caption verdict", it))
    };
    let is_unranked = play.is_trial || run.kind == RunKind::Offline || play.is_on_device.get();
    let standings = live.id.get_untracked().filter(|_| !is_unranked);
    let dailies = run.day.map(|_| Remote::new(dailies::api::dailies));
    let tags = [
        news,
        to_beat.map(|best| t!("ending.to_beat", best = format::outcome(&best))),
        merit.perfect.then(|| t!("ending.perfect")),
        merit.assisted.then(|| t!("ending.assisted")),
    ];
    let coins = (result.coins_paid > 0).then(|| {
        view! {
            <strong class="best">
                {ui::coin()} {t!("ending.coins", count = result.coins_paid)}
            </strong>
        }
    });
    let tags = tags.into_iter().flatten().map(|tag| view! { <span class="tag">{tag}</span> });
    let (again, label) = if is_race {
        (address::race(game.name()), t!("ending.race_again"))
    } else {
        (setups::again(run), t!("ending.again"))
    };
    let opens_next = ending == Ending::Won && matches!(run.kind, RunKind::Free | RunKind::Offline);
    let next = game.next_mode(&run.mode).filter(|_| opens_next).map(|mode| {
        view! {
            <a
                class="button primary onward"
                href=address::start(game.name(), &mode)
                prop:replace=true
            >
                {t!("ending.next")} {Icon::Forward.view()}
            </a>
        }
    });
    let next_daily = dailies.filter(|_| run.kind == RunKind::Daily && !is_private);
    let has_next_level = next.is_some();
    let is_last = move || {
        !has_next_level && next_daily.and_then(|it| dailies::next_unplayed(&it.value()?)).is_none()
    };
    let again = result::way_back(play, run, contest).unwrap_or_else(|| {
        view! { <a class="button" class:primary=is_last href=again prop:replace=true>{label}</a> }
            .into_any()
    });
    view! {
        <div class="overlay ending" class:triumph=is_triumph>
            <div class="sheet" role="dialog" aria-labelledby="ending" tabindex="-1" node_ref=focused()>
                <header role="none">
                    {(!is_race).then(|| badge(game, run, is_record))}
                    <h2 id="ending">{heading}</h2>
                    <small>{game.full_title(run)}</small>
                </header>
                <div class="sheet-body" tabindex="0">
                    {(merit.stars > 0).then(|| ui::stars(merit.stars))}
                    <strong class="headline">{format::outcome(&result.outcome)}</strong>
                    <p>{breakdown(&result.outcome)}</p>
                    <p>{game.summary(&result.outcome)}</p>
                    <div class="tags">{tags.collect_view()} {rank} {dailies.map(streak)}</div>
                    {coins}
                    {result::review_note(result)}
                    {result::offline_note(play, game, run)}
                    {play.lateness().map(|late| result::lateness_note(game, late, &result.outcome))}
                    {lead}
                    {is_race.then(|| heats::podium(play.lanes, game))}
                    {standings.map(|id| leaderboard(id, live))}
                </div>
                <div class="actions">{next} {next_daily.map(way_to_next_daily)} {home_button()} {again}</div>
                {result::after_run(play, game, run, result)}
            </div>
            {is_triumph.then(ui::confetti)}
        </div>
    }
    .into_any()
}

fn way_to_next_daily(dailies: Remote<Dailies>) -> AnyView {
    let next = Memo::new(move |_| {
        dailies.value().and_then(|it| Some((dailies::next_unplayed(&it)?, it.day)))
    });
    ui::live(move || {
        ui::maybe(next.get().map(|(game, day)| {
            let agree = move |_| TO_RACE.put(game.name(), Consent::for_day(day));
            view! {
                <a class="button primary onward daily" href=address::race(game.name()) prop:replace=true on:click=agree>
                    {t!("ending.next_daily", game = game.text("title"))} {Icon::Forward.view()}
                </a>
            }
            .into_any()
        }))
    })
}

fn streak(dailies: Remote<Dailies>) -> AnyView {
    ui::live(move || {
        let days = dailies.value().map(|dailies| dailies.streak).filter(|&days| days > 0);
        ui::maybe(days.map(|days| ui::span("tag", t!("streak.days", count = days))))
    })
}

/// A medal with the level, a crown for a record, or else the game's emblem.
fn badge(game: Game, run: &RunInfo, is_record: bool) -> AnyView {
    let picture = match game.level(&run.mode) {
        Some((group, number)) => {
            view! { <small>{group}</small> <strong>{number}</strong> }.into_any()
        }
        None if is_record => Icon::Crown.view(),
        None => emblem(game),
    };
    view! { <div class="badge" aria-hidden="true">{picture}</div> }.into_any()
}

/// How the headline came about.
fn breakdown(&Outcome { moves, clock_ms, merit, .. }: &Outcome) -> Option<String> {
    let par = merit.par?;
    Some(match merit.race_time_ms {
        Some(time_ms) if moves > par => t!(
            "ending.penalty",
            clock = format::race_time(clock_ms),
            seconds = time_ms.saturating_sub(clock_ms) / 1_000,
            count = moves - par,
        ),
        Some(_) => t!("ending.no_penalty", count = moves),
        None => t!("ending.par", par = par),
    })
}

/// A leaderboard holds only the player's best, which may be an earlier run.
fn rank(live: LiveLeaderboard, is_best: bool, is_race: bool) -> AnyView {
    let key = match is_best {
        true if is_race => "ending.rank_of_day",
        true => "ending.rank",
        false => "ending.rank_of_best",
    };
    ui::live(move || ui::maybe(rank_in_words(live, key).map(|rank| ui::span("tag", rank))))
}

fn rank_in_words(live: LiveLeaderboard, key: &str) -> Option<String> {
    let connection = Connection::get();
    let rank = live.neighbours.read().iter().find(|row| connection.is_me(row.player.id))?.rank;
    let [rank, total] = [rank, live.total.get()?.ok()?.max(rank)].map(format::number);
    Some(t!(key, rank = rank, total = total))
}

fn leaderboard(id: LeaderboardId, live: LiveLeaderboard) -> AnyView {
    view! {
        <section class="section">
            <header>
                <h3>{t!("leaderboard")}</h3>
                <a class="aside" href=address::leaderboard(id.game, &id.board)>
                    {t!("leaderboard.all")} {Icon::Forward.view()}
                </a>
            </header>
            <Standings live leaders=3 />
        </section>
    }
    .into_any()
}
