//! Making, joining and running a club.

use serde::{Deserialize, Serialize};

use crate::protocol::{
    club::ClubRole,
    model::{ClubId, Player},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = without_defaults))]
pub struct NewClub {
    pub name: String,
    #[serde(default)]
    pub needs_approval: bool,
    /// How its maker is in it.
    #[serde(default)]
    pub maker: Joining,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Joining {
    /// For this club only. Without it, the player's own name shows.
    pub name: Option<String>,
    /// Lets the club's members watch the player, and see their replays.
    #[serde(default)]
    pub may_watch: bool,
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClubChange {
    pub name: Option<String>,
    pub needs_approval: Option<bool>,
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MemberChange {
    /// `member` also approves a request, and `owner` hands the club over.
    pub role: Option<ClubRole>,
    /// An empty one brings back the player's own.
    pub name: Option<String>,
    pub may_watch: Option<bool>,
}

/// A club in a list, or before joining.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClubSummary {
    pub id: ClubId,
    pub name: String,
    pub needs_approval: bool,
    /// Whether its code also admits people to a members-only site.
    pub is_invitation: bool,
    pub members: u32,
    /// How many of them have a ranked result today.
    pub played: u32,
    /// How many wait for approval, if the player is a host.
    pub asking: u32,
    /// The player's own.
    pub role: Option<ClubRole>,
}

/// Over all the dailies of one game on which both players have a ranked result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HeadToHead {
    pub game: String,
    pub won: u32,
    pub tied: u32,
    pub lost: u32,
}

/// A club as the site's owner sees it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClubRoster {
    pub club: ClubSummary,
    pub owner: Option<Player>,
    pub others: Vec<Player>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClubAdmission {
    pub is_invitation: bool,
}

/// Generators of clients cannot make an object from a default.
#[cfg(feature = "schema")]
fn without_defaults(schema: &mut schemars::Schema) {
    schemars::transform::transform_subschemas(
        &mut |field: &mut schemars::Schema| drop(field.remove("default")),
        schema,
    );
}
