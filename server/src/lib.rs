//! Parlor's authoritative server. `docs/architecture.md` explains how the parts fit.

mod access;
mod alarms;
mod app;
mod chance;
mod clock;
mod cluster;
mod codes;
mod deals;
mod error;
mod expiry;
mod friends;
mod health;
mod history;
mod http;
mod leaderboard;
mod league;
mod limits;
mod live;
mod mailbox;
mod metrics;
mod moderation;
mod node;
mod play;
mod players;
mod plural;
mod presence;
mod qr;
mod race;
mod rooms;
mod server;
mod service_url;
mod socket;
mod step_size;
mod store;
mod tasks;
mod tokens;
mod watch;
mod workers;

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

// Transport.

// Features: players, presence, friends, deals, access, play, race, watch, history, leaderboard
// and moderation, each using only those named before it.

// What the features build on.

// Wiring.
