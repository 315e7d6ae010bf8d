//! Routes for roles, an owner's link and the log.

use std::sync::Arc;

use aide::axum::routing::{get_with, post_with, put_with};
use axum::{Extension, Json, http::HeaderMap, response::Response};
use parlor_shared::protocol::api::{Act, Code, LogEntry, NewRole, OwnerLink, Session};

use super::{Acts, Moderator, Object, Owner, Staff, audit_log};
use crate::{
    features::players::routes::{newcomer, session::with_cookies},
    platform::{
        error::Result,
        http::{Answer, Body, Done, OfPlayer, Page, Path, Query, Routes, about, done},
        limits::Address,
    },
};

type Service = Extension<Arc<Staff>>;

pub fn routes(staff: &Arc<Staff>) -> Routes {
    let use_link = post_with(use_link, |operation| {
        operation
            .summary("Make the cookie's player, or a new guest, an owner by a link's code")
            .response::<200, Json<Session>>()
    });
    Routes::new()
        .api_route("/session/owner", use_link)
        .api_route("/admin/owner-links", post_with(make_link, about("Make an owner's link")))
        .api_route("/admin/players/{player}/role", put_with(set_role, about("Give or take a role")))
        .api_route("/admin/log", get_with(log, about("Who did what")))
        .layer(Extension(staff.clone()))
}

async fn use_link(
    Extension(staff): Service,
    Extension(address): Extension<Address>,
    Extension(acts): Extension<Acts>,
    headers: HeaderMap,
    Body(link): Body<Code>,
) -> Result<Response> {
    let mut browser = staff.players.browser_of(&headers).await?;
    let attempt = staff.use_link(&mut browser, newcomer(&staff.node, &headers), &link.code, acts);
    let session = staff.node.limiter.attempt_recovery(address, attempt).await?;
    Ok(with_cookies(&staff.node, &headers, &browser, Ok(session)))
}

async fn make_link(Extension(staff): Service, Owner(by): Owner) -> Answer<OwnerLink> {
    staff.make_link(Some(by.log_entry(Act::MakeOwnerLink, Object::Site))).await.map(Json)
}

async fn set_role(
    Extension(staff): Service,
    Owner(by): Owner,
    Path(path): Path<OfPlayer>,
    Body(wanted): Body<NewRole>,
) -> Done {
    staff.set_role(&by, path.player, wanted.role).await.map(done)
}

async fn log(
    Extension(staff): Service,
    _: Moderator,
    Query(page): Query<Page<i64>>,
) -> Answer<Vec<LogEntry>> {
    audit_log::read(&staff.node.db, page.before.unwrap_or(i64::MAX), page.limit()?).await.map(Json)
}
