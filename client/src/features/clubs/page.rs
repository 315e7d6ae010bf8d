//! A club's page.

use leptos::prelude::*;
use parlor_shared::protocol::{Champion, ClubMember, ClubRole, api::MemberChange};

use super::{
    api::Change,
    forms,
    live::LiveClub,
    member, races,
    standings::Span,
    summary::{game_title, span_title, summary},
    table,
};
use crate::{
    address,
    features::account,
    games::{self, emblem},
    text::t,
    ui::{self, Icon},
};

const MOST_PLAYING: usize = 12;

pub fn view(club: LiveClub) -> AnyView {
    let span = RwSignal::new(Span::Today);
    let is_alone = Memo::new(move |_| club.page.read().members.len() == 1);
    let code_if =
        move |wanted| ui::live(move || ui::maybe((is_alone.get() == wanted).then(|| code(club))));
    let tabs = ui::live(move || {
        let tab = |option: Span| {
            let title = t!(format!("club.span.{}", option.name()));
            ui::option(title, span.get() == option, Box::new(move || span.set(option)))
        };
        ui::div("tabs", Span::ALL.map(tab).into())
    });
    let title = ui::live(move || {
        let copy = ui::button_look("small", Icon::Share, t!("club.summary")).on_press(move || {
            ui::share(summary(&club.page.read_untracked(), span.get_untracked()))
        });
        view! { <header><h2>{span_title(span.get(), club.page.read().day)}</h2> {copy}</header> }
            .into_any()
    });
    let settings = ui::button_look("", Icon::Settings, t!("club.settings"))
        .leads_to(address::club(club.id) + "/settings");
    vec![
        ui::live(move || {
            ui::maybe(is_alone.get().then(|| ui::paragraph("note", t!("club.alone"))))
        }),
        code_if(true),
        ui::live(move || requests(club)),
        ui::live(move || races::coming(club)),
        tabs,
        view! { <section class="section">{title} {table::view(club, span)}</section> }.into_any(),
        ui::live(move || playing(club)),
        ui::live(move || unplayed(club)),
        ui::live(move || champions(club, span.get())),
        ui::paragraph("caption", t!("club.rule")),
        ui::live(move || races::past(club)),
        code_if(false),
        account::reminder(Memo::new(move |_| club.role.get() == ClubRole::Owner)),
        settings,
    ]
    .into_any()
}

pub fn code(club: LiveClub) -> AnyView {
    let code = club.page.read().code.clone();
    let (first, second) = code.split_at(code.len() / 2);
    ui::code_card(t!("club.code"), format!("{first}-{second}"), &address::join_club(&code))
}

/// A section that shows only while it has rows.
pub fn list(title: String, rows: Vec<AnyView>) -> AnyView {
    ui::maybe(
        (!rows.is_empty()).then(|| ui::section(title, ui::nothing(), vec![ui::div("rows", rows)])),
    )
}

fn requests(club: LiveClub) -> AnyView {
    let row = |asking: &ClubMember| {
        let id = asking.player.id;
        let approval = MemberChange { role: Some(ClubRole::Member), ..MemberChange::default() };
        let approve = ui::button_look(
            "primary round",
            Icon::Check,
            t!("club.approve", name = asking.player.name),
        );
        let decline =
            ui::button_look("round", Icon::Close, t!("club.decline", name = asking.player.name));
        let answers = vec![
            member::button(club, asking, None),
            approve.on_press(answering(club, Change::Member(id, approval))),
            decline.on_press(answering(club, Change::Remove(id))),
        ];
        ui::div("row friend", answers)
    };
    list(t!("club.requests"), club.with_role(ClubRole::Asking).iter().map(row).collect())
}

/// The next request moves up under the finger, and must not take the second half of a double tap.
fn answering(club: LiveClub, change: Change) -> impl Fn() {
    let send = forms::changing(club.id, change);
    move || {
        ui::popup::close_after_press();
        send();
    }
}

/// The dailies that the player has no result in.
fn unplayed(club: LiveClub) -> AnyView {
    let Some(me) = club.me() else { return ui::nothing() };
    let page = club.page.read();
    let open = page.games.iter().zip(&me.today).filter(|(_, result)| result.is_none());
    let links = Vec::from_iter(open.filter_map(|(game, _)| games::find(game)).map(|game| {
        let parts = vec![emblem(game), ui::span("", game.text("title"))];
        ui::link("button", address::race(game.name()), parts)
    }));
    ui::maybe((!links.is_empty()).then(|| {
        ui::section(t!("club.your_turn"), ui::nothing(), vec![ui::div("game-choice", links)])
    }))
}

fn playing(club: LiveClub) -> AnyView {
    let row = |other: &ClubMember| {
        let game = other.playing.as_deref().filter(|_| !club.is_me(other))?;
        let watch = ui::button_look(
            "primary round",
            Icon::Eye,
            t!("friends.watch", name = other.player.name),
        );
        let who = member::button(club, other, Some(ui::span("caption live", game_title(game))));
        Some(ui::div(
            "row friend",
            vec![who, watch.leads_to(address::watch_player(other.player.id))],
        ))
    };
    list(
        t!("club.playing"),
        club.page.read().members.iter().filter_map(row).take(MOST_PLAYING).collect(),
    )
}

fn champions(club: LiveClub, span: Span) -> AnyView {
    let row = |champion: &Champion| {
        let when = ui::span("caption", span_title(span, champion.first_day));
        let words = ui::div(
            "tile-text",
            vec![ui::div("person-name", vec![ui::player_name(&champion.player)]), when],
        );
        let crown = ui::div("tile-icon", vec![Icon::Crown.view()]);
        ui::div(
            "row",
            vec![crown, words, ui::span("figure", t!("club.points", count = champion.points))],
        )
    };
    let page = club.page.read();
    list(
        t!("club.champions"),
        page.champions.iter().filter(|it| Span::Longer(it.period) == span).map(row).collect(),
    )
}
