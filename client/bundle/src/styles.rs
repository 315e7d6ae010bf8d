//! Joins the style sheets, and rewrites them for the oldest browsers that Parlor supports.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};
use lightningcss::{
    stylesheet::{MinifyOptions, ParserOptions, PrinterOptions, StyleSheet},
    targets::{Browsers, Features, Targets},
};

use crate::sources::{files_ending_in, is_in, read};

/// Those of the lower layers come first, so that a feature's rule wins over a general one.
const LAYERS: [&str; 6] =
    ["web", "src/ui", "src/board", "src/offline", "src/features", "src/games"];

/// Those of that [set](is_in).
pub fn build(client: &Path, set: Option<&str>) -> Result<String> {
    let mut sheets = Vec::new();
    for layer in LAYERS {
        sheets.extend(files_ending_in(&client.join(layer), ".css")?);
    }
    sheets.retain(|sheet| is_in(set, sheet));
    let browsers = Some(oldest_browsers(client).context("in oldest-browsers.json")?);
    let targets = Targets { browsers, exclude: Features::LightDark, ..Targets::default() };
    let lowered = |sheet: &PathBuf| {
        lower(&read(sheet)?, targets).with_context(|| sheet.display().to_string())
    };
    sheets.iter().map(lowered).collect()
}

fn lower(source: &str, targets: Targets) -> Result<String> {
    let mut sheet =
        StyleSheet::parse(source, ParserOptions::default()).map_err(|error| anyhow!("{error}"))?;
    // This is also the step that adds prefixes.
    sheet.minify(MinifyOptions { targets, ..MinifyOptions::default() })?;
    Ok(sheet.to_css(PrinterOptions { targets, minify: true, ..PrinterOptions::default() })?.code)
}

fn oldest_browsers(client: &Path) -> Result<Browsers> {
    let versions: BTreeMap<String, String> =
        serde_json::from_str(&read(&client.join("oldest-browsers.json"))?)?;
    let version = |browser: &str| -> Result<Option<u32>> {
        let version = versions.get(browser).with_context(|| format!("{browser} is missing"))?;
        let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
        Ok(Some(major.parse::<u32>()? << 16 | minor.parse::<u32>()? << 8))
    };
    Ok(Browsers {
        android: version("webview_android")?,
        chrome: version("chrome")?,
        firefox: version("firefox")?,
        ios_saf: version("safari_ios")?,
        safari: version("safari")?,
        samsung: version("samsunginternet_android")?,
        ..Browsers::default()
    })
}
