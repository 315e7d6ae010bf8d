//! What is measured.

use std::time::Duration;

use parlor_loadtest::Scenario;

use crate::{
    figures::Figures,
    parlor::{self, Load},
    peers::{self, Peer},
    servers::{BackEnd, Services},
    tls::{self, Tls},
};

/// About the shortest solution of a Pour daily.
const USUAL_MOVES: usize = 38;

#[derive(Clone, Copy)]
pub enum Case {
    Race,
    PeersRace(Peer),
    Rush(BackEnd),
    QuickRush,
    Pour,
    DistantRush { round_trip_ms: u64, max_p99_ms: u64 },
    Tournament(Scenario, BackEnd),
    Friends,
    Backlog,
    Tls(Tls),
}

/// Those that are compared run close together.
pub const CASES: [(&str, Case); 18] = [
    ("race: Parlor", Case::Race),
    ("race: Colyseus", Case::PeersRace(Peer::Colyseus)),
    ("race: Socket.IO", Case::PeersRace(Peer::SocketIo)),
    ("rush on Postgres", Case::Rush(BackEnd::Postgres)),
    ("rush on SQLite", Case::Rush(BackEnd::Sqlite)),
    ("moves: racing", Case::QuickRush),
    ("moves: pour", Case::Pour),
    ("distance: 10 ms", Case::DistantRush { round_trip_ms: 10, max_p99_ms: 250 }),
    ("distance: 50 ms", Case::DistantRush { round_trip_ms: 50, max_p99_ms: 1000 }),
    ("tournament: rush on Postgres", Case::Tournament(Scenario::Rush, BackEnd::Postgres)),
    ("tournament on Postgres", Case::Tournament(Scenario::Tournament, BackEnd::Postgres)),
    ("tournament: rush on SQLite", Case::Tournament(Scenario::Rush, BackEnd::Sqlite)),
    ("tournament on SQLite", Case::Tournament(Scenario::Tournament, BackEnd::Sqlite)),
    ("friends", Case::Friends),
    ("backlog", Case::Backlog),
    ("TLS: none", Case::Tls(Tls::None)),
    ("TLS: built in", Case::Tls(Tls::BuiltIn)),
    ("TLS: Caddy", Case::Tls(Tls::Caddy)),
];

pub struct Sitting {
    services: Services,
    players: u32,
    seconds: u64,
    /// Of Parlor's last race. The peers get a deal that takes as many.
    moves_per_race: usize,
}

impl Sitting {
    pub fn new(services: Services, players: u32, seconds: u64) -> Self {
        Self { services, players, seconds, moves_per_race: USUAL_MOVES }
    }

    pub async fn run(&mut self, case: Case) -> anyhow::Result<Figures> {
        let services = &self.services;
        let rush = Load::new(Scenario::Rush, self.players, 1.0, self.seconds);
        // Quick enough that most runs end within the test.
        let quick_rush = |players| Load::new(Scenario::Rush, players, 3.0, 28);
        match case {
            Case::Race => {
                let (figures, moves) = parlor::race(services, self.players).await?;
                self.moves_per_race = moves;
                Ok(figures)
            }
            Case::PeersRace(peer) => {
                peers::race(peer, services, self.players, self.moves_per_race).await
            }
            Case::Rush(back_end) => parlor::play(services, back_end, rush).await,
            Case::QuickRush => parlor::play_and_pack(services, quick_rush(2000)).await,
            Case::Pour => {
                let load = Load::new(Scenario::Pour, 2000, 3.0, 10);
                parlor::play(services, BackEnd::Postgres, load).await
            }
            Case::DistantRush { round_trip_ms, max_p99_ms } => {
                let back_end = BackEnd::DistantPostgres(Duration::from_millis(round_trip_ms));
                let load = Load { max_p99: Duration::from_millis(max_p99_ms), ..quick_rush(1000) };
                parlor::play(services, back_end, load).await
            }
            Case::Tournament(scenario, back_end) => {
                let load = Load { spectators: 200, ..Load::new(scenario, 1000, 1.0, 130) };
                parlor::play(services, back_end, load).await
            }
            Case::Friends => parlor::friends(services).await,
            Case::Backlog => parlor::backlog(services).await,
            Case::Tls(kind) => tls::play(services, kind).await,
        }
    }
}
