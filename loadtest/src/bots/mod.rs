//! The bots: players and spectators, each on a socket of its own.

mod browser;
mod connection;
mod player;
mod spectator;

pub use self::{
    connection::Connection,
    player::{Player, PlayerResults},
    spectator::Spectator,
};
