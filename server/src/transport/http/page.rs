//! The one page behind every screen, and what a chat shows of a link to it.

use std::sync::Arc;

use axum::{
    Extension,
    http::{HeaderMap, header},
    response::Response,
};
use parlor_shared::protocol::{ErrorCode, Site};

use super::assets::{self, Assets};
use crate::{
    features::{Features, site::logo},
    platform::{
        error::{Error, Result},
        http::header_text,
    },
};

/// Plain text, which may be a player's.
pub struct Preview {
    pub title: String,
    pub description: String,
}

/// What goes into the page.
struct Contents<'a> {
    language: &'a str,
    /// A preview's picture needs its address in full.
    origin: String,
    site: Site,
    large_logo: Option<String>,
    preview: &'a Preview,
}

pub async fn any(
    Extension(features): Extension<Arc<Features>>,
    Extension(assets): Extension<Arc<Assets>>,
    request: HeaderMap,
) -> Result<Response> {
    let site = public_site(&features);
    let description = match site.welcome {
        welcome if !welcome.is_empty() => welcome,
        _ if site.is_members_only => assets.message("page.members_only", &[]).await,
        _ => assets.message("page.description", &[]).await,
    };
    about(&features, &assets, &request, &Preview { title: site.name, description }).await
}

pub async fn about(
    features: &Features,
    assets: &Assets,
    request: &HeaderMap,
    preview: &Preview,
) -> Result<Response> {
    let advice = "this build has no browser client: use `cargo run --release`, or --web-dir";
    let template = assets.text("index.html").await;
    let template = template.ok_or_else(|| Error::denied(ErrorCode::NotFound, advice))?;
    let site = public_site(features);
    let contents = Contents {
        language: assets.language(),
        origin: site.public_url.clone().unwrap_or_else(|| origin(request, assets.is_https)),
        site,
        large_logo: features.site.logo_path(logo::LARGE),
        preview,
    };
    Ok(assets::respond("index.html", assets::ASK_EACH_TIME, fill(template, &contents).into()))
}

/// Anyone may fetch the page, so that of a members-only site has none of the owner's texts.
fn public_site(features: &Features) -> Site {
    let mut site = Site::clone(&features.node.site());
    if site.is_members_only {
        site.welcome.clear();
        site.contact.clear();
        site.notice.clear();
    }
    site
}

fn origin(request: &HeaderMap, is_https: bool) -> String {
    let is_https = is_https || request.get("x-forwarded-proto").is_some_and(|it| it == "https");
    let host = header_text(request, header::HOST);
    host.map(|host| format!("http{}://{host}", if is_https { "s" } else { "" })).unwrap_or_default()
}

/// Each mark has a `<` or a `"` in it, and no escaped text has, so none can be taken for a mark.
fn fill(mut page: String, contents: &Contents<'_>) -> String {
    let Contents { language, origin, site, large_logo, preview } = contents;
    let mut edit = |mark: &str, change: &dyn Fn(&str) -> String| {
        let Some(start) = page.find(mark).map(|at| at + mark.len()) else { return };
        let end = page[start..].find(['"', '<']).map_or(page.len(), |length| start + length);
        page.replace_range(start..end, &escape(&change(&page[start..end])));
    };
    edit(r#""og:image" content=""#, &|usual| {
        format!("{origin}{}", large_logo.as_deref().unwrap_or(usual))
    });
    let mut set = |mark: &str, text: &str| edit(mark, &|_| text.to_owned());
    set(r#"<html lang=""#, language);
    set("<title>", &preview.title);
    set(r#""og:title" content=""#, &preview.title);
    set(r#""description" content=""#, &preview.description);
    set(r#""og:description" content=""#, &preview.description);
    set(r#""og:site_name" content=""#, &site.name);
    set("<h1>", &site.name);
    set(r#""site" content=""#, &serde_json::json!(site).to_string());
    if let Some(small_logo) = &site.logo {
        set(r#""icon" href=""#, small_logo);
        set(r#""apple-touch-icon" href=""#, small_logo);
        set(r#""og:image:width" content=""#, &logo::LARGE.to_string());
        set(r#""og:image:height" content=""#, &logo::LARGE.to_string());
        set(r#""twitter:card" content=""#, "summary");
    }
    page
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preview_a_host_and_the_owners_texts_stay_text() {
        let hostile = r#""><script>&<h1>"#;
        let preview = Preview { title: hostile.into(), description: format!("of {hostile}") };
        let contents = Contents {
            language: "km",
            origin: format!("http://{hostile}"),
            site: Site { name: hostile.into(), notice: hostile.into(), ..Site::default() },
            large_logo: None,
            preview: &preview,
        };
        let page = fill(include_str!("../../../../client/web/index.html").into(), &contents);
        let escaped = "&quot;&gt;&lt;script&gt;&amp;&lt;h1&gt;";
        for wanted in [
            r#"<html lang="km">"#.to_owned(),
            format!("<title>{escaped}</title>"),
            format!("<h1>{escaped}</h1>"),
            format!(r#""og:description" content="of {escaped}">"#),
            format!(r#""og:site_name" content="{escaped}">"#),
            format!(r#""og:image" content="http://{escaped}{{{{preview.png}}}}">"#),
        ] {
            assert!(page.contains(&wanted), "{wanted} is not in {page}");
        }
        assert!(!page.contains("<script>") && !page.contains(">Parlor<"));
    }
}
