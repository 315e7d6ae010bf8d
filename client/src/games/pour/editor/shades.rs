//! The liquid that each typed colour is drawn as.

use parlor_shared::games::{
    blocks::settings::Rgb,
    pour::{Colour, OWN_CUPS},
};

use crate::games::pour::glass::colour_name;

pub const COLOURS: Colour = *OWN_CUPS.end() as Colour;
/// Each liquid's English names, its colour as it is drawn, and the codes that people use for it.
const LIQUIDS: [(&str, &[u32]); COLOURS as usize] = [
    ("red", &[0xF0453A, 0xFF0000]),
    ("blue", &[0x2F7DF6, 0x0000FF]),
    ("yellow", &[0xFFD82E, 0xFFFF00]),
    ("green", &[0x2DBD54, 0x008000, 0x00FF00]),
    ("purple violet", &[0xA256F0, 0x800080]),
    ("orange", &[0xFF8D1F, 0xFFA500]),
    ("aqua cyan", &[0x5FE3F2, 0x00FFFF]),
    ("pink", &[0xFF9FCB, 0xFFC0CB]),
    ("lime", &[0xBDF05A, 0xBFFF00]),
    ("brown", &[0x96582F, 0xA52A2A]),
    ("white", &[0xF6F1E4, 0xFFFFFF]),
    ("indigo navy", &[0x3A3FAE, 0x000080]),
    ("magenta fuchsia", &[0xC21F7C, 0xFF00FF]),
    ("grey gray", &[0x8794A1, 0x808080]),
    ("teal", &[0x0D8C86, 0x008080]),
    ("lilac lavender", &[0xC9B8FF, 0xE6E6FA]),
    ("olive", &[0x86861C, 0x808000]),
    ("peach", &[0xFFC9A0, 0xFFDAB9]),
    ("maroon", &[0x7D1626, 0x800000]),
    ("mint", &[0xB0F5CF, 0x98FB98]),
    ("plum", &[0x55236E, 0x4B0082]),
    ("ochre gold", &[0xC99A2C, 0xDAA520]),
    ("sky lightblue", &[0x9EC5FF, 0x87CEEB]),
    ("slate black", &[0x40474F, 0x000000]),
];

/// A different liquid for each typed name. The closest matches choose first.
pub fn shades(names: &[String]) -> Vec<Colour> {
    // In `a b`, the letters stand for no colours in particular.
    let are_initials =
        names.iter().all(|name| by_initial(name).is_some() && !name.eq_ignore_ascii_case("a"));
    let mut matches = Vec::new();
    for (index, name) in names.iter().enumerate() {
        for colour in 0..COLOURS {
            let is_initial = are_initials && by_initial(name) == Some(colour);
            let distance = if is_initial { Some(0.0) } else { distance(name, colour) };
            matches.push((distance.unwrap_or(f64::INFINITY), index, colour));
        }
    }
    let mut shades = vec![0; names.len()];
    while let Some(&(_, index, colour)) = matches.iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
        shades[index] = colour;
        matches.retain(|other| other.1 != index && other.2 != colour);
    }
    shades
}

fn by_initial(name: &str) -> Option<Colour> {
    (0..COLOURS).find(|&colour| LIQUIDS[usize::from(colour)].0[..1].eq_ignore_ascii_case(name))
}

/// `None` if the name is neither this liquid's nor a colour's code.
fn distance(name: &str, colour: Colour) -> Option<f64> {
    let (english, codes) = LIQUIDS[usize::from(colour)];
    let joined = name.replace([' ', '_'], "");
    if colour_name(colour) == name || english.split(' ').any(|it| it.eq_ignore_ascii_case(&joined))
    {
        return Some(0.0);
    }
    // Without its `#`, a word such as "bad" would be a code.
    let typed: Rgb = name.parse().ok().filter(|_| name.starts_with('#'))?;
    codes.iter().map(|&code| typed.distance(Rgb::from_hex(code))).min_by(f64::total_cmp)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(typed: [&str; 3]) -> Vec<String> {
        shades(&typed.map(String::from)).into_iter().map(colour_name).collect()
    }

    #[test]
    fn a_typed_name_gets_its_own_colour_and_no_two_share_one() {
        assert_eq!(shown(["Green", "sand", "RED"]), ["green", "blue", "red"]);
        assert_eq!(shown(["b", "G", "y"]), ["blue", "green", "yellow"]);
        assert_eq!(shown(["a", "b", "g"]), ["red", "blue", "yellow"]);
        assert_eq!(shown(["gray", "Light blue", "cyan"]), ["grey", "sky", "aqua"]);
        assert_eq!(shown(["gray", "grey", "bad"]), ["grey", "red", "blue"]);
    }

    #[test]
    fn a_code_is_drawn_as_the_nearest_liquid_that_is_left() {
        assert_eq!(shown(["#0000ff", "#0F0", "#ff0000"]), ["blue", "green", "red"]);
        assert_eq!(shown(["#1010e0", "#0000ff", "#fdd835"]), ["indigo", "blue", "yellow"]);
    }

    #[test]
    fn the_table_has_the_names_and_colours_that_are_shown() {
        let theme = include_str!("../../../ui/styles/theme.css");
        for (colour, (names, codes)) in (0..).zip(LIQUIDS) {
            assert_eq!(names.split(' ').next(), Some(colour_name(colour).as_str()));
            assert!(theme.contains(&format!("--liquid-{colour}: #{:06x};", codes[0])), "{names}");
        }
    }
}
