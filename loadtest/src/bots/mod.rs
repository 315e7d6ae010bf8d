//! The bots: players, spectators and a tournament's host, each on a socket of its own.

mod browser;
mod connection;
pub mod host;
mod player;
pub mod screen;
mod spectator;

pub use self::{
    connection::Connection,
    player::{Player, PlayerResults},
    spectator::Spectator,
};
