//! Compiles the client and binds it to JavaScript.

use std::{env, fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::{
    Options,
    sources::without_layout,
    split::{self, Pieces},
};

const TARGET: &str = "wasm32-unknown-unknown";

const FOR_SPLITTING: [&str; 3] = ["--features=split", "--", "-Clink-arg=--emit-relocs"];

/// What an outer cargo sets for the server's build, and must not reach the client's.
const OUTER_SETTINGS: [&str; 5] = [
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_RUSTFLAGS",
    "CLIPPY_ARGS",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

/// Adds the wasm target if it is missing, and then returns a notice that says so.
pub fn ensure_target() -> Result<Option<String>> {
    let answer = tool("RUSTC", "rustc")
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()
        .context("cannot run rustc")?;
    if Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir() {
        return Ok(None);
    }
    let added = Command::new("rustup").args(["target", "add", TARGET]).output();
    ensure!(
        added.is_ok_and(|added| added.status.success()),
        "The browser client needs Rust's wasm target. Run: rustup target add {TARGET}"
    );
    Ok(Some(format!("Added the {TARGET} target with rustup, for the browser client.")))
}

/// The client's modules and scripts, by name.
pub fn build(options: &Options) -> Result<Vec<(String, Vec<u8>)>> {
    let compiled = compile(options)?;
    let Pieces { main, mut files } = if options.quick {
        Pieces { main: compiled, files: Vec::new() }
    } else {
        split::cut(&compiled, &options.target_dir.join("split"))?
    };
    let mut bound = Bindgen::new()
        .input_bytes("client", main)
        .web(true)?
        .omit_default_module_path(true)
        // The other modules import from this one.
        .keep_lld_exports(true)
        .remove_name_section(!options.quick)
        .remove_producers_section(true)
        .generate_output()
        .context("cannot bind the browser client")?;
    let glue = without_layout(bound.js());
    files.push(("client.js".into(), shorten_imports(bound.wasm_mut(), glue).into()));
    files.push(("client.wasm".into(), bound.wasm_mut().emit_wasm()));
    Ok(files)
}

/// Each import's name ends in a hash, which no compression can shrink, and is sent twice.
fn shorten_imports(module: &mut walrus::Module, mut glue: String) -> String {
    let hashed = module.imports.iter_mut().filter(|import| import.name.starts_with("__wbg_"));
    for (number, import) in hashed.enumerate() {
        let short = format!("_{number}");
        glue = glue.replace(&format!("{}:", import.name), &format!("{short}:"));
        import.name = short;
    }
    glue
}

fn compile(options: &Options) -> Result<Vec<u8>> {
    let profile = if options.quick { "wasm-quick" } else { "wasm" };
    let mut cargo = tool("CARGO", "cargo");
    for name in OUTER_SETTINGS {
        cargo.env_remove(name);
    }
    let status = cargo
        .current_dir(&options.workspace)
        .args(["rustc", "--locked", "-p", "parlor-client", "--target", TARGET])
        .args(["--profile", profile, "--target-dir"])
        .arg(&options.target_dir)
        .args(if options.quick { &[][..] } else { &FOR_SPLITTING })
        // Views share code in place of each having a type of its own: smaller, and quicker to build.
        .env("RUSTFLAGS", "--cfg erase_components")
        // Cargo reads a build script's standard output as instructions.
        .stdout(std::io::stderr())
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "the browser client did not compile");

    Ok(fs::read(options.target_dir.join(TARGET).join(profile).join("parlor_client.wasm"))?)
}

/// The tool that the outer cargo uses, if there is one.
fn tool(variable: &str, default: &str) -> Command {
    Command::new(env::var_os(variable).unwrap_or_else(|| default.into()))
}
