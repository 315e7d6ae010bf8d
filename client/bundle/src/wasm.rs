//! Compiles the client and binds it to JavaScript.

use std::{env, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::Options;

const TARGET: &str = "wasm32-unknown-unknown";

/// What an outer cargo sets for the server's build, and must not reach the client's.
const OUTER_SETTINGS: [&str; 5] = [
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_RUSTFLAGS",
    "CLIPPY_ARGS",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

pub struct Module {
    pub wasm: Vec<u8>,
    pub glue: String,
}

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

pub fn build(options: &Options) -> Result<Module> {
    let profile = if options.quick { "wasm-quick" } else { "wasm" };
    let mut cargo = tool("CARGO", "cargo");
    for name in OUTER_SETTINGS {
        cargo.env_remove(name);
    }
    let status = cargo
        .current_dir(&options.workspace)
        .args(["build", "--locked", "-p", "parlor-client", "--target", TARGET])
        .args(["--profile", profile, "--target-dir"])
        .arg(&options.target_dir)
        // Cargo reads a build script's standard output as instructions.
        .stdout(std::io::stderr())
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "the browser client did not compile");

    let mut bound = Bindgen::new()
        .input_path(options.target_dir.join(TARGET).join(profile).join("parlor_client.wasm"))
        .web(true)?
        .omit_default_module_path(true)
        .remove_name_section(!options.quick)
        .remove_producers_section(true)
        .generate_output()
        .context("cannot bind the browser client")?;
    Ok(Module { glue: bound.js().to_owned(), wasm: bound.wasm_mut().emit_wasm() })
}

/// The tool that the outer cargo uses, if there is one.
fn tool(variable: &str, default: &str) -> Command {
    Command::new(env::var_os(variable).unwrap_or_else(|| default.into()))
}
