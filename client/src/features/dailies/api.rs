//! The call for today's dailies.

use parlor_shared::protocol::api::Dailies;

use crate::net::api::{Reply, get, read};

pub async fn dailies() -> Reply<Dailies> {
    read(get("dailies").await?)
}
