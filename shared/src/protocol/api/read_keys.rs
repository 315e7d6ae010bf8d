//! Keys with which a script reads, and can change nothing.

use serde::{Deserialize, Serialize};

use crate::day::Timestamp;

/// In characters.
pub const MAX_KEY_NOTE: usize = 60;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewReadKey {
    /// What it is for.
    #[serde(default)]
    pub note: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ReadKey {
    pub id: i64,
    pub note: String,
    pub created_at: Timestamp,
    /// The bearer token. It is given once, when the key is made.
    pub token: Option<String>,
}
