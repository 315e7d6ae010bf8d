//! The one page behind every screen, and what a chat shows of a link to it.

use std::sync::Arc;

use axum::{
    Extension,
    http::{HeaderMap, header},
    response::Response,
};
use parlor_shared::protocol::ErrorCode;

use super::assets::{self, Assets};
use crate::platform::{
    error::{Error, Result},
    http::header_text,
};

/// Plain text, which may be a player's.
pub struct Preview {
    pub title: String,
    pub description: String,
}

pub async fn any(
    Extension(assets): Extension<Arc<Assets>>,
    request: HeaderMap,
) -> Result<Response> {
    let title = assets.message("page.title", &[]).await;
    let description = assets.message("page.description", &[]).await;
    about(&assets, &request, &Preview { title, description }).await
}

pub async fn about(assets: &Assets, request: &HeaderMap, preview: &Preview) -> Result<Response> {
    let advice = "this build has no browser client: use `cargo run --release`, or --web-dir";
    let template = assets.text("index.html").await;
    let template = template.ok_or_else(|| Error::denied(ErrorCode::NotFound, advice))?;
    let page = fill(&template, assets.language(), &origin(request), preview);
    Ok(assets::respond("index.html", assets::ASK_EACH_TIME, page.into()))
}

/// A preview's picture needs its address in full.
fn origin(request: &HeaderMap) -> String {
    let is_https = request.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
    let host = header_text(request, header::HOST);
    host.map(|host| format!("http{}://{host}", if is_https { "s" } else { "" })).unwrap_or_default()
}

/// The players' text goes in last, so that nothing in it can be taken for a mark.
fn fill(template: &str, language: &str, origin: &str, preview: &Preview) -> String {
    let title = escape(&preview.title);
    let description = escape(&preview.description);
    let picture = r#"property="og:image" content=""#;
    let tags = format!(
        r#"<title>{title}</title><meta name="description" content="{description}"><meta property="og:title" content="{title}"><meta property="og:description" content="{description}">"#
    );
    template
        .replacen(r#"<html lang="en">"#, &format!(r#"<html lang="{language}">"#), 1)
        .replacen(picture, &format!("{picture}{}", escape(origin)), 1)
        .replacen("<title>Parlor</title>", &tags, 1)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preview_and_a_host_stay_text() {
        let hostile = r#""><script>&"#;
        let preview = Preview { title: hostile.into(), description: format!("of {hostile}") };
        let template = include_str!("../../../../client/web/index.html");
        let page = fill(template, "km", &format!("http://{hostile}"), &preview);
        let escaped = "&quot;&gt;&lt;script&gt;&amp;";
        for wanted in [
            r#"<html lang="km">"#.to_owned(),
            format!("<title>{escaped}</title>"),
            format!(r#""og:description" content="of {escaped}">"#),
            format!(r#""og:image" content="http://{escaped}"#),
        ] {
            assert!(page.contains(&wanted), "{wanted} is not in {page}");
        }
        assert!(!page.contains(hostile));
    }
}
