//! The player's friends, followed for as long as the page is open.

use leptos::prelude::*;
use parlor_shared::protocol::{
    ErrorCode, Event, Friend, FriendList, Player, PlayerId, Request, ServerMessage,
    api::Relationship,
};

use crate::text::t;
use crate::{
    net::{Connection, SocketUpdate, Topic, api::Reply},
    platform::browser,
};

const RETRY_MS: u32 = 5_000;

#[derive(Clone, Copy)]
pub struct Friends {
    /// `None` until the first answer.
    pub list: RwSignal<Option<Reply<FriendList>>>,

    connection: Connection,
}

impl Friends {
    pub fn provide(connection: Connection) {
        let friends = Self { list: RwSignal::new(None), connection };
        connection.subscribe(Topic::Friends, move |update| match update {
            SocketUpdate::Connected => friends.ask(),
            SocketUpdate::Message(ServerMessage::Event(event)) => friends.handle_message(event),
            SocketUpdate::Message(_) => {}
        });
        // Invitations must arrive on screens that have no button to try again with.
        browser::every(RETRY_MS, move || {
            if untrack(|| friends.failure()).is_some() {
                friends.ask();
            }
        });
        // What the player may see of others follows from who lets them watch.
        let watchable = Memo::new(move |_| {
            let list = friends.list.get()?.ok()?.friends;
            Some(Vec::from_iter(list.iter().filter(|it| it.can_watch).map(|it| it.player.id)))
        });
        Effect::new(move |was_known: Option<bool>| {
            let is_known = watchable.read().is_some();
            if is_known && was_known == Some(true) {
                connection.refetch();
            }
            is_known
        });
        provide_context(friends);
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn ask(self) {
        self.connection.send(Request::FollowFriends);
    }

    pub fn failure(self) -> Option<ErrorCode> {
        self.list.read().as_ref()?.as_ref().err().copied()
    }

    /// Empty until it is known.
    /// Gives those whom the player has blocked their numbers for names.
    pub fn hide_blocked_names<'a>(self, players: impl IntoIterator<Item = &'a mut Player>) {
        let blocked = self.known().blocked;
        for player in players.into_iter().filter(|it| blocked.iter().any(|other| other.id == it.id))
        {
            player.name = t!("person.unnamed", id = player.id);
        }
    }

    pub fn known(self) -> FriendList {
        self.list.get().and_then(Result::ok).unwrap_or_default()
    }

    /// Those who are playing come first, then those who are online.
    pub fn in_order(self) -> Vec<Friend> {
        let friends = self.known().friends;
        let standing =
            |friend: &Friend| u8::from(friend.playing.is_some()) + u8::from(friend.is_online);
        let of = |wanted| friends.iter().filter(move |&friend| standing(friend) == wanted);
        (0..=2).rev().flat_map(of).cloned().collect()
    }

    pub fn friend(self, player: PlayerId) -> Option<Friend> {
        self.known().friends.into_iter().find(|friend| friend.player.id == player)
    }

    pub fn relationship(self, player: PlayerId) -> Relationship {
        let list = self.known();
        let is_in = |list: &[Player]| list.iter().any(|other| other.id == player);
        if self.connection.is_me(player) {
            Relationship::Own
        } else if self.friend(player).is_some() {
            Relationship::Friend
        } else if is_in(&list.blocked) {
            Relationship::Blocked
        } else if is_in(&list.asking) {
            Relationship::Asking
        } else if is_in(&list.asked) {
            Relationship::Asked
        } else {
            Relationship::Stranger
        }
    }

    fn handle_message(self, event: &Event) {
        match event {
            Event::Friends(list) => self.list.set(Some(Ok(list.clone()))),
            Event::Error { request, error } if request == "follow_friends" => {
                self.list.set(Some(Err(error.code)));
            }
            _ => {}
        }
    }
}
