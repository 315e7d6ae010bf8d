//! Routes for the site's texts and logo.

use std::sync::Arc;

use aide::axum::routing::{get_with, patch_with, put_with};
use axum::{Extension, Json, body::Body as RawBody};
use parlor_shared::protocol::{
    ErrorCode, Site,
    api::{MAX_LOGO_BYTES, SiteTexts},
};

use super::SiteSettings;
use crate::{
    features::{players::Account, staff::Owner},
    platform::{
        error::Error,
        http::{Body, Done, Routes, about, about_upload, done},
    },
};

type Service = Extension<Arc<SiteSettings>>;

pub fn routes(settings: &Arc<SiteSettings>) -> Routes {
    let logo = put_with(set_logo, about_upload("Make a logo of the PNG or JPEG that is the body"))
        .delete_with(remove_logo, about("Remove the logo"));
    Routes::new()
        .api_route("/site", get_with(site, about("The site's name, texts and calendar")))
        .api_route("/admin/site", patch_with(set_texts, about("Change the site's texts")))
        .api_route("/admin/site/logo", logo)
        .layer(Extension(settings.clone()))
}

async fn site(Extension(settings): Service, _: Account) -> Json<Site> {
    Json(Site::clone(&settings.node.site()))
}

async fn set_texts(
    Extension(settings): Service,
    Owner(by): Owner,
    Body(texts): Body<SiteTexts>,
) -> Done {
    settings.set_texts(by, texts).await.map(done)
}

async fn set_logo(Extension(settings): Service, Owner(by): Owner, file: RawBody) -> Done {
    let too_large = |_| {
        Error::denied(ErrorCode::TooLarge, format!("a logo has at most {MAX_LOGO_BYTES} bytes"))
    };
    let file = axum::body::to_bytes(file, MAX_LOGO_BYTES).await.map_err(too_large)?;
    settings.set_logo(by, file).await.map(done)
}

async fn remove_logo(Extension(settings): Service, Owner(by): Owner) -> Done {
    settings.remove_logo(by).await.map(done)
}
