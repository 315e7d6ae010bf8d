//! How the whole site is doing, for its owner.

use serde::{Deserialize, Serialize};

use crate::day::{Day, Timestamp};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Overview {
    pub version: String,
    /// How many answered.
    pub nodes: u32,
    pub players_online: u32,
    /// Heats that are under way.
    pub races: u32,
    /// `SQLite` or `Postgres`.
    pub database: String,
    pub has_redis: bool,
    pub database_bytes: u64,
    /// On the disk of SQLite's data folder.
    pub free_bytes: Option<u64>,
    pub last_backup_at: Option<Timestamp>,
    /// The one that was set last, like `Asia/Phnom_Penh`.
    pub time_zone: String,
    /// The last 30 days, oldest first.
    pub days: Vec<DayCount>,
    pub troubles: Vec<Trouble>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DayCount {
    pub day: Day,
    /// Those with a ranked result on any of its dailies.
    pub players: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Trouble {
    pub kind: TroubleKind,
    /// An address, or a cause in English.
    pub detail: String,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TroubleKind {
    CannotSave,
    RunsSetAside,
    RedisDown,
    LeaderboardsBehind,
    NodeSilent,
    Full,
    DiskLow,
    Certificate,
    UnnamedProxy,
    NoBackup,
    OldBackup,
    /// A kind from a later release.
    #[serde(other)]
    Other,
}
