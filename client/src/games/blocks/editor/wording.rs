//! The names of fields, and the words for a refusal.

use parlor_shared::games::blocks::settings::{Accepted, SettingsError, WEIGHT_KEYS};

use crate::text::{self, t};

pub fn weight_path(family: usize) -> String {
    format!("blockWeights.{}", WEIGHT_KEYS[family])
}

pub fn colour_path(family: usize) -> String {
    format!("colors.blocks[{family}]")
}

pub fn family_name(family: usize) -> String {
    t!(format!("blocks.family.{}", WEIGHT_KEYS[family]))
}

/// A field that the form does not show is known by its path.
pub fn field_name(path: &str) -> String {
    let family = |path_of: fn(usize) -> String| {
        (0..WEIGHT_KEYS.len()).find(|&family| path_of(family) == path).map(family_name)
    };
    match (family(weight_path), family(colour_path)) {
        (Some(family), _) => t!("blocks.edit.weight_of", family = family),
        (_, Some(family)) => t!("blocks.edit.colour_of", family = family),
        _ => text::find(&format!("blocks.field.{path}")).unwrap_or(path).to_owned(),
    }
}

/// Why a text or a link was refused. A field is named both as it is written and as it is shown.
pub fn refusal(error: &SettingsError) -> String {
    match error {
        SettingsError::Text(error) => text::unreadable(*error),
        SettingsError::Field { field, .. } if field.is_empty() => t!("blocks.edit.no_settings"),
        SettingsError::NoSettings => t!("blocks.edit.no_settings"),
        SettingsError::Unread { line } => t!("blocks.edit.unread", line = line),
        SettingsError::Repeated => t!("blocks.edit.repeated"),
        SettingsError::Syntax { line, column } => {
            t!("blocks.edit.syntax", line = line, column = column)
        }
        SettingsError::Field { field, accepted } => match field_name(field) {
            name if name == *field => demand(&name, accepted),
            name => demand(&t!("blocks.edit.named", name = name, path = field), accepted),
        },
    }
}

/// What a field would have to be.
pub fn demand(field: &str, accepted: &Accepted) -> String {
    match accepted {
        Accepted::WholeNumber { least, most } => {
            t!("blocks.accepted.whole", field = field, least = least, most = most)
        }
        Accepted::Decimal { least, most } => t!(
            "blocks.accepted.decimal",
            field = field,
            least = decimal(*least),
            most = decimal(*most),
        ),
        Accepted::Positive => t!("blocks.accepted.positive", field = field),
        Accepted::Colour => t!("blocks.accepted.colour", field = field),
        Accepted::Colours { classic, wide } => {
            t!("blocks.accepted.colours", field = field, classic = classic, wide = wide)
        }
        Accepted::PieceSet => t!("blocks.accepted.piece_set", field = field),
        Accepted::Group => t!("blocks.accepted.group", field = field),
        Accepted::KnownField { known } => {
            t!("blocks.accepted.known", field = field, known = known.join(", "))
        }
        Accepted::Contrast { against, found, least } => t!(
            "blocks.accepted.contrast",
            field = field,
            other = field_name(against),
            found = decimal(*found),
            least = decimal(*least),
        ),
        Accepted::Distinct { other, found, least } => t!(
            "blocks.accepted.distinct",
            field = field,
            other = field_name(other),
            found = decimal(*found),
            least = decimal(*least),
        ),
    }
}

/// Cut to two places, so that a near miss never reads as enough.
fn decimal(number: f64) -> String {
    let hundredths = (number * 100.0 + 1e-9) as u32;
    let places = format!("{:02}", hundredths % 100);
    t!(
        "blocks.edit.decimal",
        whole = hundredths / 100,
        places = places.strip_suffix('0').unwrap_or(&places)
    )
}

#[cfg(test)]
mod tests {
    use parlor_shared::games::blocks::settings::Settings;

    use super::*;
    use crate::text::tests::assert_catalogued;

    #[test]
    fn every_family_has_a_name() {
        assert_catalogued("blocks.family", WEIGHT_KEYS);
    }

    #[test]
    fn a_refusal_names_the_field_and_what_would_be_accepted() {
        let refused = |text| refusal(&Settings::import(text).unwrap_err());
        assert_eq!(
            refused("{scoring: {comboMultiplier: 4}}"),
            "Combo multiplier (scoring.comboMultiplier) must be from 1.0 to 3.0, with at most two decimals."
        );
        assert_eq!(
            refused("{colors: {score: '#777', page: '#fff'}}"),
            "Score colour (colors.score) is too faint on Page colour: the contrast is 4.47, and must be at least 4.5."
        );
        assert!(refused("{scoring: {bonus: 1}}").starts_with("scoring.bonus is not a setting."));
    }
}
