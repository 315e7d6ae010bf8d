//! A board in the making, which need not be playable yet.

use parlor_shared::{
    games::pour::{Colour, Setup, USUAL_CAPACITY, notation::Reading},
    lean,
};
use serde_json::Value;

use super::shades::{COLOURS, shades};
use crate::{platform::browser::StorageKey, ui::Drafts};

const KEY: &str = "parlor.pour.draft";
const FIRST_CUPS: usize = 5;

#[derive(Debug, PartialEq)]
pub struct Draft {
    pub setup: Setup,
    /// Text that was typed, and is not a board yet.
    pub unread: String,
}

impl Default for Draft {
    fn default() -> Self {
        let setup = Setup { cups: vec![Vec::new(); FIRST_CUPS], capacity: USUAL_CAPACITY.into() };
        Self { setup, unread: String::new() }
    }
}

impl Draft {
    pub fn parse(line: &str) -> Self {
        let (setup, unread) = line.split_once('\t').unwrap_or((line, ""));
        Self {
            setup: lean::read_json(setup).unwrap_or_else(|_| Self::default().setup),
            unread: lean::read_json(unread).unwrap_or_default(),
        }
    }

    pub fn to_line(&self) -> String {
        format!("{}\t{}", self.setup.to_document(), Value::from(self.unread.as_str()))
    }
}

/// The device's drafts, with any that an earlier release left in this tab.
pub fn open() -> Drafts {
    let drafts = Drafts::new(KEY);
    if let Some(line) = StorageKey::Session(KEY).get() {
        drafts.keep(line);
        drafts.set_aside();
        StorageKey::Session(KEY).clear();
    }
    drafts
}

pub fn filled_cups(draft: &Setup) -> usize {
    draft.cups.iter().filter(|cup| !cup.is_empty()).count()
}

pub fn units_of(draft: &Setup, colour: Colour) -> usize {
    draft.cups.iter().flatten().filter(|&&unit| unit == colour).count()
}

/// A colour for each cup, and any other that is in use.
pub fn palette(draft: &Setup) -> Vec<Colour> {
    let is_offered =
        |&colour: &Colour| usize::from(colour) < draft.cups.len() || units_of(draft, colour) > 0;
    (0..COLOURS).filter(is_offered).collect()
}

/// Takes away empty cups before any that holds something.
pub fn set_cups(draft: &mut Setup, count: usize) {
    while draft.cups.len() > count
        && let Some(empty) = draft.cups.iter().rposition(Vec::is_empty)
    {
        draft.cups.remove(empty);
    }
    draft.cups.resize(count, Vec::new());
}

/// The board that was read, in its [`shades`].
pub fn of_reading(reading: &Reading) -> Setup {
    let mut draft = Setup::of(&reading.board);
    let shades = shades(&reading.names);
    draft.cups.iter_mut().flatten().for_each(|unit| *unit = shades[usize::from(*unit)]);
    draft
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_is_one_line_whatever_was_typed_and_an_earlier_release_s_opens() {
        let setup = Setup { cups: vec![vec![3], vec![]], capacity: 2 };
        let draft = Draft { setup: setup.clone(), unread: "a\tb\n\"c".into() };
        assert_eq!(draft.to_line().lines().count(), 1);
        assert_eq!(Draft::parse(&draft.to_line()), draft);
        let earlier = Draft::parse(r#"{"cups":[[3],[]],"capacity":2}"#);
        assert_eq!(earlier, Draft { setup, unread: String::new() });
    }

    #[test]
    fn fewer_cups_spill_nothing_while_one_is_empty() {
        let mut draft = Setup { cups: vec![vec![], vec![0], vec![1]], capacity: 2 };
        set_cups(&mut draft, 2);
        assert_eq!(draft.cups, [[0], [1]]);
    }
}
