//! The browser client's files, already compressed and named by their hashes.

use std::{path::PathBuf, sync::Arc};

use axum::{
    Extension,
    extract::{Path, rejection::PathRejection},
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use fly_accept_encoding::Encoding;
use mime_guess::mime;

use crate::platform::error::{Error, Result};

const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; \
    form-action 'self'; frame-ancestors 'none'";

pub const ASK_EACH_TIME: &str = "no-cache";
pub const KEEP_FOR_GOOD: &str = "public, max-age=31536000, immutable";

pub struct Assets {
    embedded: &'static [(&'static str, &'static [u8])],
    /// In place of the embedded files. It is read at each request, so that the client can be
    /// rebuilt while the server runs.
    folder: Option<PathBuf>,
    language: String,
    /// Whether the node itself speaks TLS.
    pub is_https: bool,
}

impl Assets {
    pub fn new(
        embedded: &'static [(&'static str, &'static [u8])],
        folder: Option<PathBuf>,
        language: String,
        is_https: bool,
    ) -> Self {
        Self { embedded, folder, language, is_https }
    }

    /// The operator's.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// A message of the client's catalogue in the operator's language, with its placeholders filled.
    pub async fn message(&self, key: &str, values: &[(&str, &str)]) -> String {
        let messages = self.text(&format!("messages.{}.txt", self.language)).await;
        let mut lines = messages.iter().flat_map(|messages| messages.lines());
        let template = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
        let value = |name: &str| Some(values.iter().find(|value| value.0 == name)?.1.to_owned());
        parlor_shared::placeholders::fill(template.unwrap_or(key), &value)
    }

    pub async fn text(&self, path: &str) -> Option<String> {
        String::from_utf8(self.read(path).await?.into()).ok()
    }

    async fn read(&self, path: &str) -> Option<Bytes> {
        match &self.folder {
            None => self
                .embedded
                .iter()
                .find(|(name, _)| *name == path)
                .map(|(_, bytes)| (*bytes).into()),
            Some(folder) => tokio::fs::read(folder.join(path)).await.ok().map(Bytes::from),
        }
    }

    async fn serve(
        &self,
        path: &str,
        caching: &'static str,
        request: &HeaderMap,
    ) -> Result<Response> {
        let found = self.smallest_accepted(path, request).await;
        let (encoding, body) = found.ok_or_else(|| Error::not_found("file"))?;
        let encoding = encoding.map(|it| [(header::CONTENT_ENCODING, it.to_header_value())]);
        Ok((encoding, respond(path, caching, body)).into_response())
    }

    /// Browsers take brotli only over https, so gzip is kept too.
    async fn smallest_accepted(
        &self,
        path: &str,
        request: &HeaderMap,
    ) -> Option<(Option<Encoding>, Bytes)> {
        let accepted = fly_accept_encoding::encodings(request).unwrap_or_default();
        for (encoding, ending) in [(Encoding::Brotli, "br"), (Encoding::Gzip, "gz")] {
            if accepted.iter().any(|&(other, weight)| other == Some(encoding) && weight > 0.0)
                && let Some(body) = self.read(&format!("{path}.{ending}")).await
            {
                return Some((Some(encoding), body));
            }
        }
        Some((None, self.read(path).await?))
    }
}

pub fn respond(path: &str, caching: &'static str, body: Bytes) -> Response {
    let kind = content_type(path);
    let headers = [
        (header::CONTENT_TYPE, &*kind),
        (header::CACHE_CONTROL, caching),
        (header::VARY, "Accept-Encoding"),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    (headers, body).into_response()
}

fn content_type(path: &str) -> String {
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    if kind.type_() == mime::TEXT { format!("{kind}; charset=utf-8") } else { kind.to_string() }
}

pub async fn asset(
    Extension(assets): Extension<Arc<Assets>>,
    name: Result<Path<String>, PathRejection>,
    request: HeaderMap,
) -> Result<Response> {
    let Path(name) = name?;
    if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)) {
        return Err(Error::not_found("file"));
    }
    assets.serve(&format!("assets/{name}"), KEEP_FOR_GOOD, &request).await
}

/// Browsers know a service worker by an address that never changes.
pub async fn worker(
    Extension(assets): Extension<Arc<Assets>>,
    request: HeaderMap,
) -> Result<Response> {
    assets.serve("worker.js", ASK_EACH_TIME, &request).await
}
