//! A player as the server knows them.

use parlor_shared::{
    day::Timestamp,
    protocol::{Audience, ErrorCode, Me, Player, PlayerId, Role, api::Session},
};
use serde::{Deserialize, Serialize};

use crate::platform::{
    error::{Error, Result},
    population::Population,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Account {
    pub id: PlayerId,
    pub population: Population,
    pub name: String,
    pub watch_code: String,
    pub audience: Audience,
    pub role: Option<Role>,
    pub has_clubs: bool,
    pub is_banned: bool,
    pub created_at: Timestamp,
    /// Set if the account was found by a device's token.
    pub device: Option<DeviceId>,
}

impl Account {
    pub fn refuse_if_banned(&self) -> Result<()> {
        if self.is_banned {
            return Err(Error::denied(ErrorCode::Banned, "the operator has banned this player"));
        }
        Ok(())
    }

    pub fn me(&self) -> Me {
        let Self { id, name, watch_code, audience, role, has_clubs, .. } = self.clone();
        Me { id, name, watch_code, audience, role, has_clubs }
    }

    pub fn session(&self) -> Session {
        Session { me: self.me(), created_at: self.created_at, is_new: false }
    }

    pub fn player(&self) -> Player {
        Player { id: self.id, name: self.name.clone() }
    }
}

/// Names a token by the start of its hash, which does not give the token away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeviceId([u8; 8]);

impl DeviceId {
    pub fn of(token_hash: &[u8]) -> Self {
        Self(token_hash.first_chunk().copied().unwrap_or_default())
    }

    pub fn parse(text: &str) -> Option<Self> {
        hex::FromHex::from_hex(text).ok().map(Self)
    }

    pub fn bytes(self) -> [u8; 8] {
        self.0
    }
}
