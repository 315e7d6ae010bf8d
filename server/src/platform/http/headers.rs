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
    let is_ours = origin.zip(header_text(headers, HOST)).is_some_and(|((scheme, from), to)| {
        from.eq_ignore_ascii_case(without_default_port(to, scheme))
    });
    if is_ours || !headers.contains_key(ORIGIN) || bearer(headers).is_some() {
        return Ok(());
    }
    let message = "the Origin header does not match Host; a proxy must pass Host on";
    Err(Error::denied(ErrorCode::Forbidden, message))
}

/// A browser leaves it out of `Origin`, and some proxies add it to `Host`.
fn without_default_port<'a>(host: &'a str, scheme: &str) -> &'a str {
    host.strip_suffix(if scheme == "https" { ":443" } else { ":80" }).unwrap_or(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_port_makes_no_other_site() {
        for (origin, host, is_ours) in [
            ("https://parlor.test", "Parlor.test", true),
            ("https://parlor.test", "parlor.test:443", true),
            ("http://[::1]", "[::1]:80", true),
            ("https://parlor.test:8443", "parlor.test:8443", true),
            ("http://parlor.test:443", "parlor.test:443", true),
            ("http://parlor.test", "parlor.test:443", false),
            ("https://parlor.test", "parlor.test:8443", false),
            ("https://parlor.test:8443", "parlor.test:443", false),
            ("https://other.test", "parlor.test:443", false),
        ] {
            let headers = HeaderMap::from_iter([
                (ORIGIN, origin.parse().unwrap()),
                (HOST, host.parse().unwrap()),
            ]);
            assert_eq!(refuse_other_sites(&headers).is_ok(), is_ours, "{origin} to {host}");
        }
    }
}
