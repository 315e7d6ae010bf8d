//! The club that the address names, kept up to date.

use leptos::prelude::*;
use parlor_shared::{
    lean,
    protocol::{ClubId, ClubMember, ClubPage, ClubRole, ErrorCode, Event, Request, ServerMessage},
};

use crate::{
    address,
    features::friends::Friends,
    net::{Connection, SocketUpdate, Topic, api::Reply},
    platform::navigation::parameter,
    text::t,
    ui::{self, Icon},
};

#[derive(Clone, Copy)]
pub struct LiveClub {
    pub id: ClubId,
    pub page: Memo<ClubPage>,
    /// The player's own.
    pub role: Memo<ClubRole>,
    connection: Connection,
}

impl LiveClub {
    pub fn is_me(self, member: &ClubMember) -> bool {
        self.connection.is_me(member.player.id)
    }

    pub fn me(self) -> Option<ClubMember> {
        self.page.read().members.iter().find(|member| self.is_me(member)).cloned()
    }

    pub fn with_role(self, role: ClubRole) -> Vec<ClubMember> {
        self.page.read().members.iter().filter(|member| member.role == role).cloned().collect()
    }
}

/// `show` is called once the club is known. `parent` is where Back leads.
pub fn screen(show: fn(LiveClub) -> AnyView, parent: fn(ClubId) -> String) -> AnyView {
    let id = parameter("club");
    ui::each(
        move || vec![id.get()],
        move |id| {
            id.parse().map_or_else(|_| ui::not_found(), |id| follow(ClubId(id), show, parent))
        },
    )
}

fn follow(id: ClubId, show: fn(LiveClub) -> AnyView, parent: fn(ClubId) -> String) -> AnyView {
    let connection = Connection::get();
    let reply = RwSignal::new(None::<Reply<ClubPage>>);
    let ask = move || connection.send(Request::FollowClub { club: id });
    connection.subscribe(Topic::Club, move |update| match update {
        SocketUpdate::Connected => ask(),
        SocketUpdate::Message(ServerMessage::Event(event)) => match &**event {
            Event::Club(page) => {
                if let Some(page) = lean::open::<ClubPage>(page).filter(|page| page.id == id) {
                    reply.set(Some(Ok(page)));
                }
            }
            Event::Error { request, error } if request == "follow_club" => {
                reply.set(Some(Err(error.code)))
            }
            _ => {}
        },
        SocketUpdate::Message(_) => {}
    });
    let stage = Memo::new(move |_| match &*reply.read() {
        Some(reply) => Some(reply.as_ref().map(drop).map_err(|&code| code)),
        None => connection.is_lost().then_some(Err(ErrorCode::Unavailable)),
    });
    ui::live(move || {
        let notice = match stage.get() {
            Some(Ok(())) => return untrack(|| known(id, reply, show, parent)),
            None => ui::loading(),
            Some(Err(ErrorCode::NotFound | ErrorCode::Forbidden)) => {
                let list =
                    ui::button_look("", Icon::Trophy, t!("clubs")).turns_to(address::CLUBS.into());
                ui::notice(Icon::Lock, t!("club.outside"), t!("club.outside.detail"), list)
            }
            Some(Err(code)) => ui::failure(code, Callback::new(move |()| ask())),
        };
        untrack(|| ui::page(t!("clubs"), address::CLUBS.into(), notice))
    })
}

fn known(
    id: ClubId,
    reply: RwSignal<Option<Reply<ClubPage>>>,
    show: fn(LiveClub) -> AnyView,
    parent: fn(ClubId) -> String,
) -> AnyView {
    let Some(Ok(first)) = reply.get() else { return ui::nothing() };
    let connection = Connection::get();
    let friends = Friends::get();
    let page = Memo::new(move |last: Option<&ClubPage>| match reply.get() {
        Some(Ok(page)) => without_blocked_names(page, friends),
        _ => last.unwrap_or(&first).clone(),
    });
    let role = Memo::new(move |_| {
        let page = page.read();
        let me = page.members.iter().find(|member| connection.is_me(member.player.id));
        me.map_or(ClubRole::Member, |me| me.role)
    });
    let name = Memo::new(move |_| page.read().name.clone());
    Effect::new(move || name.with(|name| untrack(|| ui::set_title(name))));
    view! {
        <main class="page club">
            <header class="page-bar">{ui::back_button(parent(id))} <h1 dir="auto">{name}</h1></header>
            {show(LiveClub { id, page, role, connection })}
        </main>
    }
    .into_any()
}

fn without_blocked_names(mut page: ClubPage, friends: Friends) -> ClubPage {
    let members = page.members.iter_mut().map(|member| &mut member.player);
    friends.hide_blocked_names(members.chain(page.champions.iter_mut().map(|it| &mut it.player)));
    page
}
