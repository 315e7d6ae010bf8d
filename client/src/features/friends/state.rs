//! The player's friends, followed for as long as the page is open.

use leptos::prelude::*;
use parlor_shared::protocol::{
    Circle, ErrorCode, Event, Friend, Player, PlayerId, Request, ServerMessage, api::Tie,
};

use crate::{
    net::{Heard, Link, Topic, api::Reply},
    platform::browser,
};

const RETRY_MS: u32 = 5_000;

#[derive(Clone, Copy)]
pub struct Company {
    /// `None` until the first answer.
    pub circle: RwSignal<Option<Reply<Circle>>>,

    link: Link,
}

impl Company {
    pub fn provide(link: Link) {
        let company = Self { circle: RwSignal::new(None), link };
        link.subscribe(Topic::Friends, move |heard| match heard {
            Heard::Connected => company.ask(),
            Heard::Message(ServerMessage::Event(event)) => company.hear(event),
            Heard::Message(_) => {}
        });
        // Invitations must arrive on screens that have no button to try again with.
        browser::every(RETRY_MS, move || {
            if untrack(|| company.failure()).is_some() {
                company.ask();
            }
        });
        provide_context(company);
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn ask(self) {
        self.link.send(Request::FollowFriends);
    }

    pub fn failure(self) -> Option<ErrorCode> {
        self.circle.read().as_ref()?.as_ref().err().copied()
    }

    /// Empty until it is known.
    pub fn known(self) -> Circle {
        self.circle.get().and_then(Result::ok).unwrap_or_default()
    }

    /// Those who are playing come first, then those who are online.
    pub fn friends(self) -> Vec<Friend> {
        let friends = self.known().friends;
        let standing =
            |friend: &Friend| u8::from(friend.playing.is_some()) + u8::from(friend.is_online);
        let of = |wanted| friends.iter().filter(move |&friend| standing(friend) == wanted);
        (0..=2).rev().flat_map(of).cloned().collect()
    }

    pub fn friend(self, player: PlayerId) -> Option<Friend> {
        self.known().friends.into_iter().find(|friend| friend.player.id == player)
    }

    pub fn tie(self, player: PlayerId) -> Tie {
        let circle = self.known();
        let is_in = |list: &[Player]| list.iter().any(|other| other.id == player);
        match () {
            () if self.link.is_me(player) => Tie::Own,
            () if self.friend(player).is_some() => Tie::Friend,
            () if is_in(&circle.blocked) => Tie::Blocked,
            () if is_in(&circle.asking) => Tie::Asking,
            () if is_in(&circle.asked) => Tie::Asked,
            () => Tie::Stranger,
        }
    }

    fn hear(self, event: &Event) {
        match event {
            Event::Friends(circle) => self.circle.set(Some(Ok(circle.clone()))),
            Event::Error { request, error } if request == "follow_friends" => {
                self.circle.set(Some(Err(error.code)));
            }
            _ => {}
        }
    }
}
