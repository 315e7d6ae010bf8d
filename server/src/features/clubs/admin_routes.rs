//! What the site's owner can do to any club.

use std::sync::Arc;

use aide::axum::routing::{get_with, put_with};
use axum::{Extension, Json};
use parlor_shared::protocol::{
    ClubRole,
    api::{Act, ClubAdmission, ClubRoster, ClubSummary, PlayerRef},
};

use super::{
    Clubs, club_topic,
    store::{self, changes},
};
use crate::{
    features::staff::{Object, Owner},
    platform::http::{Answer, Body, Done, OfClub, Page, Path, Query, Routes, about, done},
};

type Service = Extension<Arc<Clubs>>;

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/admin/clubs", get_with(list, about("All clubs")))
        .api_route("/admin/clubs/{club}", get_with(roster, about("A club and its members")))
        .api_route("/admin/clubs/{club}/owner", put_with(give, about("Give it a new owner")))
        .api_route(
            "/admin/clubs/{club}/admission",
            put_with(admit, about("Let its code admit people to the site, or not")),
        )
}

async fn list(
    Extension(clubs): Service,
    _: Owner,
    Query(page): Query<Page<i64>>,
) -> Answer<Vec<ClubSummary>> {
    let before = page.before.unwrap_or(i64::MAX);
    store::all(&clubs.node.db, before, page.limit()?, clubs.node.today()).await.map(Json)
}

async fn roster(
    Extension(clubs): Service,
    _: Owner,
    Path(path): Path<OfClub>,
) -> Answer<ClubRoster> {
    let club = clubs.look_up(None, &store::find(&clubs.node.db, path.club).await?.code).await?;
    let mut roster = ClubRoster { club, owner: None, others: Vec::new() };
    for entry in store::entries(&clubs.node.db, path.club).await? {
        match entry.role {
            ClubRole::Owner => roster.owner = Some(entry.player),
            ClubRole::Barred => {}
            // An owner who lost their account comes back as someone who asks to join.
            _ => roster.others.push(entry.player),
        }
    }
    Ok(Json(roster))
}

async fn give(
    Extension(clubs): Service,
    Owner(by): Owner,
    Path(path): Path<OfClub>,
    Body(heir): Body<PlayerRef>,
) -> Done {
    let db = &clubs.node.db;
    let name = store::find(db, path.club).await?.name;
    let entry = by.log_entry(Act::GiveClub, Object::PlayerAndText(heir.player, &name));
    changes::give(db, path.club, heir.player, by.asked_at, entry).await?;
    clubs.node.pubsub.publish(&club_topic(path.club), &());
    clubs.publish_account(heir.player).await.map(done)
}

async fn admit(
    Extension(clubs): Service,
    Owner(by): Owner,
    Path(path): Path<OfClub>,
    Body(wanted): Body<ClubAdmission>,
) -> Done {
    let db = &clubs.node.db;
    let act = if wanted.is_invitation { Act::AdmitByClub } else { Act::StopAdmittingByClub };
    let entry = by.log_entry(act, Object::Text(&store::find(db, path.club).await?.name));
    db.execute_all(vec![changes::set_invitation(path.club, wanted.is_invitation), entry])
        .await
        .map(done)
}
