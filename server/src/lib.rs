//! Parlor's authoritative server. `docs/architecture.md` explains how the parts fit.

mod app;
mod features;
mod platform;
mod transport;

pub use self::{
    app::{Config, Health, Saving, Server},
    features::{
        play::MAX_UNSAVED_ACTIONS,
        site::{SiteOptions, TimeZone},
    },
    platform::{
        clock::Clock,
        db::{backup, data_dir::DATABASE as DATABASE_FILE},
        limits::{
            DEFAULT_MAX_PLAYERS, DEFAULT_MIN_MOVE_MS, DEFAULT_PLAYERS_PER_ADDRESS, Limits, Rate,
            TrustedProxies,
        },
        plural::counted,
        seeds::SeedSource,
        service_url::ServiceUrl,
    },
    transport::tls::{
        AcmeOptions, CertificateFiles, CertificateSource, TlsOptions, crypto_provider,
    },
};
