//! A finished run's result, and the ways on.

use leptos::prelude::*;
use parlor_shared::{
    protocol::{RunInfo, RunResult},
    run::{Ending, Outcome},
};

use super::lanes;
use crate::{
    address,
    games::Game,
    net::{BoardId, Link, LiveBoard},
    play::{self, Play},
    screens::home_button,
    setups,
    text::{format, t},
    ui::{self, Icon, Standings},
};

const CONFETTI: usize = 24;

/// `best` is the player's best in the mode, as known before this result.
pub fn sheet(
    play: Play,
    game: Game,
    run: &RunInfo,
    result: &RunResult,
    best: Option<Outcome>,
    live: LiveBoard,
) -> AnyView {
    let Outcome { ending, merit, .. } = result.outcome;
    let heading = match ending {
        Ending::Won => game.text("won"),
        Ending::Stuck => t!("ending.stuck"),
        Ending::TimeUp => t!("ending.time_up"),
        Ending::Resigned | Ending::TooLong | Ending::Other => t!("ending.over"),
    };
    let is_race = play::is_race(run);
    let is_record =
        result.is_best && !is_race && merit.score.map_or(best.is_some(), |score| score > 0);
    let confetti = (ending == Ending::Won || is_record).then(|| {
        let pieces = (0..CONFETTI).map(|_| view! { <i /> }).collect_view();
        view! { <div class="confetti" aria-hidden="true">{pieces}</div> }
    });
    let to_beat = best.filter(|_| !result.is_best && !is_race && merit.score.is_some());
    let tags = [
        is_record.then(|| t!("ending.best")),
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
    let (again, label) = match is_race {
        true => (address::race(game.name()), t!("ending.race_again")),
        false => (setups::again(run), t!("ending.again")),
    };
    let next = game.next_mode(&run.mode).filter(|_| ending == Ending::Won).map(|mode| {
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
    let is_last = next.is_none();
    view! {
        <div class="overlay ending">
            {confetti}
            <section class="sheet" role="dialog" aria-labelledby="ending">
                <div class="sheet-body">
                    <small>{game.full_title(run)}</small>
                    <h2 id="ending">{heading}</h2>
                    {(merit.stars > 0).then(|| ui::stars(merit.stars))}
                    <strong class="headline">{format::outcome(&result.outcome)}</strong>
                    <p>{reckoning(&result.outcome)}</p>
                    <p>{game.summary(&result.outcome)}</p>
                    <div class="tags">{tags.collect_view()} {rank(live, result.is_best)}</div>
                    {coins}
                    {is_race.then(|| lanes::places(play, game))}
                    {live.id.get_untracked().map(|id| leaderboard(id, live))}
                </div>
                <div class="actions">
                    {next}
                    {home_button()}
                    <a class="button" class:primary=is_last href=again prop:replace=true>{label}</a>
                </div>
            </section>
        </div>
    }
    .into_any()
}

/// How the headline came about.
fn reckoning(&Outcome { moves, clock_ms, merit, .. }: &Outcome) -> Option<String> {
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
fn rank(live: LiveBoard, is_best: bool) -> AnyView {
    let link = Link::get();
    let key = if is_best { "ending.rank" } else { "ending.rank_of_best" };
    let tag = move || {
        let rank = live.neighbours.read().iter().find(|row| link.is_me(row.player.id))?.rank;
        let [rank, total] = [rank, live.total.get()?.ok()?.max(rank)].map(format::number);
        Some(view! { <span class="tag">{t!(key, rank = rank, total = total)}</span> })
    };
    tag.into_any()
}

fn leaderboard(id: BoardId, live: LiveBoard) -> AnyView {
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
