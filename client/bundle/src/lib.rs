//! Builds the browser client into a folder of static files: `index.html`, and assets that are
//! named by their hash and precompressed. It writes nothing into the source tree.

mod catalogues;
mod compile;
mod fonts;
mod pack;
mod site;
mod sources;
mod split;
mod styles;
mod wasm;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

pub use self::compile::is_embedded;
use self::{
    catalogues::{Catalogue, LANGUAGES},
    site::Site,
};

/// Where the client is compiled for embedding.
pub const EMBEDDED_TARGET_DIR: &str = env!("CLIENT_TARGET_DIR");

const PICTURES: [&str; 5] =
    ["icon.svg", "icon-192.png", "icon-512.png", "icon-maskable.png", "preview.png"];

/// A file with one of these in its name is not fetched ahead for play without a network.
const NEED_A_NETWORK: [&str; 12] = [
    ".png",
    "admin",
    "analysis",
    "clubs",
    "door",
    "latin-ext",
    "pour_editor",
    "privacy",
    "races",
    "big_screen",
    "split_screen",
    "watch",
];

pub struct Options {
    /// The folder that holds the workspace's `Cargo.toml`.
    pub workspace: PathBuf,
    /// For the nested cargo build and the fonts. It must not be one that a running cargo holds.
    pub target_dir: PathBuf,
    pub out_dir: PathBuf,
    /// An unoptimised build without brotli, for the edit loop.
    pub quick: bool,
}

/// Builds the client into `out_dir`, and returns notices for the person who is building.
pub fn build(options: &Options) -> Result<Vec<String>> {
    let client = options.workspace.join("client");
    let mut notices = Vec::from_iter(compile::ensure_target()?);
    let code = wasm::build(options)?;
    let fonts = fonts::install(&client, &options.target_dir).unwrap_or_else(|error| {
        notices.push(format!("The device's own fonts will be used: {error:#}"));
        Vec::new()
    });

    // A file can only name those that were added before it.
    let mut site = Site::default();
    let mut font_faces = String::new();
    for font in fonts {
        font_faces += &font.rule;
        site.add(&font.file_name, font.bytes);
    }
    for language in LANGUAGES {
        let messages = Catalogue::read(&client, None, language)?.to_text();
        site.add_plain(&format!("messages.{language}.txt"), &messages);
        site.add(&format!("{language}.txt"), messages.into());
    }
    for (name, _) in sources::LATER_SETS {
        for language in LANGUAGES {
            let catalogue = Catalogue::read(&client, Some(name), language)?;
            site.add(&format!("{name}-{language}.txt"), catalogue.to_text().into());
        }
        site.add(&format!("{name}.css"), styles::build(&client, Some(name))?.into());
    }
    site.add_together(code);
    site.add_linked("app.css", &(font_faces + &styles::build(&client, None)?))?;
    let web = client.join("web");
    for name in PICTURES {
        site.add(name, fs::read(web.join("pictures").join(name)).context(name)?);
    }
    let feature_files = sources::LATER_SETS
        .map(|(name, _)| format!("{{{{{name}.css}}}} {{{{{name}-en.txt}}}} {{{{{name}-km.txt}}}}"));
    let boot = catalogues::with_messages(&client, "boot.js")?;
    site.add_linked("boot.js", &boot.replace("{{feature files}}", &feature_files.join(" ")))?;
    let offline_files =
        site.addresses_of(|name| !NEED_A_NETWORK.iter().any(|it| name.contains(it)));
    for name in ["app.webmanifest", "index.html", "worker.js"] {
        let text = catalogues::with_messages(&client, name)?;
        let text = text.replace("{{offline files}}", &offline_files.join(" "));
        site.add_plain(name, &site.link(&text).context(name)?);
    }
    site.write(&options.out_dir, !options.quick)?;
    Ok(notices)
}

/// The files and folders that the bundle is made from.
pub fn inputs(workspace: &Path) -> Vec<PathBuf> {
    [
        "Cargo.lock",
        "Cargo.toml",
        "client/Cargo.toml",
        "client/oldest-browsers.json",
        "client/package-lock.json",
        "client/src",
        "client/web",
        "shared/Cargo.toml",
        "shared/src",
    ]
    .map(|path| workspace.join(path))
    .into()
}
