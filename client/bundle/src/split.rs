//! Cuts the compiled client at each `lazy!`, so that a first visit fetches only what it shows.

use std::{fs, path::Path};

use anyhow::{Context, Result, anyhow};
use wasm_split_cli_support::{Options, transform};

use crate::{site::HASH_TO_COME, sources::read};

pub struct Pieces {
    /// Still to be bound to JavaScript.
    pub main: Vec<u8>,
    /// The other modules, by name.
    pub files: Vec<(String, Vec<u8>)>,
    /// The script that loads them.
    pub loader: Option<String>,
}

pub fn cut(wasm: &[u8], folder: &Path) -> Result<Pieces> {
    let main = folder.join("main.wasm");
    let [glue, loader] = ["client", "loader"].map(|stem| format!("./{stem}-{HASH_TO_COME}.js"));
    let mut options = Options::new(wasm);
    options.output_dir = folder;
    options.main_out_path = &main;
    options.main_module = &glue;
    options.link_name = &loader;
    let parts =
        transform(options).map_err(|error| anyhow!("cannot split the client: {error:#}"))?;

    let mut script = read(&folder.join(&loader))?;
    let mut files = Vec::new();
    for part in parts.split_modules {
        let stem = part.file_stem().context("a part has no name")?.display();
        script = script.replace(&format!("/{stem}.wasm"), &format!("/{stem}-{HASH_TO_COME}.wasm"));
        files.push((format!("{stem}.wasm"), compact(&fs::read(&part)?)?));
    }
    Ok(Pieces { main: fs::read(main)?, files, loader: Some(script) })
}

/// Drops the names, and the padding that the linker leaves in every call.
fn compact(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut config = walrus::ModuleConfig::new();
    config.generate_name_section(false).generate_producers_section(false);
    Ok(config.parse(wasm)?.emit_wasm())
}
