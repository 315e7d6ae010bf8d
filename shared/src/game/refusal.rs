//! Why an action was not taken. The server sends the code and the client chooses the words.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoStaticStr};

use crate::flat::Malformed;

#[derive(
    Debug, Clone, PartialEq, Eq, Serialize, Deserialize, EnumIter, EnumString, IntoStaticStr,
)]
#[serde(from = "String", into = "String")]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    /// The integers are not an action of this game.
    Malformed,
    /// The socket has no run, or the run's countdown has not ended.
    NotStarted,
    /// An action with this number was taken before. Nothing changed.
    Repeated,
    RunOver,
    Paused,
    NotPaused,
    /// The mode does not have this tool.
    NotAllowed,
    /// The tool's allowance is used up.
    NoneLeft,
    NothingToUndo,
    NotEnoughCoins,
    /// The solver found nothing within its budget. The hint is not spent.
    NoHint,
    /// The hint would give away a race of the player's. It is not spent.
    Spoiler,
    /// Too many hints in a short time.
    TooFast,
    /// The replica cannot predict further until the server has answered.
    Waiting,
    /// One of the game's own refusals, or one from a later release.
    #[strum(disabled)]
    Rule(Cow<'static, str>),
}

impl Refusal {
    pub fn by_rule(refusal: impl Into<&'static str>) -> Self {
        Self::Rule(Cow::Borrowed(refusal.into()))
    }

    pub fn code(&self) -> &str {
        match self {
            Self::Rule(code) => code,
            generic => <&'static str>::from(generic),
        }
    }
}

impl From<Malformed> for Refusal {
    fn from(_: Malformed) -> Self {
        Self::Malformed
    }
}

impl From<String> for Refusal {
    fn from(code: String) -> Self {
        code.parse().unwrap_or(Self::Rule(Cow::Owned(code)))
    }
}

impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        refusal.code().to_owned()
    }
}
