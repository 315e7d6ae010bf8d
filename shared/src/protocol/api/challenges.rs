//! A result that its player has dared others to beat.

use serde::{Deserialize, Serialize};

use super::analysis::Ghost;
use crate::protocol::model::RunInfo;

/// All that its link shows. It holds no board.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Challenge {
    pub run: RunInfo,
    pub ghost: Ghost,
    /// Whether to race it now would be the viewer's ranked attempt at today's daily.
    pub is_ranked: bool,
}
