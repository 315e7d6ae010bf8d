//! Finds barred words in a name, however their letters are dressed up.

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;

/// A name is read twice, since Cyrillic `В` is both a capital `в` and a Latin `B` to the eye.
#[derive(Clone, Copy)]
enum Reading {
    AsSpelt,
    AsItLooks,
}

const READINGS: [Reading; 2] = [Reading::AsSpelt, Reading::AsItLooks];

/// Each word in each of the readings.
pub struct WordList(Vec<[String; 2]>);

impl WordList {
    pub fn new(words: &[String]) -> Self {
        let folded = |word: &String| READINGS.map(|reading| fold(word, reading).concat());
        Self(words.iter().map(folded).filter(|word| !word.contains(&String::new())).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A word counts inside one word of the name, since Khmer has no spaces between its words. It
    /// also counts when it is spelt out as several, but not when it only straddles two.
    pub fn is_in(&self, name: &str) -> bool {
        READINGS.into_iter().any(|reading| {
            let parts = fold(name, reading);
            self.0.iter().map(|word| &word[reading as usize]).any(|word| {
                parts.iter().any(|part| part.contains(word))
                    || (0..parts.len()).any(|first| begins_with(&parts[first..], word))
            })
        })
    }
}

fn begins_with(parts: &[String], word: &str) -> bool {
    let mut rest = word;
    let mut rests = parts.iter().map_while(|part| {
        rest = rest.strip_prefix(part)?;
        Some(rest)
    });
    rests.any(str::is_empty)
}

/// The text's words without case, width, style, accents and invisible signs.
fn fold(text: &str, reading: Reading) -> Vec<String> {
    let mut folded = String::new();
    for c in text.nfkd() {
        match reading {
            // Unicode also has `m` look like `rn`, which would bar too much.
            Reading::AsItLooks if !c.is_ascii() => {
                folded.extend(unicode_security::skeleton(&c.to_string()));
            }
            Reading::AsItLooks => folded.push(letter_for(c)),
            Reading::AsSpelt => folded.push(c),
        }
    }
    // By way of capitals, so that `ß` is `ss`, and letter by letter, so that Greek has one sigma.
    let letters = folded.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    let folded: String = letters.filter(|&c| !is_ignored(c)).collect();
    folded.split(is_separator).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The letter that a digit or a sign is typed in place of.
fn letter_for(c: char) -> char {
    "013457@$".chars().zip("oieastas".chars()).find(|pair| pair.0 == c).map_or(c, |pair| pair.1)
}

/// The marks of Khmer and its kin are vowels, so only the accents that any script can take go.
fn is_ignored(c: char) -> bool {
    let is_accent =
        matches!(c, '\u{300}'..='\u{36F}' | '\u{1AB0}'..='\u{1AFF}' | '\u{1DC0}'..='\u{1DFF}');
    let is_selector = matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}');
    is_accent || is_selector || get_general_category(c) == GeneralCategory::Format
}

fn is_separator(c: char) -> bool {
    let is_punctuation = get_general_category(c).abbreviation().starts_with('P');
    c.is_whitespace() || c.is_ascii_punctuation() || is_punctuation
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list() -> WordList {
        WordList::new(&["Toad", "ass", "ឆ្កែ", "вор", "big nose", "🍆", "corn"].map(String::from))
    }

    #[test]
    fn a_word_is_found_however_it_is_dressed_up() {
        for name in [
            "toad",
            "xXTOADXx",
            "T04D",
            "a$$",
            "Tóäd",
            "ｔｏａｄ",
            "𝓽𝓸𝓪𝓭",
            "ⓣⓞⓐⓓ",
            "t\u{200D}oad",
            "t.o.a.d",
            "Mr T o ad",
            "tоаd",
            "ТОАD",
            "aß",
            "អាឆ្កែតូច",
            "ВОР",
            "BigNose",
            "big-nose",
            "Al 🍆",
        ] {
            assert!(list().is_in(name), "{name}");
        }
    }

    #[test]
    fn a_name_that_only_comes_near_passes() {
        for name in ["Lucas Smith", "Otto Adams", "Todd", "ឆ្កា", "Comet", "Big Noah", "..."]
        {
            assert!(!list().is_in(name), "{name}");
        }
        assert!(WordList::new(&["...".into(), "\u{301}".into()]).is_empty());
    }
}
