//! Holds one socket to the limits.

use std::time::Instant;

use parlor_shared::protocol::{ClientMessage, CloseCode, Event, PlayerId, Request, ServerMessage};

use super::ending::{End, disconnect};
use crate::{
    features::players::Account,
    platform::{
        error::Result,
        limits::{Address, Admission, Limiter, TokenBucket},
        population::Population,
    },
};

#[derive(Default)]
pub struct SocketLimiter {
    admission: Admission,
    /// Bots have none. It is the socket's own, so a move takes no lock for it.
    frames: Option<TokenBucket>,
    /// Whose limit its requests are taken from.
    payer: Option<PlayerId>,
}

impl SocketLimiter {
    pub fn start(limiter: &Limiter, address: Address) -> Result<Self> {
        let admission = limiter.admit_socket(address)?;
        Ok(Self { admission, frames: Some(TokenBucket::whole(Instant::now())), payer: None })
    }

    pub fn seat(&mut self, limiter: &Limiter, address: Address, player: &Account) -> Result<()> {
        limiter.seat(&mut self.admission, address, player.id, player.population)?;
        match player.population {
            Population::People => self.payer = Some(player.id),
            Population::Bots => self.frames = None,
        }
        Ok(())
    }

    pub fn count_frame(&mut self, limiter: &Limiter) -> Result<(), End> {
        let rate = limiter.limits.frames_per_socket;
        if self.frames.as_mut().is_some_and(|frames| !frames.spend(rate, Instant::now())) {
            return Err(disconnect(CloseCode::TooMany, "too many frames a second"));
        }
        Ok(())
    }

    /// The answer to a request that is over its player's limit. Letting go is never refused.
    pub fn refusal(&self, limiter: &Limiter, message: &ClientMessage) -> Option<ServerMessage> {
        use Request::{Leave, LeaveLobby, Ping, Unfollow, UnfollowFriends, Unwatch, UnwatchPlayer};
        match message {
            ClientMessage::Act { .. }
            | ClientMessage::Request(Ping { .. } | Leave | LeaveLobby)
            | ClientMessage::Request(Unwatch { .. } | UnwatchPlayer { .. })
            | ClientMessage::Request(
                Unfollow | UnfollowFriends | Request::UnfollowClub | Request::UnfollowScreen,
            ) => None,
            ClientMessage::Request(request) => {
                let error = limiter.admit_request_of(self.payer?).err()?;
                Some(
                    Event::Error {
                        request: <&str>::from(request).to_owned(),
                        error: error.into_problem(),
                    }
                    .into(),
                )
            }
        }
    }
}
