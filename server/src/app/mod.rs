//! Puts the layers together into a running server.

mod api;
mod cluster;
mod config;
mod health;
mod monitoring;
mod openapi;
mod overview;
mod router;
mod server;

pub use self::{
    config::Config,
    health::{Health, Saving},
    server::Server,
};
