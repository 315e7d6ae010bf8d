//! The names that guests begin with.

use parlor_shared::protocol::PlayerId;

/// It shares no factor with either number of pairs, so it reaches every pair once, out of order.
const STRIDE: u64 = 203;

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

/// No two players get the same one: once every pair of words is used, a number follows.
pub fn given_name(player: PlayerId, in_khmer: bool) -> String {
    let (moods, animals) =
        if in_khmer { (&KHMER_MOODS[..], &KHMER_ANIMALS[..]) } else { (&MOODS[..], &ANIMALS[..]) };
    let id = player.0.unsigned_abs();
    let pairs = (moods.len() * animals.len()) as u64;
    let pair = (id % pairs * STRIDE % pairs) as usize;
    let mood = moods[pair % moods.len()];
    let animal = animals[pair / moods.len()];
    let words = if in_khmer { format!("{animal}{mood}") } else { format!("{mood} {animal}") };
    match id / pairs {
        0 => words,
        round => format!("{words} {}", round + 1),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::features::players::names::tidy;

    #[test]
    fn every_player_is_given_a_tidy_name_of_their_own() {
        let mut names = HashSet::new();
        for in_khmer in [false, true] {
            for id in (1..2_000).chain(100_000_000..100_000_600) {
                let name = given_name(PlayerId(id), in_khmer);
                assert_eq!(tidy(&name).as_ref(), Ok(&name));
                assert!(names.insert(name), "player {id} has another's name");
            }
        }
    }
}
