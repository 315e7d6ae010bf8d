//! A replay file, as `parlor replay` checks it and a viewer plays it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use parlor_shared::{
    games::CATALOG,
    replay::{Replay, file},
};

fuzz_target!(|input: &[u8]| {
    // The sums would stop nearly every spoiled file, so a spoiled replay is also given right ones.
    let sealed = rmp_serde::from_slice::<Replay>(input).map(|replay| file::write(&replay));
    match file::check(sealed.as_ref().map_or(input, |text| text.as_bytes()), CATALOG) {
        Ok(file::Checked { replay, .. }) => {
            let game = CATALOG.find(&replay.run.game).unwrap();
            assert!(replay.run_after(game, usize::MAX).unwrap().outcome().is_some());
        }
        Err(error) => drop(error.to_string()),
    }
});
