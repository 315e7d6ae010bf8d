//! The addresses of the screens about people, and the codes in them.

use leptos::prelude::untrack;
use parlor_shared::{
    protocol::{ClubId, PlayerId, RunId},
    text::{code_symbol, tidy},
};

use crate::platform::navigation;

pub const ACCOUNT: &str = "/account";
pub const ARCHIVE: &str = "/archive";
pub const CLUBS: &str = "/clubs";
pub const FRIENDS: &str = "/friends";
pub const PROFILE: &str = "/profile";
pub const RACES: &str = "/race";
pub const RECOVER: &str = "/recover";
pub const TOURNAMENT: &str = "/tournament";
pub const WALL: &str = "/wall";

/// Signing in, which then leads on to `next`.
pub fn recover_then(next: &str) -> String {
    format!("{RECOVER}?next={}", js_sys::encode_uri_component(next))
}

/// Put it [on this origin](super::on_this_origin) before going there.
pub fn after_recovery() -> String {
    super::query("next").filter(|next| next.starts_with('/')).unwrap_or_else(|| super::HOME.into())
}

pub fn club(club: ClubId) -> String {
    format!("{CLUBS}/{club}")
}

pub fn join_club(code: &str) -> String {
    format!("/club/{code}")
}

/// The code in a club's link.
pub fn club_code(address: &str) -> Option<String> {
    code_in(address.strip_prefix("/club/")?)
}

pub fn friend(code: &str) -> String {
    format!("/friend/{code}")
}

pub fn player(player: PlayerId) -> String {
    format!("/players/{player}")
}

pub fn runs_of(player: PlayerId) -> String {
    format!("/players/{player}/history")
}

pub fn watch(code: &str) -> String {
    format!("/watch/{code}")
}

pub fn watch_player(player: PlayerId) -> String {
    format!("/watch/player/{player}")
}

/// The wall of the heat that this run of the player's is in.
pub fn heat(run: RunId) -> String {
    format!("/heat/{run}")
}

pub fn replay(run: RunId) -> String {
    format!("/replay/{run}")
}

pub fn lobby(code: &str) -> String {
    format!("{RACES}/{code}")
}

pub fn big_screen(code: &str) -> String {
    format!("/screen/{code}")
}

/// The private race that an address lies under.
pub fn race_code(address: &str) -> Option<&str> {
    address.strip_prefix("/race/")?.split('/').next().filter(|code| !code.is_empty())
}

/// The address under the present private race, if there is one, so that the player stays in it.
pub fn in_race(address: &str) -> String {
    match race_code(&untrack(navigation::path)) {
        Some(code) => lobby(code) + address.trim_end_matches('/'),
        None => address.to_owned(),
    }
}

/// The code in what someone typed or pasted, which may be a whole link.
pub fn code_in(text: &str) -> Option<String> {
    let in_fragment = [RECOVER, super::JOIN]
        .into_iter()
        .find_map(|path| text.split_once(path)?.1.split_once('#'));
    let text = in_fragment.map_or(text, |(_, fragment)| fragment);
    let path = text.split('?').next()?.trim().trim_end_matches('/');
    let last =
        race_code(&path[path.find("/race/").unwrap_or(0)..]).or(path.rsplit(['/', '#']).next())?;
    let code = tidy(last).ok()?.replace(char::is_whitespace, "");
    let is_code = code.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    (is_code && code.contains(char::is_alphanumeric)).then_some(code)
}

/// Spaces and hyphens do not matter, nor does the way that a symbol was typed.
pub fn is_same_code(one: &str, other: &str) -> bool {
    let plain = |code: &str| -> String {
        code.replace("%20", "").replace(['-', ' '], "").chars().map(code_symbol).collect()
    };
    plain(one) == plain(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_found_however_it_was_typed_or_pasted() {
        for text in [
            "AB2-CD3",
            " ab 2cd3\u{200B}\n",
            "AB\u{17E2}\u{2013}CD3",
            "https://example.org/friend/AB2CD3/?from=chat",
            "https://example.org/race/AB2CD3/run/7",
            "https://example.org/recover#AB2-CD3",
            "https://example.org/join?from=chat#AB2CD3",
            "https://example.org/recover?next=%2Frace%2FXY#AB2-CD3",
        ] {
            assert!(code_in(text).is_some_and(|code| is_same_code(&code, "AB2CD3")), "{text}");
        }
        assert!(is_same_code("Oil", "011") && !is_same_code("Oil", "012"));
        for text in ["", " - ", "#", "..", "<b>", "a%2Fb"] {
            assert_eq!(code_in(text), None, "{text}");
        }
    }
}
