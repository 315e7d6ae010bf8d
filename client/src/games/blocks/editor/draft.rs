//! What the editor holds: settings, and whatever has been typed over them since.

use parlor_shared::{
    games::blocks::settings::{Accepted, Settings, SettingsError},
    lean,
};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    base: Settings,
    /// A field's path and its text.
    typed: Vec<(String, String)>,
}

/// What a draft comes to.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    /// With every typed value that is in range, so it can always be drawn. Its colours may clash.
    pub settings: Settings,
    pub problems: Vec<SettingsError>,
}

impl Draft {
    pub fn new(base: Settings) -> Self {
        Self { base, typed: Vec::new() }
    }

    /// Reads what [`Self::to_line`] wrote. Earlier releases wrote nothing before the tab.
    pub fn parse(line: &str) -> Option<Self> {
        let (typed, base) = line.split_once('\t')?;
        Some(Self {
            base: Settings::default().edited(&base.parse().ok()?).ok()?,
            typed: lean::read_json(typed).unwrap_or_default(),
        })
    }

    pub fn to_line(&self) -> String {
        let typed: Value =
            self.typed.iter().map(|(path, text)| vec![path.as_str(), text]).collect();
        format!("{typed}\t{}", self.base.to_value())
    }

    pub fn text(&self, path: &str) -> String {
        let typed = self.typed.iter().find(|typed| typed.0 == path);
        typed.map_or_else(|| self.base.field(path), |typed| typed.1.clone())
    }

    pub fn type_in(&mut self, path: &str, text: String) {
        self.typed.retain(|typed| typed.0 != path);
        self.typed.push((path.to_owned(), text));
    }

    pub fn choose_set(&mut self, is_wide: bool) {
        self.base.wide = is_wide;
    }

    pub fn read(&self) -> Reading {
        let mut settings = self.base.clone();
        let mut problems = Vec::new();
        for (path, text) in &self.typed {
            problems.extend(settings.set_field(path, text).err());
        }
        problems.extend(settings.problems());
        Reading { settings, problems }
    }
}

impl Reading {
    /// The settings, if they can be played, saved and shared.
    pub fn sound(&self) -> Option<&Settings> {
        self.problems.is_empty().then_some(&self.settings)
    }

    pub fn problem_at(&self, path: &str) -> Option<&Accepted> {
        self.problems.iter().find_map(|problem| match problem {
            SettingsError::Field { field, accepted } if field == path => Some(accepted),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_field_keeps_its_text_and_spoils_no_other() {
        let mut draft = Draft::new(Settings::default());
        draft.type_in("gridSize", "40".into());
        draft.type_in("scoring.comboMultiplier", "2,25".into());
        draft.type_in("colors.blocks[1]", "#4A90E2".into());
        let reading = draft.read();
        assert_eq!(draft.text("gridSize"), "40");
        assert_eq!((reading.settings.grid_size, reading.settings.combo_percent), (8, 225));
        assert_eq!(
            reading.problem_at("gridSize"),
            Some(&Accepted::WholeNumber { least: 6, most: 10 })
        );
        assert!(matches!(reading.problem_at("colors.blocks[1]"), Some(Accepted::Distinct { .. })));
        assert_eq!(reading.sound(), None);
        assert_eq!(Draft::parse(&draft.to_line()), Some(draft));
    }

    #[test]
    fn the_wide_set_s_fields_wait_while_the_classic_set_is_chosen() {
        let mut draft = Draft::new(Settings { wide: true, ..Settings::default() });
        draft.type_in("blockWeights.slab", "0".into());
        draft.choose_set(false);
        assert!(draft.read().sound().is_some());
        draft.choose_set(true);
        assert_eq!(draft.read().problem_at("blockWeights.slab"), Some(&Accepted::Positive));
    }
}
