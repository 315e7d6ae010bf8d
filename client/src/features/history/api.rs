//! Calls for what a player has played.

use parlor_shared::{
    day::Day,
    protocol::{
        PlayerId, RunId,
        api::{Archive, Profile, RunPage},
    },
};

use crate::net::api::{PAGE_LENGTH, Reply, get, read};

pub async fn profile(player: PlayerId) -> Reply<Profile> {
    read(get(&format!("players/{player}")).await?)
}

pub async fn finished_runs(player: PlayerId, before: Option<RunId>) -> Reply<RunPage> {
    let before = before.map(|run| format!("&before={run}")).unwrap_or_default();
    read(get(&format!("players/{player}/runs?limit={PAGE_LENGTH}{before}")).await?)
}

pub async fn archive(before: Option<Day>) -> Reply<Archive> {
    let before = before.map(|day| format!("&before={day}")).unwrap_or_default();
    read(get(&format!("archive?limit={PAGE_LENGTH}{before}")).await?)
}
