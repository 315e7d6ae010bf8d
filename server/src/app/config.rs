//! A node's settings.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use parlor_shared::{game::Catalog, games::CATALOG};

use crate::platform::{
    clock::Clock,
    limits::{Limits, TrustedProxies},
    seeds::SeedSource,
    service_url::ServiceUrl,
};
use crate::{features::site::SiteOptions, transport::tls::TlsOptions};

#[derive(Clone)]
pub struct Config {
    pub bind: SocketAddr,
    /// With it, `bind` speaks HTTPS.
    pub tls: Option<TlsOptions>,
    pub site: SiteOptions,
    pub data_dir: PathBuf,
    /// Postgres; without it, SQLite in the data folder.
    pub database_url: Option<ServiceUrl>,
    /// Redis; without it, rankings and pub/sub are in this process.
    pub redis_url: Option<ServiceUrl>,
    /// Without it, one is made and kept in the data folder.
    pub operator_token: Option<String>,
    /// The browser client: each file with its path.
    pub web_files: &'static [(&'static str, &'static [u8])],
    /// Serves the client from this folder in place of `web_files`.
    pub web_dir: Option<PathBuf>,
    /// How long finished runs are kept, other than dailies and bests; for ever without it.
    pub keep_runs: Option<Duration>,
    pub limits: Limits,
    pub trusted_proxies: TrustedProxies,
    /// Of link previews, and of a first visit whose browser does not suggest Khmer: `en` or `km`.
    pub language: String,
    pub catalog: Catalog,
    pub clock: Clock,
    pub seeds: SeedSource,
}

impl Config {
    /// The default back end, all games, the real time and deals that nobody can guess.
    pub fn new(bind: SocketAddr, data_dir: PathBuf) -> Self {
        Self {
            bind,
            tls: None,
            site: SiteOptions::default(),
            data_dir,
            database_url: None,
            redis_url: None,
            operator_token: None,
            web_files: &[],
            web_dir: None,
            keep_runs: None,
            limits: Limits::default(),
            trusted_proxies: TrustedProxies::default(),
            language: "en".into(),
            catalog: CATALOG,
            clock: Clock::real(),
            seeds: SeedSource::real(),
        }
    }
}
