//! Parlor's authoritative server. `docs/architecture.md` explains how the parts fit.

// Transport.
mod http;
mod socket;

// Features: players, presence, friends, deals, access, play, race, watch, history, leaderboard
// and moderation, each using only those named before it.
mod access;
mod deals;
mod friends;
mod history;
mod leaderboard;
mod moderation;
mod play;
mod players;
mod presence;
mod race;
mod watch;

// What the features build on.
mod alarms;
mod chance;
mod clock;
mod codes;
mod error;
mod expiry;
mod league;
mod limits;
mod live;
mod mailbox;
mod metrics;
mod node;
mod plural;
mod qr;
mod rooms;
mod service_url;
mod step_size;
mod store;
mod tasks;
mod tokens;
mod workers;

// Wiring.
mod app;
mod cluster;
mod health;
mod server;

pub use self::{
    chance::Chance,
    clock::Clock,
    health::{Health, Saving},
    limits::{
        DEFAULT_MAX_PLAYERS, DEFAULT_MIN_MOVE_MS, DEFAULT_PLAYERS_PER_ADDRESS, Limits,
        MAX_UNSAVED_ACTIONS, Rate, TrustedProxies,
    },
    plural::counted,
    server::{Config, Server},
    service_url::ServiceUrl,
    store::{data_dir::DATABASE as DATABASE_FILE, transfer},
};
