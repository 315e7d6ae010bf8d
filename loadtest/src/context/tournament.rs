//! The tournament that the bots enter.

use parking_lot::Mutex;
use parlor_shared::{
    games::CATALOG,
    protocol::{
        Lobby, MAX_ROUNDS, Pacing, TableRow,
        api::{Guest, RaceRequest, RoundPlan},
    },
};

use crate::{api::Api, plan::Endpoint};

const BREAK_MS: u32 = 5_000;

pub struct Tournament {
    pub code: String,
    /// It does not play.
    pub host: Guest,
    /// The table that each big screen ended on.
    pub last_screens: Mutex<Vec<Vec<TableRow>>>,
}

impl Tournament {
    /// The games take turns, each dealt like its daily, until the host ends it.
    pub async fn create(endpoint: &Endpoint, host: Guest) -> anyhow::Result<Self> {
        let games: Vec<_> = CATALOG.games().map(|game| game.name().to_owned()).collect();
        let round = |game| RoundPlan { game, ..RoundPlan::default() };
        let wanted = RaceRequest {
            rounds: games.into_iter().cycle().take(MAX_ROUNDS).map(round).collect(),
            plays_on: Some(true),
            pacing: Pacing::Auto,
            break_ms: Some(BREAK_MS),
            asks_names: true,
            host_plays: Some(false),
            ..RaceRequest::default()
        };
        let lobby: Lobby = Api::at(endpoint).post("/races", &host.token, &wanted).await?;
        Ok(Self { code: lobby.code, host, last_screens: Mutex::default() })
    }
}
