//! The rows of a leaderboard.

use leptos::prelude::*;
use parlor_shared::protocol::Standing;

use super::{Icon, failure, loading, notice};
use crate::{
    net::{Link, LiveBoard},
    text::{format, t},
};

/// The leaders of a live leaderboard, then the player's own row among its neighbours.
#[component]
pub fn Standings(
    live: LiveBoard,
    leaders: usize,
    /// Rows below the live ten.
    #[prop(optional, into)]
    further: Signal<Vec<Standing>>,
) -> impl IntoView {
    (move || match live.total.get() {
        None => loading(),
        Some(Err(code)) => failure(code, Callback::new(move |()| live.retry())),
        Some(Ok(0)) => {
            notice(Icon::Trophy, t!("standings.empty"), t!("standings.be_first"), ().into_any())
        }
        Some(Ok(_)) => {
            let top = live.top.get().into_iter().take(leaders);
            standing_rows(merge([top.collect(), live.neighbours.get(), further.get()]))
        }
    })
    .into_any()
}

fn standing_rows(rows: Vec<Standing>) -> AnyView {
    let link = Link::get();
    let mut rank_above = 0;
    let row = |Standing { rank, player, outcome, .. }| {
        let follows_gap = std::mem::replace(&mut rank_above, rank) + 1 < rank;
        let is_me = link.is_me(player.id);
        view! {
            <li class="row" class:mine=is_me class:after-gap=follows_gap>
                <span class="rank" data-rank=rank.to_string()>{format::number(rank)}</span>
                <bdi class="name">{player.name}</bdi>
                {is_me.then(|| view! { <span class="tag">{t!("you")}</span> })}
                <span class="figure">{format::outcome(&outcome)}</span>
            </li>
        }
    };
    view! {
        <ol class="rows standings" aria-label=t!("leaderboard")>
            {rows.into_iter().map(row).collect_view()}
        </ol>
    }
    .into_any()
}

/// Lists arrive at different times and may disagree, so the first to name a rank or a player wins.
fn merge(lists: [Vec<Standing>; 3]) -> Vec<Standing> {
    let mut rows: Vec<Standing> = Vec::new();
    for row in lists.into_iter().flatten() {
        let is_new = rows.iter().all(|other| other.player.id != row.player.id);
        if is_new && let Err(place) = rows.binary_search_by_key(&row.rank, |other| other.rank) {
            rows.insert(place, row);
        }
    }
    rows
}
