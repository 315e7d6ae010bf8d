//! Finds the cups in a parsed JSON or YAML value, and in a table with a header.

use super::{
    cuts::{self},
    error::ReadError,
    sheet::{CLOSING, Cups, OPENING, Sheet, is_colour_or_label, is_decoration, statements},
    words::{self, TITLE, UNITS},
};
use crate::text::{
    self,
    tree::{self, Value},
};

/// Takes the one list that is named for the cups, or else the one list of lists.
pub(super) fn read_tree(sheet: &mut Sheet, root: &Value) -> Result<(), ReadError> {
    let candidate = |(key, value): (String, &Value)| {
        let is_named = words::names_the_cups(&key);
        let labelled = tree::fields(value).filter(|(key, _)| words::is_label(key));
        let cups: Cups = match value {
            Value::Sequence(items) => items.iter().map(cup).collect::<Option<_>>()?,
            Value::String(line) if is_named => {
                words::split(line).map(|it| vec![it.into()]).collect()
            }
            _ => labelled.map(|(_, value)| cup(value)).collect::<Option<_>>()?,
        };
        let is_nested = cups.iter().any(|cup| cup.len() > 1);
        (cups.len() > 1).then_some(((is_named, is_nested), (key, cups)))
    };
    let found = tree::best(tree::walk("", root).into_iter().filter_map(candidate).collect())?;
    let (name, cups) = found.ok_or(ReadError::NoCups)?;
    if cups.iter().any(|cup| cup.len() > 1) {
        sheet.cups = cups;
    } else {
        sheet.lines = cups.into_iter().map(|mut cup| cup.pop().unwrap_or("-".into())).collect();
    }
    for (key, value) in tree::walk("", root) {
        let text = tree::scalar(value).filter(|_| key != name);
        let field = text.map_or(key.clone(), |text| format!("{key}: {text}"));
        if !key.is_empty() && !words::is_label(&key) && !sheet.take_setting(&field)? {
            sheet.asides.push(field);
        }
    }
    Ok(())
}

/// A cup that is an object has one list, or one field that is named for its units.
fn cup(value: &Value) -> Option<Vec<String>> {
    let candidate = |(key, field): (String, _)| {
        let rank = (words::has(UNITS, &key), Value::is_sequence(field));
        (rank.0 || rank.1).then_some((rank, field))
    };
    match value {
        Value::Sequence(units) => units.iter().map(unit).collect(),
        Value::Mapping(_) => {
            cup(tree::best(tree::fields(value).filter_map(candidate).collect()).ok()??)
        }
        _ => Some(vec![unit(value)?]),
    }
}

fn unit(value: &Value) -> Option<String> {
    let only_field =
        value.as_mapping().filter(|map| map.len() == 1).and_then(|map| map.values().next());
    let name = tree::scalar(only_field.unwrap_or(value))?;
    Some(words::normalise(if name.trim().is_empty() { "-" } else { name.trim() }))
}

/// Whether the text is such a table. Its columns of names and notes hold no units.
pub(super) fn read_table(sheet: &mut Sheet, lines: &[&str]) -> Result<bool, ReadError> {
    let is_caption = |cell: &String| words::has(TITLE, cell) || words::names_the_cups(cell);
    let is_end = |cell: &&String| words::has("top bottom", cell);
    let header = |(index, delimiter): (usize, u8)| {
        let mut rows = cuts::table(lines.get(index..)?, delimiter).into_iter();
        let cells = rows.next()?;
        let is_header = cells.iter().any(is_caption) || cells.iter().filter(is_end).count() == 2;
        let is_wide = cells.iter().filter(|cell| !cell.is_empty()).count() > 2;
        let is_table = is_header && is_wide && rows.as_slice().first()?.len() == cells.len();
        is_table.then_some((index, cells, rows))
    };
    let mut places = (0..cuts::MOST_TITLES).flat_map(|index| b",;\t|".map(|mark| (index, mark)));
    let Some((index, header, rows)) = places.find_map(header) else { return Ok(false) };
    lines[..index].iter().try_for_each(|line| sheet.take_remark(line))?;
    sheet.asides.push(header.iter().filter(is_end).cloned().collect::<Vec<_>>().join(" "));
    let is_blank_a_cup = !header.iter().any(is_caption);
    for row in rows.filter(|row| is_blank_a_cup || !row.concat().is_empty()) {
        let cells = row.into_iter().enumerate();
        let slots = cells.filter(|(column, _)| !header.get(*column).is_some_and(is_caption));
        sheet.cups.push(slots.map(|(_, slot)| slot).collect());
    }
    Ok(true)
}

impl Sheet {
    pub fn of(typed: &str) -> Result<Self, ReadError> {
        let (text, asides) = text::split_comments(&words::normalise(typed), is_colour_or_label);
        let mut sheet = Self { asides, has_blank_line: text.contains("\n\n"), ..Self::default() };
        let lines: Vec<_> = text.lines().filter(|line| !is_decoration(line)).collect();
        if let Some(root) = tree::parse(typed, &text)? {
            read_tree(&mut sheet, &root)?;
        } else if !read_table(&mut sheet, &lines)? {
            sheet.take_lines(&statements(&lines))?;
            if text.matches(OPENING).count() > text.matches(CLOSING).count() {
                return Err(tree::TreeError::Syntax { line: text.lines().count() }.into());
            }
        }
        Ok(sheet)
    }
}
