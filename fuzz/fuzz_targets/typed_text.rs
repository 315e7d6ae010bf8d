//! What people type, paste or upload: Pour boards, Stack towers and Blocks settings.
//! Whatever is read must also survive being written and read again.

#![no_main]

use libfuzzer_sys::fuzz_target;
use parlor_shared::{
    games::{
        blocks::settings::Settings,
        pour::notation::{self as pour, Layout, Options},
        stack::notation as stack,
    },
    text::{self, order::End},
};

const LAYOUTS: [Option<Layout>; 4] =
    [None, Some(Layout::Letters), Some(Layout::Rows), Some(Layout::Columns)];

fuzz_target!(|input: &[u8]| {
    let [reader, options, bytes @ ..] = input else { return };
    let Ok(text) = text::decode(bytes) else { return };
    match reader % 3 {
        0 => read_pour(&text, *options),
        1 => drop(stack::read(&text, None).map_err(|error| error.to_string())),
        _ => read_settings(&text),
    }
});

fn read_pour(text: &str, bits: u8) {
    let options = Options {
        first: (bits & 1 == 1).then_some(End::Top),
        layout: LAYOUTS[usize::from(bits >> 1) % LAYOUTS.len()],
        capacity: Some(usize::from(bits >> 4)).filter(|&capacity| capacity > 0),
    };
    let read = pour::read(text, options).map_err(|error| error.to_string());
    for board in read.map(|reading| reading.board).into_iter().chain(pour::read_exactly(text)) {
        assert_eq!(pour::read_exactly(&pour::write_exactly(&board)), Some(board));
    }
}

fn read_settings(text: &str) {
    let (path, typed) = text.split_once('=').unwrap_or_default();
    Settings::default().set_field(path, typed).ok();
    for read in [Settings::import(text), Settings::from_link(text)] {
        if let Ok(settings) = read.map_err(|error| error.to_string()) {
            assert_eq!(Settings::import(&settings.export()).unwrap().setup(), settings.setup());
            assert_eq!(Settings::from_link(&settings.to_link()).unwrap().setup(), settings.setup());
        }
    }
}
