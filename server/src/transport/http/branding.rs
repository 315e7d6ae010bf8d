//! The site's logo, and the manifest that puts its name and logo on an installed app.

use std::sync::Arc;

use axum::{Extension, http::Uri, response::Response};
use serde_json::{Value, json};

use super::assets::{self, ASK_EACH_TIME, Assets, KEEP_FOR_GOOD};
use crate::{
    features::{Features, site::logo},
    platform::error::{Error, Result},
};

const MANIFEST: &str = "app.webmanifest";

pub async fn logo(Extension(features): Extension<Arc<Features>>, uri: Uri) -> Result<Response> {
    let png = features.site.logo_at(uri.path()).ok_or_else(|| Error::not_found("logo"))?;
    Ok(assets::respond(uri.path(), KEEP_FOR_GOOD, png))
}

pub async fn manifest(
    Extension(features): Extension<Arc<Features>>,
    Extension(assets): Extension<Arc<Assets>>,
) -> Result<Response> {
    let template = assets.text(MANIFEST).await.ok_or_else(|| Error::not_found("file"))?;
    let manifest = serde_json::from_str::<serde_json::Map<_, _>>(&template);
    let mut manifest = Value::from(manifest.map_err(|cause| Error::unreadable("manifest", cause))?);
    let name = features.node.site().name.clone();
    manifest["short_name"] = name.clone().into();
    manifest["name"] = name.into();
    let icon = |pixels| {
        let path = features.site.logo_path(pixels)?;
        Some(json!({ "src": path, "sizes": format!("{pixels}x{pixels}"), "type": "image/png" }))
    };
    if let Some(icons) = [logo::SMALL, logo::LARGE].into_iter().map(icon).collect() {
        manifest["icons"] = Value::Array(icons);
    }
    Ok(assets::respond(MANIFEST, ASK_EACH_TIME, manifest.to_string().into()))
}
