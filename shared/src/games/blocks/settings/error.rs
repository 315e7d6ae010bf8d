//! Why settings are refused.

use crate::text::TextError;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SettingsError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("no settings found; they look like {{ \"gridSize\": 8 }}")]
    NoSettings,
    /// Counted from 1.
    #[error(
        "line {line}, column {column} is not JSON or a plain JavaScript value; look for a missing comma, quote or bracket"
    )]
    Syntax { line: usize, column: usize },
    #[error("line {line} has text outside the settings; put them all in one pair of braces")]
    Unread { line: usize },
    #[error("a setting is given twice; keep only one")]
    Repeated,
    /// `field` is a path such as `scoring.baseScore` or `colors.blocks[2]`.
    #[error("{field} {accepted}")]
    Field { field: String, accepted: Accepted },
}

/// What a field would have to be.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Accepted {
    #[error("must be a whole number from {least} to {most}")]
    WholeNumber { least: u32, most: u32 },
    #[error("must be a number from {least:.1} to {most:.1}, with at most two decimals")]
    Decimal { least: f64, most: f64 },
    #[error("must be a finite number above 0")]
    Positive,
    #[error("must be a colour such as \"#4A90E2\"")]
    Colour,
    #[error("must be a list of {classic} colours, or {wide} for the wide set")]
    Colours { classic: usize, wide: usize },
    #[error("must be \"classic\" or \"wide\"")]
    PieceSet,
    #[error("must be a group of fields in braces")]
    Group,
    #[error("is not a setting; the settings here are {}", .known.join(", "))]
    KnownField { known: &'static [&'static str] },
    #[error("has a contrast of {found:.2} with {against}, and needs at least {least}")]
    Contrast { against: &'static str, found: f64, least: f64 },
    #[error(
        "looks too much like {other}: they are {found:.3} apart in OKLab, and need at least {least}"
    )]
    Distinct { other: String, found: f64, least: f64 },
}

impl Accepted {
    pub(super) fn at(self, field: impl Into<String>) -> SettingsError {
        SettingsError::Field { field: field.into(), accepted: self }
    }
}
