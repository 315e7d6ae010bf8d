//! A player's identity and devices.

use serde::{Deserialize, Serialize};

use crate::{
    day::Timestamp,
    protocol::model::{Audience, Me, Player},
};

/// A player with a token of theirs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Guest {
    pub me: Me,
    /// Sent as `Authorization: Bearer <token>`. The server keeps only its hash.
    pub token: String,
}

/// Whom a browser plays as.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Session {
    #[serde(flatten)]
    pub me: Me,
    /// It tells the player from another to whom an older backup has given the same id.
    pub created_at: Timestamp,
    /// Whether this request made the guest.
    pub is_new: bool,
}

/// A guest whom the browser has set aside, and what merging them would bring.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MergeOffer {
    pub guest: Player,
    pub created_at: Timestamp,
    pub runs: u32,
    pub coins: u64,
    pub friends: u32,
    pub presets: u32,
}

/// The most bots that one `POST /bots` makes.
pub const MAX_BOTS_PER_REQUEST: u32 = 500;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BotRequest {
    pub count: u32,
}

/// Ask again until it is 0.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Purge {
    pub erased: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rename {
    /// Normalised, and cut to 24 characters as a reader counts them.
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Privacy {
    pub audience: Audience,
}

/// A code that a person reads out or types. Case, spaces and hyphens do not matter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Code {
    pub code: String,
}

/// A code that brings the player to another device. It is shown this once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Key {
    pub code: String,
    /// Set on a pairing code, which also works only once. A recovery code lasts until replaced.
    pub expires_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Devices {
    /// Newest first.
    pub devices: Vec<Device>,
    pub has_recovery_code: bool,
}

/// A browser or script that holds a token.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Device {
    pub id: String,
    /// Such as `Firefox, Android`; empty if it did not say.
    pub label: String,
    pub created_at: Timestamp,
    /// Whether it is the one that asks.
    pub is_this: bool,
    /// Whether the player could never get back in without it.
    pub is_last: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct QrRequest {
    /// At most 256 bytes.
    pub text: String,
}

/// A QR code, with its quiet margin, to draw dark on light.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Qr {
    /// The width and height of the SVG view box.
    pub size: u32,
    /// The SVG path of the dark squares.
    pub path: String,
}
