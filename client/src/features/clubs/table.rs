//! A club's members by its games: results for today, and points for a week or a month.

use leptos::prelude::*;
use parlor_shared::protocol::{ClubMember, ClubResult, ClubRole};

use super::{
    live::LiveClub,
    member,
    standings::{Span, Standing, standings},
    summary::{figure, game_title},
};
use crate::{
    address,
    features::friends::Friends,
    games::{self, emblem},
    text::t,
    ui::{self, Icon},
};

const ROWS_AT_ONCE: usize = 50;

pub fn view(club: LiveClub, span: RwSignal<Span>) -> AnyView {
    let chosen = RwSignal::new(None::<usize>);
    let shown = RwSignal::new(ROWS_AT_ONCE);
    let friends = Friends::get();
    ui::live(move || {
        let page = club.page.get();
        let span = span.get();
        let table = standings(&page, span, chosen.get());
        let is_shown =
            |(index, row): &(usize, &Standing<'_>)| *index < shown.get() || club.is_me(row.member);
        let rows = table
            .iter()
            .enumerate()
            .filter(is_shown)
            .map(|(_, it)| row(club, friends, span, chosen.get(), it));
        let games =
            page.games.iter().enumerate().map(|(index, game)| game_heading(game, index, chosen));
        let total = (span != Span::Today)
            .then(|| heading(None, t!("club.total"), ui::span("", t!("club.total")), chosen));
        let more = (table.len() > shown.get()).then(|| {
            ui::button_look("", Icon::Plus, t!("more"))
                .on_press(move || *shown.write() += ROWS_AT_ONCE)
        });
        view! {
            <table class="club-table" class:points=span != Span::Today>
                <thead>
                    <tr>
                        <th scope="col" class="caption">{t!("club.members", count = table.len())}</th>
                        {Vec::from_iter(games.chain(total))}
                    </tr>
                </thead>
                <tbody>{Vec::from_iter(rows)}</tbody>
            </table>
            {ui::maybe(more)}
        }
        .into_any()
    })
}

fn game_heading(game: &str, index: usize, chosen: RwSignal<Option<usize>>) -> AnyView {
    heading(Some(index), game_title(game), ui::maybe(games::find(game).map(emblem)), chosen)
}

/// A press ranks the members by this column, and another by all games again.
fn heading(
    game: Option<usize>,
    name: String,
    content: AnyView,
    chosen: RwSignal<Option<usize>>,
) -> AnyView {
    let is_chosen = chosen.get() == game;
    view! {
        <th scope="col">
            <button
                type="button"
                aria-label=name.clone()
                title=name
                aria-pressed=is_chosen.to_string()
                on:click=move |_| chosen.set(game.filter(|_| !is_chosen))
            >
                {content}
            </button>
        </th>
    }
    .into_any()
}

fn row(
    club: LiveClub,
    friends: Friends,
    span: Span,
    chosen: Option<usize>,
    standing: &Standing<'_>,
) -> AnyView {
    let member = standing.member;
    let is_mine = club.is_me(member);
    let cells: Vec<_> = match span {
        Span::Today => {
            let may_replay = is_mine
                || member.may_watch
                || friends.friend(member.player.id).is_some_and(|it| it.can_watch);
            member.today.iter().map(|result| result_cell(result.as_ref(), may_replay)).collect()
        }
        Span::Longer(_) => {
            let cell = |game| {
                ui::span(
                    if game == chosen { "ranking" } else { "" },
                    standing.points_in(game).to_string(),
                )
            };
            (0..standing.points.len()).map(Some).chain([None]).map(cell).collect()
        }
    };
    let cells = Vec::from_iter(cells.into_iter().map(|cell| view! { <td>{cell}</td> }));
    view! { <tr class:mine=is_mine><th scope="row">{name_cell(club, member, standing.place)}</th> {cells}</tr> }.into_any()
}

fn name_cell(club: LiveClub, member: &ClubMember, place: Option<usize>) -> AnyView {
    let place = place.map(|place| place.to_string());
    let name = ui::player_name(&member.player);
    let mark = match member.role {
        ClubRole::Owner => Some(Icon::Crown),
        ClubRole::Host => Some(Icon::Star),
        _ => None,
    };
    let mark = mark
        .map(|icon| vec![icon.view(), ui::span("unseen", member::role_title(member))].into_any());
    let member = member.clone();
    view! {
        <button type="button" on:click=move |_| member::open(club, &member)>
            <span class="rank" data-rank=place.clone()>{place.clone()}</span>
            " "
            {name}
            " "
            {ui::maybe(mark)}
        </button>
    }
    .into_any()
}

fn result_cell(result: Option<&ClubResult>, may_replay: bool) -> AnyView {
    let Some(result) = result else {
        return view! { <span class="club-gap" aria-hidden="true" /> {ui::span("unseen", t!("club.not_played"))} }.into_any();
    };
    let figure = ui::span(if result.place == 1 { "club-best" } else { "" }, figure(result));
    if !may_replay {
        return figure;
    }
    ui::link("", address::replay(result.run), vec![figure, ui::span("unseen", t!("replay"))])
}
