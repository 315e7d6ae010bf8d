//! The site's staff, texts and invitations, and the log of who did what, under `/admin`.

use serde::{Deserialize, Serialize};

use crate::{
    day::Timestamp,
    protocol::{
        model::{Player, RunId},
        site::Role,
    },
};

// In characters.
pub const MAX_WELCOME: usize = 200;
pub const MAX_CONTACT: usize = 200;
pub const MAX_NOTICE: usize = 500;
pub const MAX_INVITATION_NOTE: usize = 60;

pub const MAX_LOGO_BYTES: usize = 8 * 1024 * 1024;

/// A text that is left out stays as it is, and an empty one is removed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SiteTexts {
    pub welcome: Option<String>,
    pub contact: Option<String>,
    pub notice: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewRole {
    /// Without one, the player is an ordinary player again.
    pub role: Option<Role>,
}

/// It makes whoever opens it first an owner.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OwnerLink {
    pub code: String,
    /// In full if the server knows its public URL, and else from the first slash.
    pub link: String,
    pub expires_at: Timestamp,
}

/// Without `days` it does not expire, and without `max_uses` it lets any number in.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewSiteInvitation {
    /// Whom it is for. Only moderators see it.
    #[serde(default)]
    pub note: String,
    pub days: Option<u32>,
    pub max_uses: Option<u32>,
}

/// It lets people into a members-only site.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SiteInvitation {
    pub code: String,
    /// In full if the server knows its public URL, and else from the first slash.
    pub link: String,
    pub note: String,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub max_uses: Option<u32>,
    pub uses: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LogEntry {
    pub id: i64,
    pub at: Timestamp,
    /// `None` for the operator's token. The name of an erased player is empty.
    pub by: Option<Player>,
    pub act: Act,
    pub player: Option<Player>,
    pub run: Option<RunId>,
    /// A barred word, an invitation's note, a club's name, or a text of the site.
    pub text: String,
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
pub enum Act {
    ReplaceName,
    RestoreName,
    UnlockName,
    KeepName,
    Ban,
    LiftBan,
    Strike,
    Clear,
    KeepResult,
    BarWord,
    AllowWord,
    Invite,
    WithdrawInvitation,
    MakeOwnerLink,
    UseOwnerLink,
    MakeOwner,
    MakeModerator,
    RemoveRole,
    SetWelcome,
    SetContact,
    SetNotice,
    SetLogo,
    RemoveLogo,
    DownloadBackup,
    GiveClub,
    AdmitByClub,
    StopAdmittingByClub,
    MakeKey,
    WithdrawKey,
    /// An act from a later release.
    #[serde(other)]
    Other,
}
