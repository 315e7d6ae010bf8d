//! Builds the browser client and embeds it.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

fn main() -> anyhow::Result<()> {
    let workspace = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let mut files = Vec::new();
    if parlor_bundle::is_embedded() {
        let web = out_dir.join("web");
        build_client(workspace, &web)?;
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

fn build_client(workspace: PathBuf, web: &Path) -> anyhow::Result<()> {
    parlor_bundle::inputs(&workspace).iter().for_each(|input| watch(input));
    let target_dir = parlor_bundle::EMBEDDED_TARGET_DIR.into();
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
