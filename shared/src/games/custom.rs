//! What the modes with a player's own board or rules have in common.

use serde::de::DeserializeOwned;

use crate::{
    game::{DealError, Document},
    hash::digest,
    lean,
};

/// The mode that takes a setup. Its canonical name adds the setup's fingerprint.
pub const CUSTOM: &str = "custom";

/// Whether `mode` is [`CUSTOM`], with or without a fingerprint.
pub fn is_custom(mode: &str) -> bool {
    mode.strip_prefix(CUSTOM).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

pub(super) fn read_setup<T: DeserializeOwned>(setup: Option<&Document>) -> Result<T, DealError> {
    let setup = setup.ok_or_else(|| bad_setup("this mode needs a setup"))?;
    if cfg!(feature = "lean") {
        lean::read(setup).map_err(bad_setup)
    } else {
        T::deserialize(setup).map_err(bad_setup)
    }
}

pub(super) fn bad_setup(reason: impl ToString) -> DealError {
    DealError::BadSetup(reason.to_string())
}

/// The canonical name of the setup that these numbers describe.
pub(super) fn mode_name(numbers: impl IntoIterator<Item = u64>) -> String {
    format!("{CUSTOM}-{:016x}", digest(numbers))
}
