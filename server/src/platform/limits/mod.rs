//! How much one socket, player or address may ask of a node. `docs/reliability.md` has the table.
//!
//! Each limit is far above real use, and is counted by each node for itself.

mod address;
mod limiter;
mod open_counts;
mod rate;

use std::time::Duration;

pub use self::{
    address::{Address, TrustedProxies},
    limiter::{Admission, Limiter},
    rate::{Rate, TokenBucket, TokenBuckets},
};

pub const DEFAULT_MAX_PLAYERS: u32 = 20_000;
/// A school, not just a classroom.
pub const DEFAULT_PLAYERS_PER_ADDRESS: u32 = 500;
/// Faster than a person can keep up for a whole run.
pub const DEFAULT_MIN_MOVE_MS: u32 = 150;

/// The limits that an operator or a test may set.
#[derive(Debug, Clone)]
pub struct Limits {
    /// Players with a socket on this node, bots included.
    pub players: u32,
    pub sockets_per_player: u32,
    pub sockets_per_address: u32,
    /// Plain HTTP connections, of which a browser opens up to six.
    pub connections_per_address: u32,
    /// Actions, and every other frame. The burst lets held traffic and a resent tail through.
    pub frames_per_socket: Rate,
    /// Over HTTP and sockets together. Actions and pings are not requests.
    pub requests_per_player: Rate,
    /// To the API, for a new socket, and for a link's preview.
    pub requests_per_address: Rate,
    pub guests_per_address: Rate,
    pub failed_recoveries_per_address: Rate,
    pub wrong_operator_tokens_per_address: Rate,
    /// A ranked run that averages less for a move is held for the operator.
    pub min_move_ms: u32,
    pub time_for_headers: Duration,
    /// From the end of the headers to the answer, so also for sending the body.
    pub time_for_request: Duration,
}

impl Limits {
    /// With room for this many players behind one address, all arriving at once.
    pub fn for_crowds_of(players: u32) -> Self {
        let each = |count: u32| players.saturating_mul(count);
        Self {
            players: DEFAULT_MAX_PLAYERS,
            sockets_per_player: 16,
            sockets_per_address: each(4),
            connections_per_address: each(8),
            frames_per_socket: Rate::per_second(50).with_burst(1_000),
            requests_per_player: Rate::per_second(20).with_burst(200),
            requests_per_address: Rate::per_second(players).with_burst(each(20)),
            guests_per_address: Rate::per_hour(players).with_burst(players),
            failed_recoveries_per_address: Rate::per_hour(60).with_burst(60),
            wrong_operator_tokens_per_address: Rate::per_second(1).with_burst(60),
            min_move_ms: DEFAULT_MIN_MOVE_MS,
            time_for_headers: Duration::from_secs(10),
            time_for_request: Duration::from_secs(60),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::for_crowds_of(DEFAULT_PLAYERS_PER_ADDRESS)
    }
}
