//! What a screen can follow on the socket.

use parlor_shared::protocol::{PlayerId, Request, Watched};

/// A socket has one of each at a time.
#[derive(Clone, PartialEq, Eq)]
pub enum Topic {
    Run,
    Deliveries,
    Leaderboard,
    Friends,
    Watchers,
    Lobby,
    Club,
    Screen,
    Player(Subject),
}

/// How a watched player is named.
#[derive(Clone, PartialEq, Eq)]
pub enum Subject {
    Code(String),
    Id(PlayerId),
}

impl Subject {
    pub fn names(&self, watched: &Watched) -> bool {
        match self {
            Self::Code(code) => watched.code == *code,
            Self::Id(id) => watched.player.id == *id,
        }
    }
}

impl Topic {
    pub(super) fn unsubscribe_request(&self) -> Option<Request> {
        Some(match self {
            Self::Run => Request::Leave,
            Self::Deliveries | Self::Watchers => return None,
            Self::Leaderboard => Request::Unfollow,
            Self::Friends => Request::UnfollowFriends,
            Self::Lobby => Request::LeaveLobby,
            Self::Club => Request::UnfollowClub,
            Self::Screen => Request::UnfollowScreen,
            Self::Player(Subject::Code(code)) => Request::Unwatch { code: code.clone() },
            &Self::Player(Subject::Id(player)) => Request::UnwatchPlayer { player },
        })
    }
}
