//! `parlor serve`.

mod greeting;
mod network;
mod site;
mod url_note;

use std::{
    io::{IsTerminal, Write},
    net::IpAddr,
    path::PathBuf,
    time::Duration,
};

use anyhow::Context;
use clap::value_parser;
use ipnet::IpNet;
use parlor_server::{
    Config, DATABASE_FILE, DEFAULT_MAX_PLAYERS, DEFAULT_MIN_MOVE_MS, DEFAULT_PLAYERS_PER_ADDRESS,
    Limits, Server, ServiceUrl, TrustedProxies,
};
use parlor_shared::operator;
use tracing_subscriber::EnvFilter;

use self::{
    greeting::Greeting,
    network::Network,
    site::Site,
    url_note::{UrlNote, local_url},
};
use super::{Failure, data::Storage, log, signals::stop_signal};

/// Written by the build script; empty in builds without the client.
const WEB_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    storage: Storage,
    /// Share rankings and messages between nodes through Redis: redis://host:6379, or rediss:// for TLS
    #[arg(long, env = "PARLOR_REDIS_URL", hide_env_values = true, value_name = "URL")]
    redis_url: Option<String>,
    /// Secret of 16 characters or more for /metrics, `parlor admin` and the load tester [default: made and kept in the data folder]
    #[arg(long, env = "PARLOR_OPERATOR_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    operator_token: Option<String>,
    /// Turn new players away once this many are connected
    #[arg(long, env = "PARLOR_MAX_PLAYERS", value_name = "COUNT")]
    #[arg(default_value_t = DEFAULT_MAX_PLAYERS, value_parser = value_parser!(u32).range(1..))]
    max_players: u32,
    /// How many players may share one address; the limits per address follow from it
    #[arg(long, env = "PARLOR_PLAYERS_PER_ADDRESS", value_name = "COUNT")]
    #[arg(default_value_t = DEFAULT_PLAYERS_PER_ADDRESS, value_parser = value_parser!(u32).range(1..))]
    players_per_address: u32,
    /// Believe X-Forwarded-For from this address or network, like 10.0.0.0/8; may repeat
    #[arg(long, env = "PARLOR_TRUSTED_PROXY", value_delimiter = ',', value_name = "NETWORK")]
    trusted_proxy: Vec<String>,
    /// Hold a ranked run for a moderator if its moves average less than this; 0 holds none
    #[arg(long, env = "PARLOR_MIN_MOVE_MS", default_value_t = DEFAULT_MIN_MOVE_MS, value_name = "MS")]
    min_move_ms: u32,
    /// Erase finished runs after this many days, except dailies and bests [default: keep all]
    #[arg(long, env = "PARLOR_KEEP_RUNS", value_parser = value_parser!(u16).range(1..))]
    #[arg(value_name = "DAYS")]
    keep_runs: Option<u16>,
    /// What to log: error, warn, info, debug, or a filter like parlor_server=debug
    #[arg(long, env = "PARLOR_LOG", default_value = "info,sqlx=warn", value_name = "FILTER")]
    log: String,
    /// How to write each event of the log
    #[arg(long, env = "PARLOR_LOG_FORMAT", value_enum, default_value_t = log::Format::Text)]
    log_format: log::Format,
    /// Serve the browser client from this folder in place of the built-in one
    #[arg(long, env = "PARLOR_WEB_DIR", value_name = "FOLDER")]
    web_dir: Option<PathBuf>,
    /// Language of link previews, and of a first visit whose browser does not suggest Khmer
    #[arg(long, env = "PARLOR_LANGUAGE", default_value = "en", value_parser = ["en", "km"])]
    language: String,
}

impl Args {
    fn into_config(self) -> anyhow::Result<Config> {
        if let Some(folder) = &self.web_dir {
            let has_page = folder.join("index.html").is_file();
            anyhow::ensure!(has_page, "--web-dir {} has no index.html", folder.display());
        }
        let (bind, tls) = self.network.read()?;
        Ok(Config {
            tls,
            site: self.site.read()?,
            database_url: self.storage.database_url()?,
            redis_url: self.redis_url.as_deref().map(ServiceUrl::redis).transpose()?,
            operator_token: self.operator_token,
            web_files: WEB_FILES,
            web_dir: self.web_dir,
            keep_runs: self.keep_runs.map(|days| Duration::from_hours(24) * days.into()),
            limits: Limits {
                players: self.max_players,
                min_move_ms: self.min_move_ms,
                ..Limits::for_crowds_of(self.players_per_address)
            },
            trusted_proxies: read_proxies(&self.trusted_proxy)?,
            language: self.language,
            #[cfg(debug_assertions)]
            clock: super::test_clock::from_environment().unwrap_or_else(parlor_server::Clock::real),
            ..Config::new(bind, self.storage.data_dir)
        })
    }
}

fn read_proxies(texts: &[String]) -> anyhow::Result<TrustedProxies> {
    let read = |text: &str| {
        let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).ok();
        network.with_context(|| {
            format!("--trusted-proxy {text:?} is not an address or network, like 10.0.0.0/8")
        })
    };
    let texts = texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty());
    texts.map(read).collect::<Result<_, _>>().map(TrustedProxies)
}

pub fn run(args: Args) -> Result<(), Failure> {
    let filter = EnvFilter::try_new(&args.log)
        .context("--log is not a filter")
        .map_err(Failure::BadInput)?;
    let _log = log::start(filter, args.log_format);
    let config = args.into_config().map_err(Failure::BadInput)?;
    // Each player is a socket, and the usual soft limit is 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
    // With one core, handing work between threads is all cost.
    let mut runtime = match std::thread::available_parallelism().map(usize::from) {
        Ok(1) => tokio::runtime::Builder::new_current_thread(),
        _ => tokio::runtime::Builder::new_multi_thread(),
    };
    let runtime = runtime.enable_all().build().context("cannot start").map_err(Failure::Failed)?;
    runtime.block_on(serve(config))
}

async fn serve(config: Config) -> Result<(), Failure> {
    let token_file =
        config.operator_token.is_none().then(|| config.data_dir.join(operator::TOKEN_FILE));
    let database = match &config.database_url {
        Some(url) => url.to_string(),
        None => {
            let file = config.data_dir.join(DATABASE_FILE);
            std::path::absolute(&file).unwrap_or(file).display().to_string()
        }
    };
    let is_https = config.tls.is_some();
    let data_dir = config.data_dir.clone();
    let mut server = Server::start(config).await.map_err(Failure::BadInput)?;
    let stop_signal = stop_signal()?;
    let site = server.site();
    let url = site.public_url.clone().filter(|_| is_https);
    let _note =
        UrlNote::write(&data_dir, url.unwrap_or_else(|| local_url(server.address(), is_https)));
    let greeting = Greeting {
        address: server.address(),
        is_https,
        site: &site,
        time_zone: &server.time_zone().to_string(),
        database: &database,
        is_new: server.is_new(),
        token_file: token_file.as_deref(),
        owner_link: server.first_owner_link().await.map_err(Failure::Failed)?,
    };
    let greeting = greeting.compose(std::io::stdout().is_terminal());
    // A closed standard output is no reason to stop serving.
    std::io::stdout().write_all(greeting.as_bytes()).ok();
    let failure = tokio::select! {
        () = stop_signal => None,
        failure = server.failure() => Some(failure),
    };
    match &failure {
        Some(cause) => tracing::error!(%cause, "cannot go on; saving and shutting down"),
        None => tracing::info!("saving and shutting down"),
    }
    server.stop().await.and(failure.map_or(Ok(()), Err)).map_err(Failure::Failed)
}
