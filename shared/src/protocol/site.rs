//! What the owner has made of the site.

use serde::{Deserialize, Serialize};

use crate::calendar::Calendar;

pub const DEFAULT_SITE_NAME: &str = "Parlor";

/// Each text is plain, and empty unless the owner has written it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Site {
    pub name: String,
    /// What shared links begin with, if the operator has said.
    pub public_url: Option<String>,
    pub is_members_only: bool,
    /// The path of a square picture.
    pub logo: Option<String>,
    pub welcome: String,
    pub contact: String,
    pub notice: String,
    pub calendar: Calendar,
}

impl Default for Site {
    fn default() -> Self {
        Self {
            name: DEFAULT_SITE_NAME.into(),
            public_url: None,
            is_members_only: false,
            logo: None,
            welcome: String::new(),
            contact: String::new(),
            notice: String::new(),
            calendar: Calendar::default(),
        }
    }
}

/// What a player may do on the owner's page.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Owner,
    Moderator,
}
