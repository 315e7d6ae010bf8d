//! Calls that a game's own screens make.

use gloo_net::http::Request;
use parlor_shared::protocol::api::{Puzzle, Record, Solution};

use crate::{
    net::{
        Connection, Remote,
        api::{Reply, read, send},
    },
    offline,
};

pub fn record(game: &'static str) -> Remote<Record> {
    let connection = Connection::get();
    Remote::or_kept(move || offline::record(connection, game, None))
}

pub async fn solve(puzzle: &Puzzle) -> Reply<Solution> {
    read(send(Request::post("/api/v1/solve"), serde_json::to_string(puzzle).ok()).await?)
}
