//! Builds the browser client and embeds it. Debug builds do so only if `PARLOR_EMBED_CLIENT` is
//! set, so that checks and tests stay quick. Set to 0, it leaves the client out of any build.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let workspace = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let mut files = Vec::new();
    println!("cargo::rerun-if-env-changed=PARLOR_EMBED_CLIENT");
    let is_release = env::var("PROFILE")? == "release";
    if env::var_os("PARLOR_EMBED_CLIENT").map_or(is_release, |wish| wish != "0") {
        let web = out_dir.join("web");
        build_client(workspace, &out_dir, &web)?;
        list_files(&web, "", &mut files)?;
    }
    files.sort();
    let entries =
        files.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),\n"));
    Ok(fs::write(out_dir.join("embedded.rs"), format!("&[\n{}]", entries.collect::<String>()))?)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn build_client(workspace: PathBuf, out_dir: &Path, web: &Path) -> anyhow::Result<()> {
    parlor_bundle::inputs(&workspace).iter().for_each(|input| watch(input));
    // Beside the profile's own output, not in OUT_DIR, whose name changes with the features.
    let target_dir = out_dir.ancestors().nth(3).context("OUT_DIR is too shallow")?.join("client");
    let options =
        parlor_bundle::Options { workspace, target_dir, out_dir: web.to_owned(), quick: false };
    for notice in parlor_bundle::build(&options)? {
        println!("cargo::warning={notice}");
    }
    Ok(())
}

fn list_files(
    folder: &Path,
    prefix: &str,
    files: &mut Vec<(String, PathBuf)>,
) -> anyhow::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            list_files(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.push((name, entry.path()));
        }
    }
    Ok(())
}
