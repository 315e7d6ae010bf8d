//! Compiles the client to WebAssembly. The build script shares this file.

use std::{env, fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};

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

/// For a build script: whether the program that is being built gets the client. A debug build
/// does only if `PARLOR_EMBED_CLIENT` is set, so that checks and tests stay quick. Set to 0, it
/// leaves the client out of any build.
pub fn is_embedded() -> bool {
    println!("cargo::rerun-if-env-changed=PARLOR_EMBED_CLIENT");
    match env::var_os("PARLOR_EMBED_CLIENT") {
        Some(wish) => wish != "0",
        None => env::var_os("PROFILE").is_some_and(|profile| profile == "release"),
    }
}

pub fn compile(workspace: &Path, target_dir: &Path, quick: bool) -> Result<Vec<u8>> {
    let profile = if quick { "wasm-quick" } else { "wasm" };
    let mut cargo = tool("CARGO", "cargo");
    for name in OUTER_SETTINGS {
        cargo.env_remove(name);
    }
    let status = cargo
        .current_dir(workspace)
        .args(["rustc", "--locked", "-p", "parlor-client", "--target", TARGET])
        .args(["--profile", profile, "--target-dir"])
        .arg(target_dir)
        .args(if quick { &[][..] } else { &FOR_SPLITTING })
        // Views share code in place of each having a type of its own: smaller, and quicker to build.
        .env("RUSTFLAGS", "--cfg erase_components")
        // Cargo reads a build script's standard output as instructions.
        .stdout(std::io::stderr())
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "the browser client did not compile");

    Ok(fs::read(target_dir.join(TARGET).join(profile).join("parlor_client.wasm"))?)
}

/// The tool that the outer cargo uses, if there is one.
fn tool(variable: &str, default: &str) -> Command {
    Command::new(env::var_os(variable).unwrap_or_else(|| default.into()))
}
