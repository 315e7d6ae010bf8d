//! A board in the making, which need not be playable yet.

use parlor_shared::games::pour::{Colour, OWN_CUPS, Setup, USUAL_CAPACITY, notation::Reading};

use crate::{browser::Memory, games::pour::glass::colour_name};

const KEPT: Memory = Memory::OfTab("parlor.pour.draft");
const FIRST_CUPS: usize = 5;
const COLOURS: Colour = *OWN_CUPS.end() as Colour;

pub fn recall() -> Setup {
    let kept = KEPT.get().and_then(|json| json.parse::<serde_json::Value>().ok());
    let blank = || Setup { cups: vec![Vec::new(); FIRST_CUPS], capacity: USUAL_CAPACITY.into() };
    kept.and_then(|kept| parlor_shared::lean::read(&kept).ok()).unwrap_or_else(blank)
}

pub fn keep(draft: &Setup) {
    KEPT.set(&draft.to_document().to_string());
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
    let (mut draft, shades) = (Setup::of(&reading.board), shades(&reading.names));
    draft.cups.iter_mut().flatten().for_each(|unit| *unit = shades[usize::from(*unit)]);
    draft
}

/// A different colour for each typed name: the one that it names, if there is one.
pub fn shades(names: &[String]) -> Vec<Colour> {
    let by_name = |name: &String| (0..COLOURS).find(|&c| colour_name(c).eq_ignore_ascii_case(name));
    let by_initial = |name: &String| {
        (0..COLOURS).find(|&c| {
            colour_name(c).get(..1).is_some_and(|first| first.eq_ignore_ascii_case(name))
        })
    };
    // In `a b c`, the letters stand for no colours in particular.
    let are_initials = names.iter().all(|name| by_initial(name).is_some());
    let named: Vec<_> = names
        .iter()
        .map(|name| if are_initials { by_initial(name) } else { by_name(name) })
        .collect();
    let mut free = (0..COLOURS).filter(|&colour| !named.contains(&Some(colour)));
    named.iter().map(|colour| colour.or_else(|| free.next()).unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_name_gets_its_own_colour_and_no_two_share_one() {
        let shown = |typed: [&str; 3]| -> Vec<_> {
            shades(&typed.map(String::from)).into_iter().map(colour_name).collect()
        };
        assert_eq!(shown(["Green", "sand", "RED"]), ["green", "blue", "red"]);
        assert_eq!(shown(["b", "G", "y"]), ["blue", "green", "yellow"]);
        assert_eq!(shown(["a", "b", "c"]), ["red", "blue", "yellow"]);
    }

    #[test]
    fn fewer_cups_spill_nothing_while_one_is_empty() {
        let mut draft = Setup { cups: vec![vec![], vec![0], vec![1]], capacity: 2 };
        set_cups(&mut draft, 2);
        assert_eq!(draft.cups, [[0], [1]]);
    }
}
