//! What is measured.

use std::fmt;

use parlor_loadtest::Scenario::{self, Crowd, Daily, Free, Pour};

use self::{
    Load::{FlatOut, TenThousand, Thousand},
    Target::{Colyseus, Floor, Postgres, SocketIo, Sqlite},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Floor,
    Colyseus,
    SocketIo,
    Postgres(Scenario),
    Sqlite(Scenario),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Load {
    Thousand,
    TenThousand,
    /// 100 players, each moving as soon as they are answered.
    FlatOut,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Case(pub Load, pub Target);

/// Those that are compared run close together.
pub const CASES: [Case; 19] = [
    Case(Thousand, Floor),
    Case(Thousand, Postgres(Pour)),
    Case(Thousand, Colyseus),
    Case(Thousand, Postgres(Free)),
    Case(Thousand, SocketIo),
    Case(Thousand, Postgres(Daily)),
    Case(TenThousand, Floor),
    Case(TenThousand, Postgres(Pour)),
    Case(TenThousand, Colyseus),
    Case(TenThousand, Postgres(Free)),
    Case(TenThousand, SocketIo),
    Case(TenThousand, Sqlite(Pour)),
    Case(TenThousand, Postgres(Crowd)),
    Case(TenThousand, Postgres(Daily)),
    Case(FlatOut, Floor),
    Case(FlatOut, Postgres(Pour)),
    Case(FlatOut, Colyseus),
    Case(FlatOut, Sqlite(Pour)),
    Case(FlatOut, SocketIo),
];

impl Load {
    pub fn sockets(self) -> u32 {
        match self {
            Thousand => 1_000,
            TenThousand => 10_000,
            FlatOut => 100,
        }
    }

    /// Moves a second per player, as the load tester takes it.
    pub fn rate(self) -> f64 {
        if self == FlatOut { 0.0 } else { 1.0 }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            FlatOut => f.write_str("flat out: ")?,
            load => write!(f, "{}: ", load.sockets())?,
        }
        match self.1 {
            Floor => f.write_str("floor"),
            Colyseus => f.write_str("Colyseus"),
            SocketIo => f.write_str("Socket.IO"),
            Postgres(scenario) => write!(f, "Parlor, {}", scenario.name()),
            Sqlite(scenario) => write!(f, "Parlor on SQLite, {}", scenario.name()),
        }
    }
}
