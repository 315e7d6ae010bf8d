//! The fonts, from the npm packages that `client/package-lock.json` pins.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};

use crate::sources::read;

struct Face {
    family: &'static str,
    package: &'static str,
    subset: &'static str,
    weight: u16,
}

/// A browser fetches a face only when the page shows a character in its range.
const FACES: [Face; 5] = [
    Face { family: "Nunito", package: "nunito", subset: "latin", weight: 700 },
    Face { family: "Nunito", package: "nunito", subset: "latin", weight: 900 },
    Face { family: "Nunito", package: "nunito", subset: "latin-ext", weight: 700 },
    Face { family: "Nunito", package: "nunito", subset: "latin-ext", weight: 900 },
    Face { family: "Noto Sans Khmer", package: "noto-sans-khmer", subset: "khmer", weight: 700 },
];

pub struct Font {
    pub file_name: String,
    pub bytes: Vec<u8>,
    /// Its `@font-face` rule.
    pub rule: String,
}

pub fn install(client: &Path, target_dir: &Path) -> Result<Vec<Font>> {
    let folder = target_dir.join("fonts");
    let lock = read(&client.join("package-lock.json"))?;
    let receipt = folder.join("installed-lock.json");
    if read(&receipt).ok().as_ref() != Some(&lock) {
        fs::create_dir_all(&folder)?;
        for name in ["package.json", "package-lock.json"] {
            fs::write(folder.join(name), read(&client.join(name))?)?;
        }
        run_npm(&folder)?;
        fs::write(receipt, lock)?;
    }
    FACES.iter().map(|face| face.load(&folder.join("node_modules/@fontsource"))).collect()
}

fn run_npm(folder: &Path) -> Result<()> {
    let npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0"])
        .current_dir(folder)
        .output()
        .context("npm is not installed")?;
    ensure!(npm.status.success(), "`npm ci` failed in {}", folder.display());
    Ok(())
}

impl Face {
    fn load(&self, packages: &Path) -> Result<Font> {
        let Self { family, package, subset, weight } = self;
        let folder = packages.join(package);
        let file_name = format!("{package}-{subset}-{weight}-normal.woff2");
        let bytes = fs::read(folder.join("files").join(&file_name))
            .with_context(|| format!("{file_name} is missing"))?;
        let sheet = read(&folder.join(format!("{weight}.css")))?;
        let range = unicode_range(&sheet, &file_name)
            .with_context(|| format!("{file_name} has no unicode-range"))?;
        let rule = format!(
            "@font-face{{font-family:\"{family}\";font-weight:{weight};font-display:swap;\
             src:url({{{{{file_name}}}}});unicode-range:{range}}}\n"
        );
        Ok(Font { file_name, bytes, rule })
    }
}

/// The range that the package's own style sheet gives for a file.
fn unicode_range<'a>(sheet: &'a str, file_name: &str) -> Option<&'a str> {
    let (_, rule) = sheet.split_once(file_name)?;
    let (_, range) = rule.split_once("unicode-range:")?;
    Some(range.split_once(';')?.0.trim())
}
