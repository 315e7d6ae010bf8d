//! The browser client's files, already compressed and named by their hashes.

use std::{path::PathBuf, sync::Arc};

use axum::{
    extract::{Path, State, rejection::PathRejection},
    http::{HeaderMap, HeaderValue, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use parlor_shared::protocol::ErrorCode;

use crate::{
    app::App,
    error::{Error, Result},
};

/// Written by the build script; empty in builds without the client.
const EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";

pub enum Assets {
    Embedded,
    /// Read at each request, so that the client can be rebuilt while the server runs.
    Folder(PathBuf),
}

impl Assets {
    async fn read(&self, path: &str) -> Option<Bytes> {
        match self {
            Self::Embedded => {
                EMBEDDED.iter().find(|(name, _)| *name == path).map(|(_, bytes)| (*bytes).into())
            }
            Self::Folder(folder) => tokio::fs::read(folder.join(path)).await.ok().map(Bytes::from),
        }
    }

    async fn serve(
        &self,
        path: &str,
        caching: &'static str,
        request: &HeaderMap,
    ) -> Option<Response> {
        let (encoding, body) = self.smallest_accepted(path, request).await?;
        let headers = [
            (header::CONTENT_TYPE, content_type(path)),
            (header::CACHE_CONTROL, caching),
            (header::VARY, "Accept-Encoding"),
            (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
        ];
        let encoding =
            encoding.map(|name| [(header::CONTENT_ENCODING, HeaderValue::from_static(name))]);
        Some((headers, encoding, body).into_response())
    }

    /// Browsers take brotli only over https, so gzip is kept too.
    async fn smallest_accepted(
        &self,
        path: &str,
        request: &HeaderMap,
    ) -> Option<(Option<&'static str>, Bytes)> {
        let accepted = request.get(header::ACCEPT_ENCODING).and_then(|list| list.to_str().ok());
        for (encoding, ending) in [("br", "br"), ("gzip", "gz")] {
            if accepts(accepted.unwrap_or_default(), encoding)
                && let Some(body) = self.read(&format!("{path}.{ending}")).await
            {
                return Some((Some(encoding), body));
            }
        }
        Some((None, self.read(path).await?))
    }
}

fn accepts(list: &str, encoding: &str) -> bool {
    list.split(',').any(|item| {
        let (name, weight) = item.split_once(';').unwrap_or((item, ""));
        let weight = weight.trim().strip_prefix("q=").and_then(|weight| weight.parse::<f32>().ok());
        name.trim() == encoding && weight != Some(0.0)
    })
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("woff2") => "font/woff2",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}

pub async fn asset(
    State(app): State<Arc<App>>,
    name: Result<Path<String>, PathRejection>,
    request: HeaderMap,
) -> Result<Response> {
    let Path(name) = name?;
    if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)) {
        return Err(Error::not_found("file"));
    }
    let found = app
        .assets
        .serve(&format!("assets/{name}"), "public, max-age=31536000, immutable", &request)
        .await;
    found.ok_or_else(|| Error::not_found("file"))
}

/// Every screen has its own URL, and all of them are this one page.
pub async fn page(State(app): State<Arc<App>>, request: HeaderMap) -> Result<Response> {
    let advice = "this build has no browser client: use `cargo run --release`, or --web-dir";
    let found = app.assets.serve("index.html", "no-cache", &request).await;
    found.ok_or_else(|| Error::denied(ErrorCode::NotFound, advice))
}
