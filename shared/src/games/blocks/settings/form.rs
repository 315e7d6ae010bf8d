//! One field at a time, as a form shows and takes it. Paths are those that refusals name.

use serde_json::Value;

use super::{Settings, error::SettingsError};
use crate::text;

impl Settings {
    /// Empty for a field that these settings do not have.
    pub fn field(&self, path: &str) -> String {
        let value = self.to_value();
        let field = value.pointer(&pointer(path));
        field.map(|field| field.to_string().replace('"', "")).unwrap_or_default()
    }

    /// Refuses what cannot be read or is out of range. A colour that clashes is taken, since
    /// changing another may settle it, and a field of the set that is not chosen is ignored.
    pub fn set_field(&mut self, path: &str, typed: &str) -> Result<(), SettingsError> {
        let mut value = self.to_value();
        let Some(field) = value.pointer_mut(&pointer(path)) else { return Ok(()) };
        *field = text::tidy(typed).unwrap_or_default().into();
        *self = self.edited(&value)?;
        Ok(())
    }

    /// With the fields that `value` gives, if they are in range. Its colours may clash.
    pub fn edited(&self, value: &Value) -> Result<Self, SettingsError> {
        let edited = self.overlaid(value)?;
        edited.rule_problems().into_iter().next().map_or(Ok(edited), Err)
    }
}

fn pointer(path: &str) -> String {
    format!("/{}", path.replace(['.', '['], "/").trim_end_matches(']'))
}
