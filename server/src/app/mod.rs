//! Puts the layers together into a running server.

mod cluster;
mod health;
mod monitoring;
mod router;
mod server;

pub use self::{
    health::{Health, Saving, WriteCheck},
    router::{header_text, router},
    server::{Config, Server},
};
