//! The JSON bodies of `/api/v1`. `/api/v1/openapi.json` says which route takes and gives each.

mod account;
mod administration;
mod analysis;
mod challenges;
mod clubs;
mod history;
mod moderation;
mod overview;
mod people;
mod playing;
mod races;
mod read_keys;
mod run_details;

use serde::{Deserialize, Serialize};

pub use self::{
    account::*, administration::*, analysis::*, challenges::*, clubs::*, history::*, moderation::*,
    overview::*, people::*, playing::*, races::*, read_keys::*, run_details::*,
};
use super::error::Problem;

/// The body of every response that is not a success.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ErrorBody {
    pub error: Problem,
}
