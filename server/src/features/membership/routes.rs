//! Routes that make invitations to the site, and that take them up.

use std::sync::Arc;

use aide::axum::routing::{delete_with, get_with, post_with};
use axum::{Extension, Json, http::HeaderMap, response::Response};
use parlor_shared::protocol::api::{Code, Guest, NewSiteInvitation, Session, SiteInvitation};

use super::{Membership, store};
use crate::{
    features::{
        players::routes::{newcomer, session::with_cookies},
        staff::Moderator,
    },
    platform::{
        error::Result,
        http::{Answer, Body, Done, OptionalBody, Path, Routes, about, done},
        limits::Address,
    },
};

type Service = Extension<Arc<Membership>>;

pub fn routes(membership: &Arc<Membership>) -> Routes {
    let join = post_with(join, |operation| {
        operation
            .summary("Be the cookie's player, or a new guest by an invitation")
            .response::<200, Json<Session>>()
    });
    let invitations = get_with(list, about("The invitations to the site"))
        .post_with(invite, about("Make an invitation to the site"));
    Routes::new()
        .api_route("/session/invited", join)
        .api_route("/guests/invited", post_with(add_guest, about("Make a guest by an invitation")))
        .api_route("/admin/invitations", invitations)
        .api_route("/admin/invitations/{code}", delete_with(withdraw, about("Withdraw it")))
        .layer(Extension(membership.clone()))
}

/// A member who opens an invitation does not use it up.
async fn join(
    Extension(membership): Service,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
    Body(invitation): Body<Code>,
) -> Result<Response> {
    let Membership { node, players } = &*membership;
    let mut browser = players.browser_of(&headers).await?;
    let session = match browser.current() {
        Some((account, _)) => account.refuse_if_banned().map(|()| account.session()),
        None => {
            let attempt = async {
                let guest = membership.invited(newcomer(node, &headers), &invitation.code)?;
                node.limiter.admit_guest(address)?;
                players.add_guest_to(&mut browser, guest).await
            };
            Ok(node.limiter.attempt_recovery(address, attempt).await?)
        }
    };
    Ok(with_cookies(node, &headers, &browser, session))
}

async fn add_guest(
    Extension(membership): Service,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
    Body(invitation): Body<Code>,
) -> Answer<Guest> {
    let Membership { node, players } = &*membership;
    let attempt = async {
        let guest = membership.invited(newcomer(node, &headers), &invitation.code)?;
        node.limiter.admit_guest(address)?;
        players.add_guest(guest).await
    };
    node.limiter.attempt_recovery(address, attempt).await.map(Json)
}

async fn list(Extension(membership): Service, _: Moderator) -> Answer<Vec<SiteInvitation>> {
    store::list(&membership.node).await.map(Json)
}

async fn invite(
    Extension(membership): Service,
    by: Moderator,
    OptionalBody(wanted): OptionalBody<NewSiteInvitation>,
) -> Answer<SiteInvitation> {
    membership.invite(&by, wanted).await.map(Json)
}

async fn withdraw(Extension(membership): Service, by: Moderator, Path(path): Path<Code>) -> Done {
    membership.withdraw(by, &path.code).await.map(done)
}
