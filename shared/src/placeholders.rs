//! The `{placeholders}` of a catalogue's messages.

/// It takes one pass, so braces in a player's name stay as they are.
pub fn fill(template: &str, value: &dyn Fn(&str) -> Option<String>) -> String {
    let mut parts = template.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once('}')) {
        text += &value(name).unwrap_or_default();
        text += rest;
    }
    text
}
