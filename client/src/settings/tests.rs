//! Settings keep their values, and every theme can be read.

use parlor_shared::games::blocks::settings::Rgb;
use strum::VariantArray;

use super::*;

/// WCAG's level AA for text.
const LEAST_CONTRAST: f64 = 4.5;

fn token(theme: Theme, name: &str) -> Rgb {
    let sheet = include_str!("../ui/styles/theme.css");
    let (_, rule) = sheet.split_once(&format!("[data-theme=\"{}\"]", theme.name())).unwrap();
    let (rule, _) = rule.split_once('}').unwrap();
    let value = rule.split_once(&format!("--{name}: "));
    value.unwrap_or_else(|| panic!("{theme:?} has no {name}")).1[..7].parse().unwrap()
}

#[test]
fn every_text_stands_out_from_all_that_it_can_lie_on() {
    let pairs: [(&[&str], &[&str]); 4] = [
        (
            &["text", "muted", "accent-text", "good-text", "bad-text"],
            &["page", "page-glow", "surface", "surface-high", "well"],
        ),
        (&["on-bright"], &["accent", "good", "bad"]),
        (&["on-primary"], &["primary", "primary-hover"]),
        (&["on-call"], &["call"]),
    ];
    let mut faint = Vec::new();
    for &theme in Theme::VARIANTS {
        for (texts, grounds) in pairs {
            for (text, ground) in texts.iter().flat_map(|t| grounds.iter().map(move |g| (t, g))) {
                let contrast = token(theme, text).contrast(token(theme, ground));
                if contrast < LEAST_CONTRAST {
                    faint.push(format!("{theme:?}: {text} on {ground} is {contrast:.2}"));
                }
            }
        }
    }
    assert_eq!(faint, [""; 0]);
}

#[test]
fn a_switch_has_its_default_until_it_is_turned() {
    let switches = [Switch::Sound, Switch::ReducedMotion];
    assert_eq!(switches.map(Switch::is_on), [true, false]);
    Switch::Sound.turn(false);
    Switch::ReducedMotion.turn(true);
    assert_eq!(switches.map(Switch::is_on), [false, true]);
}

#[test]
fn a_choice_from_a_later_release_falls_back() {
    set("theme", "aurora");
    set("language", "fr");
    assert_eq!((Theme::current(), Language::chosen()), (Theme::Forest, None));
}
