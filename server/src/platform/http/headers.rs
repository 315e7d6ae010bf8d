//! Reading a request's headers.

use axum::http::{
    HeaderMap, HeaderName,
    header::{AUTHORIZATION, HOST, ORIGIN},
};
use parlor_shared::protocol::ErrorCode;

use crate::platform::error::{Error, Result};

pub fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// A browser sends a bearer token to another site only with that site's leave, which we never
/// give, so a request that has one is no forgery.
pub fn refuse_other_sites(headers: &HeaderMap) -> Result<()> {
    let origin = header_text(headers, ORIGIN).and_then(|origin| origin.split_once("://"));
    let is_ours = origin
        .zip(header_text(headers, HOST))
        .is_some_and(|((_, from), to)| from.eq_ignore_ascii_case(to));
    if is_ours || !headers.contains_key(ORIGIN) || bearer(headers).is_some() {
        return Ok(());
    }
    let message = "the Origin header does not match Host; a proxy must pass Host on";
    Err(Error::denied(ErrorCode::Forbidden, message))
}
