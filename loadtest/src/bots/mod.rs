//! The bots: players and spectators, each on a socket of its own.

mod connection;
mod player;
mod spectator;

pub use self::{
    connection::Link,
    player::{Account, Player},
    spectator::Spectator,
};
