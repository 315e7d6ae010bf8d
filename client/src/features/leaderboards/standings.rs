//! The rows of a leaderboard.

use leptos::prelude::*;
use parlor_shared::protocol::{LeaderboardName, Standing};

use super::live::LiveLeaderboard;
use crate::{
    features::friends::person_button,
    net::Connection,
    text::{format, t},
    ui::{Icon, failure, loading, maybe, nothing, notice, paragraph},
};

/// A row, and the way that it came to its place.
#[derive(Clone, PartialEq)]
struct Row {
    standing: Standing,
    /// How many rows further down it was before.
    climb: isize,
    /// Changes with each move, which starts the row's animation again.
    is_odd_move: bool,
}

/// The leaders of a live leaderboard, then the player's own row among its neighbours.
#[component]
pub fn Standings(
    live: LiveLeaderboard,
    leaders: usize,
    /// Rows to show in place of the live ones.
    #[prop(optional)]
    longer: Option<RwSignal<Option<Vec<Standing>>>>,
) -> impl IntoView {
    let standings = Memo::new(move |_| {
        merge(longer.and_then(|rows| rows.get()).unwrap_or_else(|| {
            live.top.get().into_iter().take(leaders).chain(live.neighbours.get()).collect()
        }))
    });
    let rows = Memo::new(move |before: Option<&Vec<Row>>| {
        rearrange(before.map_or(&[], Vec::as_slice), standings.get())
    });
    let list = crate::ui::live(move || match live.total.get() {
        None => loading(),
        Some(Err(code)) => failure(code, Callback::new(move |()| live.retry())),
        Some(Ok(0)) => {
            notice(Icon::Trophy, t!("standings.empty"), t!("standings.be_first"), nothing())
        }
        Some(Ok(_)) => {
            standing_rows(rows.get(), live.id.get().map(|id| LeaderboardName::parse(&id.board)))
        }
    });
    let note = move || maybe(live.is_stale.get().then(|| paragraph("note", t!("standings.stale"))));
    vec![crate::ui::live(note), list].into_any()
}

fn standing_rows(rows: Vec<Row>, board: Option<LeaderboardName>) -> AnyView {
    let connection = Connection::get();
    let mut rank_above = 0;
    let row = |Row { standing, climb, is_odd_move }| {
        let Standing { rank, player, outcome, run, points } = standing;
        let follows_gap = std::mem::replace(&mut rank_above, rank) + 1 < rank;
        let figure = match (points, &board) {
            (Some(points), _) => t!("standings.points", count = points),
            (None, Some(LeaderboardName::DayByMoves(_))) => t!("moves", count = outcome.moves),
            (None, _) => format::outcome(&outcome),
        };
        let slide = (climb != 0).then_some(if is_odd_move { "odd" } else { "even" });
        view! {
            <li
                class="row"
                class:mine=connection.is_me(player.id)
                class:after-gap=follows_gap
                data-slide=slide
                style=("--climb", climb.to_string())
            >
                <span class="rank" data-rank=rank.to_string()>{format::number(rank)}</span>
                {person_button(&player, None, points.is_none().then_some(run))}
                <span class="figure">{figure}</span>
            </li>
        }
        .into_any()
    };
    let rows: Vec<_> = rows.into_iter().map(row).collect();
    view! { <ol class="rows standings" aria-label=t!("leaderboard")>{rows}</ol> }.into_any()
}

/// Lists arrive at different times and may disagree, so the first to name a rank or a player wins.
fn merge(lists: Vec<Standing>) -> Vec<Standing> {
    let mut rows: Vec<Standing> = Vec::new();
    for row in lists {
        let is_new = rows.iter().all(|other| other.player.id != row.player.id);
        if is_new && let Err(place) = rows.binary_search_by_key(&row.rank, |other| other.rank) {
            rows.insert(place, row);
        }
    }
    rows
}

/// A newcomer rises from below the last row. The first rows, and a further page, just appear.
fn rearrange(before: &[Row], standings: Vec<Standing>) -> Vec<Row> {
    let row = |(place, standing): (usize, Standing)| {
        let was = before.iter().position(|row| row.standing.player.id == standing.player.id);
        let climb = was.unwrap_or(before.len().max(place)) as isize - place as isize;
        let is_odd_move = !before.get(place).is_some_and(|row| row.is_odd_move);
        Row { standing, climb, is_odd_move }
    };
    standings.into_iter().enumerate().map(row).collect()
}
