//! Players' names, in any script.

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

const MAX_GRAPHEMES: usize = 24;
/// Bounds a pile of combining marks, which counts as one grapheme.
const MAX_CHARS_PER_GRAPHEME: usize = 12;
/// Invisible, but needed to spell Khmer, Persian and some emoji.
const JOINERS: [char; 2] = ['\u{200C}', '\u{200D}'];
/// Khmer keyboards put it between words.
const ZERO_WIDTH_SPACE: char = '\u{200B}';
const KHMER_SUBSCRIPT_SIGN: char = '\u{17D2}';
/// Letters and symbols by their category, yet drawn as nothing.
const BLANKS: [char; 5] = ['\u{115F}', '\u{1160}', '\u{2800}', '\u{3164}', '\u{FFA0}'];

const MOODS: [&str; 24] = [
    "Amber", "Bold", "Brave", "Breezy", "Bright", "Calm", "Clever", "Cosy", "Daring", "Eager",
    "Gentle", "Golden", "Happy", "Jolly", "Keen", "Lively", "Lucky", "Merry", "Misty", "Nimble",
    "Plucky", "Quiet", "Sunny", "Swift",
];
const ANIMALS: [&str; 24] = [
    "Badger", "Beaver", "Crane", "Dolphin", "Falcon", "Finch", "Fox", "Gecko", "Gibbon", "Hare",
    "Heron", "Ibis", "Koala", "Lemur", "Lynx", "Marten", "Newt", "Otter", "Owl", "Panda", "Puffin",
    "Robin", "Tapir", "Wren",
];
/// Model-written, like the Khmer catalogue.
const KHMER_MOODS: [&str; 16] = [
    "ក្លាហាន",
    "ឆ្លាត",
    "រីករាយ",
    "រហ័ស",
    "ស្លូត",
    "មានសំណាង",
    "មាស",
    "ប្រាក់",
    "ស្ងប់ស្ងាត់",
    "រួសរាយ",
    "ខ្លាំង",
    "ពូកែ",
    "ឧស្សាហ៍",
    "ញញឹម",
    "ភ្លឺ",
    "តូច",
];
const KHMER_ANIMALS: [&str; 16] = [
    "ខ្លា",
    "ដំរី",
    "ទន្សាយ",
    "ក្ងោក",
    "ក្រៀល",
    "ផ្សោត",
    "អណ្ដើក",
    "មេអំបៅ",
    "ឥន្ទ្រី",
    "ក្ដាន់",
    "កំប្រុក",
    "សេក",
    "ឆ្មា",
    "តោ",
    "ភេ",
    "ទីទុយ",
];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error("a name needs at least one visible character")]
    Blank,
    #[error("a character in a name carries at most {MAX_CHARS_PER_GRAPHEME} marks")]
    Piled,
    #[error("a name cannot hold the hidden character U+{:04X}", u32::from(*.0))]
    Hidden(char),
}

pub fn generate_name(in_khmer: bool) -> String {
    let pick = |words: &[&'static str]| words[rand::random_range(0..words.len())];
    if in_khmer {
        [pick(&KHMER_ANIMALS), pick(&KHMER_MOODS)].concat()
    } else {
        format!("{} {}", pick(&MOODS), pick(&ANIMALS))
    }
}

/// The name as it is stored: composed, with single spaces between its words, and cut to length.
pub fn tidy(wanted: &str) -> Result<String, BadName> {
    let composed: String = wanted.chars().filter(|&c| c != ZERO_WIDTH_SPACE).nfc().collect();
    let name = composed.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some(hidden) = name.chars().find(|&c| is_hidden(c)) {
        return Err(BadName::Hidden(hidden));
    }
    let clusters: Vec<_> = clusters(&name).take(MAX_GRAPHEMES).collect();
    if clusters.iter().any(|cluster| cluster.chars().count() > MAX_CHARS_PER_GRAPHEME) {
        return Err(BadName::Piled);
    }
    let name = clusters.concat().trim_end().to_owned();
    if name.chars().any(stands_alone) { Ok(name) } else { Err(BadName::Blank) }
}

/// Graphemes, but a Khmer subscript stays with the letter above it, which Unicode parts it from.
fn clusters(name: &str) -> impl Iterator<Item = String> {
    let mut graphemes = name.graphemes(true);
    std::iter::from_fn(move || {
        let mut cluster = graphemes.next()?.to_owned();
        while cluster.ends_with(KHMER_SUBSCRIPT_SIGN)
            && let Some(subscript) = graphemes.next()
        {
            cluster += subscript;
        }
        Some(cluster)
    })
}

fn is_hidden(c: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse};
    let is_unprintable = matches!(get_general_category(c), Control | Format | PrivateUse);
    (is_unprintable && !JOINERS.contains(&c)) || BLANKS.contains(&c)
}

fn stands_alone(c: char) -> bool {
    use GeneralCategory::{EnclosingMark, Format, NonspacingMark, SpaceSeparator};
    !matches!(get_general_category(c), EnclosingMark | Format | NonspacingMark | SpaceSeparator)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::{
        prelude::*,
        test_runner::{RngSeed, TestRunner},
    };

    use super::*;

    #[test]
    fn names_in_any_script_are_kept() {
        for name in ["ខ្មែរ", "សុខា ចាន់", "Zoë", "👩‍🚀", "<b>Ann</b>", "می‌خواهم"]
        {
            assert_eq!(tidy(name).as_deref(), Ok(name));
        }
        assert_eq!(tidy("  Zoe\u{308} \t Li\u{200B}\n").as_deref(), Ok("Zoë Li"));
    }

    #[test]
    fn blank_hidden_and_piled_names_are_refused() {
        assert_eq!(tidy(" \u{200D}\u{301} "), Err(BadName::Blank));
        for hidden in ['\0', '\u{1B}', '\u{202E}', '\u{2066}', '\u{3164}'] {
            assert_eq!(tidy(&format!("A{hidden}nn")), Err(BadName::Hidden(hidden)));
        }
        assert_eq!(tidy(&format!("x{}", "\u{301}".repeat(40))), Err(BadName::Piled));
    }

    #[test]
    fn a_long_name_is_cut_between_whole_characters() {
        for character in ["a", "é", "ស្ត្រើ", "ខ្មោ", "👩‍🚀", "🇰🇭"]
        {
            assert_eq!(tidy(&character.repeat(40)), Ok(character.repeat(MAX_GRAPHEMES)));
        }
        assert_eq!(tidy(&"a ".repeat(40)), Ok("a ".repeat(11) + "a"));
    }

    #[test]
    fn a_tidy_name_stays_as_it_is() {
        let config = ProptestConfig {
            cases: 500,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let names = prop_oneof![
            "\\PC{0,20}",
            "[a-zA-Zé\u{301}\u{200B} \t]{1,30}",
            "([ក-អ](\u{17D2}[ក-អ])?[\u{17B6}-\u{17C5}]? ?){1,30}",
            "[a-z]{0,3}[\u{0}\u{202E}\u{3164}][a-z]{0,3}",
        ];
        let accepted = Cell::new(0);
        let outcome = TestRunner::new(config).run(&names, |wanted| {
            if let Ok(name) = tidy(&wanted) {
                accepted.update(|count| count + 1);
                prop_assert_eq!(tidy(&name), Ok(name));
            }
            Ok(())
        });
        outcome.unwrap();
        // It would also hold if every name were refused.
        assert!((250..=400).contains(&accepted.get()), "{} of 500 were accepted", accepted.get());
    }
}
