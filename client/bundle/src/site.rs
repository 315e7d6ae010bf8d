//! Names files by their hash, links them to each other and writes them out.

use std::{collections::BTreeMap, fs, io::Write, path::Path};

use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

/// Stands in a file of [`Site::add_together`] for the hash that they will all be named by.
pub const HASH_TO_COME: &str = "_hash_to_come_16";

#[derive(Default)]
pub struct Site {
    /// By the name that sources know them by, such as `app.css`.
    assets: BTreeMap<String, Asset>,
}

struct Asset {
    /// Such as `assets/app-0123456789abcdef.css`.
    path: String,
    bytes: Vec<u8>,
}

impl Site {
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.insert(name, &hash(&bytes), bytes);
    }

    /// Adds files that name each other, and so must share one hash.
    pub fn add_together(&mut self, mut files: Vec<(String, Vec<u8>)>) {
        files.sort();
        let hash = hash(&files.iter().flat_map(|(_, bytes)| bytes).copied().collect::<Vec<_>>());
        for (name, mut bytes) in files {
            // The lengths are equal, so a wasm module stays whole.
            while let Some(at) =
                bytes.windows(hash.len()).position(|w| w == HASH_TO_COME.as_bytes())
            {
                bytes[at..][..hash.len()].copy_from_slice(hash.as_bytes());
            }
            self.insert(&name, &hash, bytes);
        }
    }

    /// Adds a file that keeps its name, outside `assets`.
    pub fn add_plain(&mut self, name: &str, text: &str) {
        self.assets.insert(name.to_owned(), Asset { path: name.to_owned(), bytes: text.into() });
    }

    fn insert(&mut self, name: &str, hash: &str, bytes: Vec<u8>) {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "bin"));
        let path = format!("assets/{stem}-{hash}.{extension}");
        self.assets.insert(name.to_owned(), Asset { path, bytes });
    }

    /// Adds a text in which each `{{name}}` stands for the address of an earlier asset.
    pub fn add_linked(&mut self, name: &str, text: &str) -> Result<()> {
        let linked = self.link(text).with_context(|| format!("in {name}"))?;
        self.add(name, linked.into_bytes());
        Ok(())
    }

    /// Of the files that are named by their hash.
    pub fn addresses_of(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let hashed = self.assets.iter().filter(|(name, asset)| **name != asset.path);
        hashed
            .filter(|(name, _)| is_wanted(name))
            .map(|(_, asset)| format!("/{}", asset.path))
            .collect()
    }

    /// Replaces the bundle in `folder` with this one.
    pub fn write(&self, folder: &Path, is_final: bool) -> Result<()> {
        let assets = folder.join("assets");
        if assets.exists() {
            fs::remove_dir_all(&assets)?;
        }
        fs::create_dir_all(&assets).with_context(|| format!("cannot make {}", assets.display()))?;
        self.assets.par_iter().try_for_each(|(_, Asset { path, bytes })| {
            write_with_siblings(folder, path, bytes, is_final)
        })
    }

    pub fn link(&self, text: &str) -> Result<String> {
        let mut parts = text.split("{{");
        let mut linked = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once("}}").context("a {{ is never closed")?;
            let asset =
                self.assets.get(name).with_context(|| format!("nothing is named {name}"))?;
            linked.extend(["/", &asset.path, rest]);
        }
        Ok(linked)
    }
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..HASH_TO_COME.len() / 2])
}

fn write_with_siblings(folder: &Path, path: &str, bytes: &[u8], is_final: bool) -> Result<()> {
    fs::write(folder.join(path), bytes).with_context(|| format!("cannot write {path}"))?;
    if path.ends_with(".woff2") || path.ends_with(".png") {
        return Ok(());
    }
    let level = if is_final { Compression::best() } else { Compression::none() };
    let mut gzip = GzEncoder::new(Vec::new(), level);
    gzip.write_all(bytes)?;
    fs::write(folder.join(format!("{path}.gz")), gzip.finish()?)?;

    let brotli_path = folder.join(format!("{path}.br"));
    if is_final {
        let mut compressed = Vec::new();
        brotli::BrotliCompress(&mut &*bytes, &mut compressed, &Default::default())?;
        fs::write(brotli_path, compressed)?;
    } else if brotli_path.exists() {
        fs::remove_file(brotli_path)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{HASH_TO_COME, Site};

    fn address_of_sheet(font: &[u8]) -> String {
        let mut site = Site::default();
        site.add("font.woff2", font.to_vec());
        site.add_linked("app.css", "src:url({{font.woff2}})").unwrap();
        site.link("{{app.css}}").unwrap()
    }

    #[test]
    fn a_name_changes_with_whatever_the_file_links_to() {
        assert_eq!(address_of_sheet(b"one"), address_of_sheet(b"one"));
        assert_ne!(address_of_sheet(b"one"), address_of_sheet(b"two"));
    }

    #[test]
    fn files_that_name_each_other_share_a_hash_of_them_all() {
        let script_beside = |part: &[u8]| {
            let mut site = Site::default();
            let script = format!("/assets/part-{HASH_TO_COME}.wasm").into_bytes();
            site.add_together(vec![("part.wasm".into(), part.into()), ("load.js".into(), script)]);
            assert_eq!(
                site.assets["load.js"].bytes,
                site.link("{{part.wasm}}").unwrap().as_bytes()
            );
            site.link("{{load.js}}").unwrap()
        };
        assert_ne!(script_beside(b"one"), script_beside(b"two"));
    }

    #[test]
    fn a_link_to_nothing_stops_the_build() {
        let error = Site::default().add_linked("boot.js", "{{gone.js}}").unwrap_err();
        assert_eq!(format!("{error:#}"), "in boot.js: nothing is named gone.js");
    }
}
