//! Starts compiling the client early in a first build. Its last step keeps one core busy for
//! minutes, and from here that step runs beside the server's compilation and not after it.

#[path = "src/compile.rs"]
mod compile;

use std::{env, path::PathBuf};

use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let workspace = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    // Beside the profile's own output, not in OUT_DIR, whose name changes with the features.
    let target_dir = out_dir.ancestors().nth(3).context("OUT_DIR is too shallow")?.join("client");
    println!("cargo::rustc-env=CLIENT_TARGET_DIR={}", target_dir.display());
    if compile::is_embedded() {
        if let Some(notice) = compile::ensure_target()? {
            println!("cargo::warning={notice}");
        }
        compile::compile(&workspace, &target_dir, false)?;
    }
    Ok(())
}
