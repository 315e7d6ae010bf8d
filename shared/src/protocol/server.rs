//! What the server sends.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    club::ClubPage,
    error::Problem,
    message::{Message, write_flat},
    model::{Lane, Me, Player, PlayerId, RunId, RunInfo, RunResult, Standing},
    people::{Cheer, FriendList},
    race::{Lobby, Screen},
    site::Site,
};
use crate::{
    day::Timestamp,
    flat::{Flat, Ints},
    game::{Outcome, Refusal},
    lean::Deferred,
    run::{Diff, RunState},
};

const ANSWER: u64 = 1;
const SEEN: u64 = 2;

#[derive(Debug, Clone, PartialEq)]
pub enum ServerMessage {
    Answer(Answer),
    Seen(Seen),
    Event(Box<Event>),
}

/// `[1, seq, time_ms, unsaved, diff…]`: an action of the socket's own run was taken.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    pub seq: u32,
    pub time_ms: u64,
    /// Every action up to this number is stored. It travels as `seq − saved`, which is smaller.
    pub saved: u32,
    pub diff: Diff,
}

/// `[2, player, seq, time_ms, diff…]`: a watched player took an action.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seen {
    pub player: PlayerId,
    pub seq: u32,
    pub time_ms: u64,
    pub diff: Diff,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "lean"), serde(tag = "type"))]
#[cfg_attr(feature = "lean", serde(rename = "type"))]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "a message holds it in a box")]
pub enum Event {
    /// Answers `hello`. `games` maps each game to its rules version.
    Welcome {
        protocol: u32,
        me: Me,
        now: Timestamp,
        games: BTreeMap<String, u32>,
        #[serde(default)]
        site: Site,
    },
    /// The followed club's page, whenever it changes.
    Club(Deferred<ClubPage>),
    /// The owner has changed the site.
    Site { site: Site },
    /// The player's name, audience, role or watch code has changed, on any of their devices.
    Me { me: Me },
    /// The run is in a heat that has not begun. Its snapshot follows at `run.starts_at`.
    Countdown { run: RunInfo, now: Timestamp },
    /// The socket's run as it stands.
    Snapshot(Snapshot),
    /// Action `seq` was not taken and changed nothing.
    Refused { seq: u32, reason: Refusal },
    /// The run is over and its result is stored.
    Finished { run: RunId, result: RunResult },
    /// The run is being played on another socket. Do not reopen it unless the player asks.
    Superseded { run: RunId },
    /// Answers `deliver`.
    Delivered(Delivered),
    /// The server is waiting for its database, and will answer when it can.
    Saving,
    /// The heat of the socket's run, whenever it changes.
    Lanes { lanes: Vec<Lane> },
    /// A watched player, when watching begins and whenever their run changes or ends.
    Watching(Watched),
    /// A watched player moved, on a run whose board the watcher may not see.
    Progress { player: PlayerId, progress: u64, moves: u32 },
    /// A watched player may no longer be watched. Nothing more of them follows.
    WatchEnded { player: PlayerId },
    /// Who watches the player, at first and whenever that changes: how many, and the first few of them.
    Watchers { count: u32, players: Vec<Player> },
    /// A watcher cheers the player on.
    Cheered { from: Player, cheer: Cheer },
    /// The followed friends, at first and whenever anything about them changes.
    Friends(FriendList),
    /// The joined private race, at first and whenever it changes.
    Lobby(Lobby),
    /// The followed big screen, at first and whenever it changes.
    Screen(Deferred<Screen>),
    /// The top ten of the followed leaderboard, at most twice a second. While `stale`, the live
    /// rankings cannot be reached and it is slow to change.
    Standings { game: String, board: String, total: u64, top: Vec<Standing>, stale: bool },
    /// The player's own row and two on each side, at most every two seconds; empty if unranked.
    Neighbours { game: String, board: String, rows: Vec<Standing> },
    /// Answers `ping`. `saved` is the watermark of the socket's run, if it has one.
    Pong { sent: u64, now: Timestamp, saved: Option<u32> },
    /// The request of type `request` failed. The socket stays open.
    Error { request: String, error: Problem },
    /// A message from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub run: RunInfo,
    /// Raised each time that the run is opened; `(epoch, seq)` is a position in it.
    pub epoch: u32,
    pub saved: u32,
    pub state: RunState,
    /// Set if the run is over.
    pub result: Option<RunResult>,
    pub now: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delivered {
    pub run: RunInfo,
    /// The delivered actions up to this number are stored.
    pub saved: u32,
    /// How many of them the server did not have before.
    pub taken: u32,
    /// Why those after `saved` do not count; `None` if there are none.
    pub loss: Option<Loss>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    /// The run's deadline passed first.
    TimeUp,
    /// Another tab or device took other actions in their place.
    PlayedOn,
    /// The run as it is stored does not allow them.
    #[serde(other)]
    Refused,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Watched {
    /// The code that the watcher asked with; empty after `watch_player`.
    pub code: String,
    pub player: Player,
    /// The player's latest run; `None` if they have begun none that the watcher may know of.
    pub run: Option<RunInfo>,
    /// Whether the player has the run open now.
    pub is_live: bool,
    pub view: View,
    pub outcome: Option<Outcome>,
}

/// How much of a run a watcher may see.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "lean"), serde(tag = "shows"))]
#[cfg_attr(feature = "lean", serde(rename = "shows"))]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// The board, which [`Seen`] diffs keep up to date.
    Board { state: Box<RunState> },
    /// No spoilers: the watcher has, or could still start, a ranked run on this deal.
    Progress { progress: u64, moves: u32 },
    #[serde(other)]
    Nothing,
}

impl From<Event> for ServerMessage {
    fn from(event: Event) -> Self {
        Self::Event(Box::new(event))
    }
}

impl Message for ServerMessage {
    type Named = Event;

    fn from_flat(flat: &[u64]) -> Option<Self> {
        let read_diff = |ints: &[u64]| {
            let ints: Ints = ints.iter().map_while(|&int| int.try_into().ok()).collect();
            Diff::from_ints(&ints).ok()
        };
        Some(match *flat {
            [ANSWER, seq, time_ms, unsaved, ref diff @ ..] => Self::Answer(Answer {
                seq: seq.try_into().ok()?,
                time_ms,
                saved: seq.checked_sub(unsaved)?.try_into().ok()?,
                diff: read_diff(diff)?,
            }),
            [SEEN, player, seq, time_ms, ref diff @ ..] => Self::Seen(Seen {
                player: PlayerId(player.try_into().ok()?),
                seq: seq.try_into().ok()?,
                time_ms,
                diff: read_diff(diff)?,
            }),
            [] | [ANSWER | SEEN, ..] => return None,
            _ => Event::Unknown.into(),
        })
    }

    fn from_named(event: Event) -> Self {
        event.into()
    }
}

impl Serialize for ServerMessage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Answer(Answer { seq, time_ms, saved, diff }) => {
                let head = [ANSWER, (*seq).into(), *time_ms, seq.saturating_sub(*saved).into()];
                write_flat(&head, &diff.to_ints(), serializer)
            }
            Self::Seen(Seen { player, seq, time_ms, diff }) => {
                let head = [SEEN, player.0.unsigned_abs(), (*seq).into(), *time_ms];
                write_flat(&head, &diff.to_ints(), serializer)
            }
            Self::Event(event) => event.serialize(serializer),
        }
    }
}
