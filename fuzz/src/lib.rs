//! What the fuzz targets and their seeds share.

use std::sync::LazyLock;

use parlor_shared::{
    game::{AnyGame, Deal, DealRequest},
    games::CATALOG,
    protocol::Format,
    rng::Seed,
};

/// Parts the frames of an input. It is in no JSON, and begins no MessagePack value.
pub const FRAME_END: u8 = 0xC1;

/// Between them they have every rule and every tool.
const MODES: [(&str, &str); 9] = [
    ("blocks", "classic"),
    ("blocks", "power"),
    ("blocks", "daily"),
    ("pour", "easy"),
    ("pour", "easy-1"),
    ("pour", "daily"),
    ("stack", "tower-slide"),
    ("stack", "lift-5"),
    ("stack", "flip-5"),
];

pub struct Dealt {
    pub game: &'static dyn AnyGame,
    pub mode: &'static str,
    pub deal: Deal,
}

pub static DEALS: LazyLock<[Dealt; MODES.len()]> = LazyLock::new(|| {
    MODES.map(|(game, mode)| {
        let game = CATALOG.find(game).expect("a game of ours");
        let deal = game.deal(&DealRequest::plain(mode, Seed::numbered(1))).expect("a mode of ours");
        Dealt { game, mode, deal }
    })
});

pub fn frames(input: &[u8]) -> impl Iterator<Item = (Format, &[u8])> {
    input.split(|&byte| byte == FRAME_END).map(|frame| {
        let is_text = frame.first().is_some_and(u8::is_ascii);
        (if is_text { Format::Json } else { Format::MessagePack }, frame)
    })
}
