//! The settings that the settings screen offers.

use strum::{IntoStaticStr, VariantArray};

use super::values::{get, set};
use crate::platform::browser;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Theme {
    #[default]
    Forest,
    Classic,
    Sunset,
    Ocean,
    Night,
    Candy,
}

impl Theme {
    pub fn current() -> Self {
        let name = get("theme").unwrap_or_default();
        Self::VARIANTS.iter().copied().find(|theme| theme.name() == name).unwrap_or_default()
    }

    pub fn choose(self) {
        set("theme", self.name());
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum Language {
    #[strum(serialize = "km")]
    Khmer,
    #[strum(serialize = "en")]
    English,
}

impl Language {
    /// `None` until the player chooses one.
    pub fn chosen() -> Option<Self> {
        Self::of_code(&get("language")?)
    }

    pub fn choose(self) {
        set("language", self.code());
    }

    pub fn of_code(code: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|language| language.code() == code)
    }

    pub fn code(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Switch {
    Sound,
    Vibration,
    /// A symbol on each colour.
    Symbols,
    /// Follows the device until the player sets it.
    ReducedMotion,
}

impl Switch {
    pub fn is_on(self) -> bool {
        let by_default = || match self {
            Self::Sound | Self::Vibration | Self::Symbols => true,
            Self::ReducedMotion => {
                cfg!(target_family = "wasm") && browser::prefers_reduced_motion()
            }
        };
        get(self.name()).map_or_else(by_default, |value| value == "on")
    }

    pub fn turn(self, is_on: bool) {
        set(self.name(), if is_on { "on" } else { "off" });
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
