//! Playing with people: identity, friends, privacy, races, leaderboards, history and moderation.

mod boards;
pub mod browser;
pub mod devices;
mod friends;
mod ghosts;
mod history;
mod identity;
mod lobbies;
mod merging;
pub mod moderation;
mod openapi;
mod own_account;
mod privacy;
mod private_races;

use std::time::Duration;

use parlor_shared::protocol::{
    Event, Lobby, PlayerId, Request, RunResult, Snapshot, api::Leaderboard,
};
use serde_json::json;

use crate::harness::{Player, Site, await_event, in_time};

const A_DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Wins today's daily, after thinking for so many seconds.
pub async fn win_daily(site: &Site, player: &mut Player, game: &str, seconds: u64) -> RunResult {
    player.race(site, game).await;
    site.clock.advance(Duration::from_secs(seconds));
    player.win().await
}

/// A ranking write that crosses with a merge or an erasure is tried again, and is stale meanwhile.
async fn board(viewer: &Player, path: &str) -> Leaderboard {
    let read = async || viewer.api.get::<Leaderboard>(&format!("/leaderboards/{path}")).await;
    in_time("a leaderboard that is not stale", async {
        loop {
            let board = read().await;
            if !board.stale {
                return board;
            }
        }
    })
    .await
}

pub async fn ranked(viewer: &Player, path: &str) -> Vec<PlayerId> {
    board(viewer, path).await.rows.iter().map(|row| row.player.id).collect()
}

/// Makes a private race and joins its lobby.
async fn host(player: &mut Player, game: &str, is_daily: bool) -> String {
    let order = json!({ "game": game, "is_daily": is_daily });
    let Lobby { code, .. } = player.api.call("POST /races", order).await;
    join(player, &code).await;
    code
}

pub async fn join(player: &mut Player, code: &str) -> Lobby {
    player.send(Request::JoinLobby { code: code.into() }).await;
    await_event!(player, Event::Lobby(lobby) => lobby)
}

/// Waits for a round to be called, takes a lane, and returns when its clock starts.
pub async fn enter(player: &mut Player, number: u32) -> i64 {
    let code = await_event!(player, Event::Lobby(Lobby { code, round, starts_at: Some(_), .. }) if round == number => code);
    player.send(Request::EnterRace { code, rules_version: None }).await;
    player.entered().await.starts_at
}

pub async fn begin_round(site: &Site, number: u32, racers: &mut [&mut Player]) -> Vec<Snapshot> {
    let mut start = 0;
    for racer in racers.iter_mut() {
        start = start.max(enter(racer, number).await);
    }
    site.advance_to(start);
    let mut snapshots = Vec::new();
    for racer in racers {
        snapshots.push(racer.snapshot().await);
    }
    snapshots
}
