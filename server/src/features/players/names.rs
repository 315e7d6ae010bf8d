//! Players' names, in any script.

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

const MAX_GRAPHEMES: usize = 24;
/// Bounds a pile of combining marks, which counts as one grapheme.
const MAX_CHARS_PER_GRAPHEME: usize = 12;
/// Invisible, but needed to spell Khmer, Persian and some emoji, or to mix directions of writing.
const INVISIBLE_SIGNS: [char; 5] = ['\u{200C}', '\u{200D}', '\u{200E}', '\u{200F}', '\u{61C}'];
/// England's, Scotland's and Wales's are spelt in tag characters, which elsewhere hide text.
const TAGGED_FLAGS: [&str; 3] = [
    "\u{1F3F4}\u{E0067}\u{E0062}\u{E0065}\u{E006E}\u{E0067}\u{E007F}",
    "\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
    "\u{1F3F4}\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
];
/// Khmer keyboards put it between words.
const ZERO_WIDTH_SPACE: char = '\u{200B}';
const KHMER_SUBSCRIPT_SIGN: char = '\u{17D2}';

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error("a name needs at least one visible character")]
    Blank,
    #[error("a character in a name carries at most {MAX_CHARS_PER_GRAPHEME} marks")]
    Piled,
    #[error("a name cannot hold the hidden character U+{:04X}", u32::from(*.0))]
    Hidden(char),
}

/// The name as it is stored: composed, with single spaces between its words, and cut to length.
pub fn tidy(wanted: &str) -> Result<String, BadName> {
    let composed: String = wanted.chars().filter(|&c| c != ZERO_WIDTH_SPACE).nfc().collect();
    let name = composed.split_whitespace().collect::<Vec<_>>().join(" ");
    let unflagged = name.graphemes(true).filter(|grapheme| !TAGGED_FLAGS.contains(grapheme));
    if let Some(hidden) = unflagged.flat_map(str::chars).find(|&c| is_hidden(c)) {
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
    (is_unprintable && !INVISIBLE_SIGNS.contains(&c)) || is_blank(c)
}

/// Letters, symbols and reserved code points that are drawn as nothing.
fn is_blank(c: char) -> bool {
    let is_filler = matches!(c, '\u{115F}' | '\u{1160}' | '\u{3164}' | '\u{FFA0}');
    let is_symbol = matches!(c, '\u{2800}' | '\u{FFFC}' | '\u{13441}' | '\u{13442}' | '\u{1D159}');
    let is_ignorable =
        matches!(c, '\u{2065}' | '\u{FFF0}'..='\u{FFF8}' | '\u{E0000}'..='\u{E0FFF}');
    is_filler
        || is_symbol
        || (is_ignorable && get_general_category(c) == GeneralCategory::Unassigned)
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
        for name in TAGGED_FLAGS.into_iter().chain(["שרה!\u{200F}", "Ann\u{200E}"]) {
            assert_eq!(tidy(name).as_deref(), Ok(name));
        }
        assert_eq!(tidy("  Zoe\u{308} \t Li\u{200B}\n").as_deref(), Ok("Zoë Li"));
    }

    #[test]
    fn blank_hidden_and_piled_names_are_refused() {
        assert_eq!(tidy(" \u{200D}\u{301} "), Err(BadName::Blank));
        assert_eq!(tidy("\u{200F}"), Err(BadName::Blank));
        assert_eq!(tidy("\u{1F3F4}\u{E0068}\u{E0069}\u{E007F}"), Err(BadName::Hidden('\u{E0068}')));
        for hidden in "\0\u{1B}\u{202E}\u{2066}\u{3164}\u{FFFC}\u{1D159}\u{FFF0}\u{E0002}".chars() {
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
