//! Pins the deals, which must be the same in every release and on every platform.
//!
//! It uses no I/O, so that it runs on `wasm32-unknown-unknown` too.

use parlor_shared::{
    day::Day,
    flat::Flat,
    game::{DAILY, DealRequest, Document},
    games::{
        CATALOG, CUSTOM,
        blocks::settings::Settings,
        pour::{Difficulty, Level, notation},
        stack::{Rule, SIZES},
    },
    rng::Seed,
    run::{Action, Referee},
};
use serde_json::json;
use strum::{IntoEnumIterator, VariantArray};

/// FNV-1a.
fn hash(text: &str) -> u64 {
    text.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    })
}

/// A hash of each mode's name and deals, and of what its first moves reveal.
fn deals(game: &str, modes: &[impl AsRef<str>], setup: Option<&Document>) -> u64 {
    let game = CATALOG.find(game).expect("a game");
    let mut record = String::new();
    for (mode, number) in
        modes.iter().flat_map(|mode| [0, 1, 2].map(|number| (mode.as_ref(), number)))
    {
        let day = Day::containing(i64::from(number) * 86_400_000);
        let order = DealRequest { mode, setup, seed: Seed::numbered(number as u64), day };
        let deal = game.deal(&order).expect("a deal");
        record += &game.mode(mode, setup).expect("a mode").name;
        let mut referee = Referee::begin(game, &deal).expect("its own deal");
        for _ in 0..10 {
            let mv = referee.run().board().legal_moves().into_iter().next();
            let entry = mv.and_then(|mv| referee.act(Action::Move(mv), 0).ok());
            record += &json!(entry.map(|entry| entry.diff.to_ints())).to_string();
        }
        record += &json!([deal.board, deal.secret]).to_string();
    }
    hash(&record)
}

#[test]
fn blocks_deals_are_pinned() {
    let found = [DAILY, "classic", "wide", "power"].map(|mode| deals("blocks", &[mode], None));
    assert_eq!(
        found,
        [
            0x8F1E_0B4E_0C68_3AE9,
            0xAA50_7FDB_A93F_DE91,
            0xF191_1172_7630_FEC3,
            0xF68E_111F_0C1D_BF94
        ]
    );
    let mut own = Settings { grid_size: 10, blocks_per_turn: 4, wide: true, ..Settings::default() };
    own.weights[2] = 3.5;
    assert_eq!(deals("blocks", &[CUSTOM], Some(&own.setup().to_document())), 0x42C0_A356_4E4B_8CA5);
}

#[test]
fn pour_deals_are_pinned() {
    let found =
        [DAILY, "easy", "medium", "hard", "expert"].map(|mode| deals("pour", &[mode], None));
    assert_eq!(
        found,
        [
            0xC1F9_13F1_EF97_7224,
            0x788A_513D_6FD3_1CC0,
            0x1594_571B_2D67_4BB7,
            0xB1F7_3433_5FE9_D333,
            0x7B55_1832_6D55_1CC9
        ]
    );
    let own = json!({ "cups": [[0, 1, 0], [1, 0, 1], []], "capacity": 3 });
    assert_eq!(deals("pour", &[CUSTOM], Some(&own)), 0xCF35_06CC_1465_92D8);
}

#[test]
fn the_campaign_is_pinned() {
    let line =
        |level: Level| format!("{} in {}", notation::write(&level.board()), level.board().par());
    assert_eq!(
        Level::new(Difficulty::Easy, 1).map(line).as_deref(),
        Some("baaa cbbb ccca - - in 4")
    );
    let all: String = Difficulty::iter().flat_map(Level::all).map(line).collect();
    assert_eq!(hash(&all), 0xB51B_7DF9_0BE2_63E7);
}

#[test]
fn stack_deals_are_pinned() {
    let of_rule = |rule: &Rule| {
        let modes = SIZES.map(|size| format!("{rule}-{size}")).chain([format!("tower-{rule}")]);
        deals("stack", &modes.collect::<Vec<_>>(), None)
    };
    assert_eq!(
        Rule::VARIANTS.iter().map(of_rule).collect::<Vec<_>>(),
        [0x7764_719D_8771_5E79, 0x915B_B981_3B18_6AA5, 0x7EA8_0913_DCB3_6208]
    );
    assert_eq!(deals("stack", &[DAILY], None), 0xA47A_B483_B55D_A4D6);
}
