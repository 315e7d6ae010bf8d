//! What a merge has to know of the settings, which are otherwise the client's own JSON.

use parlor_shared::protocol::ErrorCode;
use serde_json::{Map, Value};

use crate::platform::{
    error::{Error, Result},
    http::MAX_BODY_BYTES,
};

/// In the key of a setting that the player made and named. A deleted one is an empty text.
const PRESET_MARK: &str = ".preset.";
/// A device sends all of the settings at once, and must still be able to add a few.
const MAX_COMBINED_BYTES: usize = MAX_BODY_BYTES - 1024;

fn read(json: &str) -> Result<Map<String, Value>> {
    serde_json::from_str(json).map_err(|cause| Error::unreadable("setting", cause))
}

pub fn count_presets(json: &str) -> Result<u32> {
    let is_preset = |(key, value): &(String, Value)| key.contains(PRESET_MARK) && value != "";
    Ok(read(json)?.into_iter().filter(is_preset).count() as u32)
}

/// The player's choices stand, and the guest's fill the gaps. A preset whose name is taken gets
/// a number.
pub fn combine(players: &str, guests: &str) -> Result<String> {
    let mut combined = read(players)?;
    for (key, value) in read(guests)? {
        if !key.contains(PRESET_MARK) {
            combined.entry(key).or_insert(value);
        } else if value != "" {
            let mut name = key.clone();
            let mut number = 1;
            while combined.get(&name).is_some_and(|taken| taken != "" && *taken != value) {
                number += 1;
                name = format!("{key} ({number})");
            }
            combined.insert(name, value);
        }
    }
    let json = Value::from(combined).to_string();
    if json.len() > MAX_COMBINED_BYTES {
        let message = format!("the two have over {MAX_COMBINED_BYTES} bytes of settings");
        return Err(Error::denied(ErrorCode::TooLarge, message));
    }
    Ok(json)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn no_preset_is_lost_and_the_players_choices_stand() {
        let players = json!({
            "theme": "night", "a.preset.same": "1", "a.preset.clash": "1",
            "a.preset.clash (2)": "2", "a.preset.deleted": "", "a.preset.kept": "1",
        });
        let guests = json!({
            "theme": "candy", "sound": "off", "a.preset.same": "1", "a.preset.clash": "3",
            "a.preset.deleted": "4", "a.preset.kept": "",
        });
        let combined = combine(&players.to_string(), &guests.to_string()).unwrap();
        let expected = json!({
            "theme": "night", "sound": "off", "a.preset.same": "1", "a.preset.clash": "1",
            "a.preset.clash (2)": "2", "a.preset.clash (3)": "3", "a.preset.deleted": "4",
            "a.preset.kept": "1",
        });
        assert_eq!(combined.parse::<Value>().unwrap(), expected);
        assert_eq!(count_presets(&guests.to_string()).unwrap(), 3);
    }
}
