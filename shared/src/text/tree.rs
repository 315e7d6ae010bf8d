//! JSON and YAML as one kind of value, which keeps its fields in the order written.

pub(crate) use serde_norway::Value;

/// No puzzle comes near it, and reading recurses.
const MOST_LISTS: usize = 500;
/// A few more can stand for gigabytes.
const MOST_YAML_ALIASES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TreeError {
    #[error("line {line} cannot be read; look for a missing comma or bracket, or a repeated key")]
    Syntax { line: usize },
    #[error("more than one list could be the puzzle; keep only that one")]
    SeveralLists,
}

/// `None` for a text that has neither form. `text` is `typed`, tidied and without comments.
pub(crate) fn parse(typed: &str, text: &str) -> Result<Option<Value>, TreeError> {
    // A string may hold curly quotes, which tidying would make into its end.
    match from_json(typed).or_else(|_| from_json(&super::without_assignment(text))) {
        Ok(root) if scalar(&root).is_none() => return Ok(Some(root)),
        Err(error) if text.contains("\":") || error == TreeError::SeveralLists => {
            return Err(error);
        }
        _ => {}
    }
    let is_anchor = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let aliases = text.split('*').skip(1).filter(|name| name.starts_with(is_anchor)).count();
    let is_marked = text.trim_start().starts_with("---\n") && text.contains(':');
    let is_list = |(_, value): &(_, &Value)| value.as_sequence().is_some_and(|list| list.len() > 1);
    // YAML would take a colour's code for a comment.
    let has_codes = text.split_whitespace().any(|word| word.starts_with('#'));
    match (aliases <= MOST_YAML_ALIASES && !has_codes).then(|| serde_norway::from_str(text)) {
        Some(Ok(root)) if is_marked || walk("", &root).iter().any(is_list) => Ok(Some(root)),
        Some(Err(error)) if is_marked => {
            Err(TreeError::Syntax { line: error.location().map_or(1, |at| at.line()) })
        }
        None if is_marked => {
            let line = text.lines().position(|line| line.contains(['#', '*'])).unwrap_or(0);
            Err(TreeError::Syntax { line: line + 1 })
        }
        _ => Ok(None),
    }
}

pub(crate) fn from_json(text: &str) -> Result<Value, TreeError> {
    if text.matches(['[', '{']).count() > MOST_LISTS {
        return Err(TreeError::SeveralLists);
    }
    let line =
        |error: json5::Error| error.position().map_or(text.lines().count(), |at| at.line + 1);
    json5::from_str(text).map_err(|error| TreeError::Syntax { line: line(error) })
}

/// The text of anything but a list or a map. An escape may spell what a terminal would act on.
pub(crate) fn scalar(value: &Value) -> Option<String> {
    let typed = value.as_str().map(|text| super::tidy(text).unwrap_or_default());
    let other = value.as_f64().map(|number| number.to_string());
    let other = other.or(value.as_bool().map(|truth| truth.to_string()));
    typed.or(other).or(value.as_null().map(|()| "null".into()))
}

/// This value and all within it, each with its key. An item of a list has none.
pub(crate) fn walk<'a>(key: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    let items = value.as_sequence().into_iter().flatten().flat_map(|item| walk("", item));
    let fields = fields(value).flat_map(|(key, value)| walk(&key, value));
    [(key.to_owned(), value)].into_iter().chain(items).chain(fields).collect()
}

pub(crate) fn fields(map: &Value) -> impl Iterator<Item = (String, &Value)> {
    map.as_mapping().into_iter().flatten().filter_map(|(key, value)| Some((scalar(key)?, value)))
}

/// The candidate of the highest rank, unless two share it.
pub(crate) fn best<T>(mut ranked: Vec<((bool, bool), T)>) -> Result<Option<T>, TreeError> {
    ranked.sort_by_key(|(rank, _)| *rank);
    match &ranked[..] {
        [.., (one, _), (other, _)] if one == other => Err(TreeError::SeveralLists),
        _ => Ok(ranked.pop().map(|(_, best)| best)),
    }
}
