//! Sends plain HTTP on to HTTPS.

use std::sync::Arc;

use axum::{
    Router,
    http::{HeaderMap, StatusCode, Uri, header::HOST, uri::Authority},
    response::{IntoResponse, Redirect, Response},
};

use super::CurrentCertificate;
use crate::platform::http::header_text;

const HTTPS_PORT: u16 = 443;
const NO_CERTIFICATE: &str = "Parlor has no certificate yet. Getting one takes a few seconds. \
    If this stays, the server's log has the cause.\n";

pub fn https_url(host: &str, port: u16) -> String {
    if port == HTTPS_PORT { format!("https://{host}") } else { format!("https://{host}:{port}") }
}

pub fn router(
    public_url: Option<String>,
    port: u16,
    certificate: Arc<CurrentCertificate>,
) -> Router {
    Router::new().fallback(move |uri: Uri, headers: HeaderMap| async move {
        if certificate.get().is_none() {
            return (StatusCode::SERVICE_UNAVAILABLE, NO_CERTIFICATE).into_response();
        }
        let host = header_text(&headers, HOST).and_then(|host| host.parse::<Authority>().ok());
        redirect(public_url.or_else(|| Some(https_url(host?.host(), port))), &uri)
    })
}

fn redirect(site: Option<String>, uri: &Uri) -> Response {
    let path = uri.path_and_query().map(|it| it.as_str()).filter(|it| it.starts_with('/'));
    match site {
        Some(site) => Redirect::permanent(&(site + path.unwrap_or("/"))).into_response(),
        None => (StatusCode::BAD_REQUEST, "The request names no host.\n").into_response(),
    }
}
