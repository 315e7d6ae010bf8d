//! Holds addresses and players to the [`Limits`]. Bots are held only to the node's capacity.

use std::{hash::Hash, net::IpAddr, sync::OnceLock, time::Duration};

use axum::http::HeaderMap;
use parlor_shared::protocol::{ErrorCode, PlayerId};

use super::{
    Limits,
    address::{Address, TrustedProxies},
    open_counts::{Counted, Excess, OpenCounts},
    rate::TokenBuckets,
};
use crate::platform::{
    error::{Error, Result},
    population::Population,
};

/// A proxy must be the one to close an idle connection, or it sends a request into one that is
/// closing. The most patient load balancers wait ten minutes.
const PROXY_IDLE_TIMEOUT: Duration = Duration::from_mins(11);
/// Nobody knows when a connection will close, so this is only advice.
const WAIT_FOR_ROOM: Duration = Duration::from_secs(10);

pub struct Limiter {
    pub limits: Limits,
    proxies: TrustedProxies,
    unnamed_proxy: OnceLock<IpAddr>,
    connections: OpenCounts<Address>,
    sockets: OpenCounts<Address>,
    players: OpenCounts<PlayerId>,
    address_requests: TokenBuckets<Address>,
    player_requests: TokenBuckets<PlayerId>,
    guests: TokenBuckets<Address>,
    recoveries: TokenBuckets<Address>,
    operator_tokens: TokenBuckets<Address>,
}

/// Keeps a connection or socket counted until it is dropped.
#[derive(Default)]
pub struct Admission {
    address: Option<Counted<Address>>,
    player: Option<Counted<PlayerId>>,
}

fn too_many(what: &str) -> Error {
    Error::too_fast(format!("too many {what}; try again later"), WAIT_FOR_ROOM)
}

fn spend<K: Eq + Hash>(buckets: &TokenBuckets<K>, key: K, what: &str) -> Result<()> {
    let refusal =
        || Error::too_fast(format!("too many {what}; try again later"), buckets.time_for(1));
    buckets.spend(key).then_some(()).ok_or_else(refusal)
}

impl Limiter {
    pub fn new(limits: Limits, proxies: TrustedProxies) -> Self {
        Self {
            connections: OpenCounts::new(usize::MAX),
            sockets: OpenCounts::new(usize::MAX),
            players: OpenCounts::new(limits.players as usize),
            address_requests: TokenBuckets::new(limits.requests_per_address),
            player_requests: TokenBuckets::new(limits.requests_per_player),
            guests: TokenBuckets::new(limits.guests_per_address),
            recoveries: TokenBuckets::new(limits.failed_recoveries_per_address),
            operator_tokens: TokenBuckets::new(limits.wrong_operator_tokens_per_address),
            limits,
            proxies,
            unnamed_proxy: OnceLock::new(),
        }
    }

    /// How many are connected.
    pub fn players(&self) -> usize {
        self.players.keys()
    }

    pub fn is_full(&self) -> bool {
        self.players.is_full()
    }

    /// Whom a request counts against.
    pub fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> Address {
        if self.proxies.omit(peer, headers) {
            self.unnamed_proxy.get_or_init(|| {
                let peer = peer.to_canonical();
                tracing::warn!(
                    "{peer} seems to be a proxy. All its players share the limits of one address, \
                     so one of them can lock the others out. If it is yours, start Parlor with \
                     --trusted-proxy {peer}"
                );
                peer
            });
        }
        self.proxies.client(peer, headers)
    }

    /// The first peer that has looked like a proxy, and is not a trusted one.
    pub fn unnamed_proxy(&self) -> Option<IpAddr> {
        self.unnamed_proxy.get().copied()
    }

    /// It begins when the last answer ends, so it is also how long a connection may be idle.
    pub fn time_for_headers(&self, peer: IpAddr) -> Duration {
        if self.proxies.include(peer) { PROXY_IDLE_TIMEOUT } else { self.limits.time_for_headers }
    }

    /// A trusted proxy speaks for many, and may open any number.
    pub fn admit_connection(&self, peer: IpAddr) -> Result<Admission> {
        if self.proxies.include(peer) {
            return Ok(Admission::default());
        }
        let counted = self.connections.count(peer.into(), self.limits.connections_per_address);
        let counted = counted.map_err(|_| too_many("connections from this address"))?;
        Ok(Admission { address: Some(counted), player: None })
    }

    /// For a socket that has yet to say whose it is.
    pub fn admit_socket(&self, address: Address) -> Result<Admission> {
        self.admit_request(address)?;
        let counted = self.sockets.count(address, self.limits.sockets_per_address);
        let counted = counted.map_err(|_| too_many("sockets from this address"))?;
        Ok(Admission { address: Some(counted), player: None })
    }

    /// A full node still takes another socket of a player whom it has.
    pub fn seat(
        &self,
        socket: &mut Admission,
        address: Address,
        player: PlayerId,
        population: Population,
    ) -> Result<()> {
        self.admit_known_request(address, player, population)?;
        let mut most = self.limits.sockets_per_player;
        if population == Population::Bots {
            socket.address = None;
            most = u32::MAX;
        }
        socket.player = Some(self.players.count(player, most).map_err(|excess| match excess {
            Excess::OfKeys => too_many("players on this server"),
            Excess::ForThisKey => too_many("sockets of this player"),
        })?);
        Ok(())
    }

    /// Comes before the token is looked up, so that a flood does not reach the database.
    pub fn admit_request(&self, address: Address) -> Result<()> {
        spend(&self.address_requests, address, "requests from this address")
    }

    /// Follows [`admit_request`](Self::admit_request), once the player is known.
    pub fn admit_known_request(
        &self,
        address: Address,
        player: PlayerId,
        population: Population,
    ) -> Result<()> {
        if population == Population::Bots {
            self.address_requests.refund(&address);
            return Ok(());
        }
        self.admit_request_of(player)
    }

    pub fn admit_request_of(&self, player: PlayerId) -> Result<()> {
        spend(&self.player_requests, player, "requests of this player")
    }

    pub fn admit_guest(&self, address: Address) -> Result<()> {
        spend(&self.guests, address, "new guests from this address")
    }

    /// Only a wrong token counts. Past the limit the right one is refused too, or the answers
    /// would still tell them apart.
    pub async fn attempt_admin_token<T>(
        &self,
        address: Address,
        attempt: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        spend(&self.operator_tokens, address, "wrong operator tokens from this address")?;
        let caller = attempt.await;
        if !matches!(&caller, Err(Error::Denied(why)) if why.code == ErrorCode::Unauthorized) {
            self.operator_tokens.refund(&address);
        }
        caller
    }

    /// Only a wrong code counts, so that a whole class can move to new devices.
    pub async fn attempt_recovery<T>(
        &self,
        address: Address,
        attempt: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        spend(&self.recoveries, address, "wrong recovery codes from this address")?;
        let recovered = attempt.await;
        if !matches!(recovered, Err(Error::Denied(_))) {
            self.recoveries.refund(&address);
        }
        recovered
    }
}
