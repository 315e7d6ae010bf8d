//! What a client sends.

use serde::{Deserialize, Serialize};

use super::{
    message::Message,
    model::{PlayerId, RunId},
    people::Cheer,
};
use crate::{
    day::Day,
    flat::{Flat, Ints},
    game::Document,
    run::Action,
};

const ACT: u64 = 0;

#[derive(Debug, Clone, PartialEq)]
pub enum ClientMessage {
    /// `[0, seq, action…]`: the next action of the socket's run, in flat form. It gets exactly
    /// one answer: its diff, a refusal, or a snapshot if `seq` leaves a gap.
    Act {
        seq: u32,
        action: Ints,
    },
    Request(Request),
}

#[derive(
    Debug, Clone, PartialEq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantNames,
)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Request {
    /// The first message. `token` is for clients that can send neither cookie nor header.
    Hello {
        protocol: u32,
        token: Option<String>,
    },
    /// Continues the player's open run in this mode, or deals a new one. The mode `daily` is
    /// practice on the daily of `day`, today's by default.
    Start {
        game: String,
        mode: String,
        day: Option<Day>,
        /// The player's own board or rules, for modes that take them.
        setup: Option<Document>,
        /// The rules that the client predicts with, if it does.
        rules_version: Option<u32>,
    },
    /// Continues the player's open race, or joins the next heat: on today's daily while the
    /// ranked attempt is unused, afterwards on a fresh deal.
    Race {
        game: String,
        rules_version: Option<u32>,
    },
    /// Races the ghost of a finished run on its deal, unranked. `code` is as for its replay.
    RaceGhost {
        run: RunId,
        code: Option<String>,
        rules_version: Option<u32>,
    },
    /// Races the ghost of a result whose link the player has. On today's daily it is their ranked
    /// attempt, while that is unused.
    RaceChallenge {
        code: String,
        rules_version: Option<u32>,
    },
    /// Takes the player's lane in the present round of a private race, once that is called.
    EnterRace {
        code: String,
        rules_version: Option<u32>,
    },
    /// Opens one of the player's runs on this socket. With the `epoch` of an earlier snapshot
    /// it is a reconnect, which is refused if another socket has played since.
    Resume {
        run: RunId,
        epoch: Option<u32>,
    },
    /// Hands in actions of one of the player's runs, without opening it on this socket. They
    /// follow action number `after`, and count unless the run has gone another way since.
    Deliver {
        run: RunId,
        after: u32,
        /// Each in flat form, and at most [`MAX_DELIVERED_ACTIONS`](super::MAX_DELIVERED_ACTIONS).
        actions: Vec<Ints>,
    },
    /// Puts the socket's run aside. Its clock keeps running.
    Leave,
    /// Watches a player from run to run. `give_up_rank` trades the watcher's ranked attempt at
    /// the daily that the player is on for a view of the board.
    Watch {
        code: String,
        #[serde(default)]
        give_up_rank: bool,
    },
    Unwatch {
        code: String,
    },
    /// As `watch`, for a friend or another racer in a private race, who need no code.
    WatchPlayer {
        player: PlayerId,
        /// For a big screen, the code of a race that shows its boards.
        race: Option<String>,
        #[serde(default)]
        give_up_rank: bool,
    },
    UnwatchPlayer {
        player: PlayerId,
    },
    /// Cheers on a player whom this socket watches.
    Cheer {
        player: PlayerId,
        cheer: Cheer,
    },
    /// Follows one [leaderboard](super::board_name::BoardName) live, in place of any other.
    Follow {
        game: String,
        board: String,
        /// Ranks only the player and their friends.
        #[serde(default)]
        friends: bool,
    },
    Unfollow,
    /// Follows the player's friends, requests and invitations live.
    FollowFriends,
    UnfollowFriends,
    /// Follows the page of one of the player's clubs live, in place of any other.
    FollowClub {
        club: super::ClubId,
    },
    UnfollowClub,
    /// Joins a private race and follows its lobby, in place of any other.
    JoinLobby {
        code: String,
    },
    LeaveLobby,
    /// The round is called when two or more are present and all of them are ready.
    Ready {
        is_ready: bool,
    },
    /// A host calls the round without waiting. So may a racer who is ready, once the lobby is overdue.
    StartRace,
    /// Opens the round after `round`, on a fresh deal, and is ready for it.
    Rematch {
        round: u32,
    },
    /// Follows a private race's big screen, in place of any other. It takes no seat.
    FollowScreen {
        code: String,
    },
    UnfollowScreen,
    /// A heartbeat. `sent` is any number, and comes back in the pong.
    Ping {
        #[serde(default)]
        sent: u64,
    },
    /// A message from a later release.
    #[serde(other)]
    Unknown,
}

impl Request {
    /// Whether it puts the socket's run aside for another.
    pub fn opens_a_run(&self) -> bool {
        use Request::{EnterRace, Race, RaceChallenge, RaceGhost, Resume, Start};
        matches!(
            self,
            Start { .. }
                | Race { .. }
                | RaceGhost { .. }
                | RaceChallenge { .. }
                | EnterRace { .. }
                | Resume { .. }
        )
    }
}

impl ClientMessage {
    pub fn act(seq: u32, action: &Action) -> Self {
        Self::Act { seq, action: action.to_ints() }
    }
}

impl From<Request> for ClientMessage {
    fn from(request: Request) -> Self {
        Self::Request(request)
    }
}

impl Message for ClientMessage {
    type Named = Request;

    fn from_flat(flat: &[u64]) -> Option<Self> {
        match *flat {
            [ACT, seq, ref action @ ..] => {
                // An integer too large for any move is refused like any other illegal one.
                let action = action.iter().map(|&int| int.try_into().unwrap_or(u32::MAX)).collect();
                Some(Self::Act { seq: seq.try_into().ok()?, action })
            }
            [] | [ACT] => None,
            _ => Some(Request::Unknown.into()),
        }
    }

    fn from_named(request: Request) -> Self {
        request.into()
    }
}

impl Serialize for ClientMessage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Act { seq, action } => {
                super::message::write_flat(&[ACT, (*seq).into()], action, serializer)
            }
            Self::Request(request) => request.serialize(serializer),
        }
    }
}
