//! The flags that make a plan.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, ensure};
use clap::value_parser;
use parlor_loadtest::{Endpoint, Plan, Scenario, Thresholds};
use parlor_shared::operator::{DEFAULT_DATA_DIR, TOKEN_FILE, URL_FILE};

const MAX_BOTS: u32 = 1_000_000;
const MAX_DURATION: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(clap::Args)]
#[command(next_help_heading = "Server")]
pub struct Server {
    /// The server, with http, https, ws or wss; repeat it to spread the bots over several nodes
    /// [default: what the server noted in the data folder, or http://127.0.0.1:8080]
    #[arg(long = "url", value_name = "URL")]
    urls: Vec<Endpoint>,
    /// The server's operator token [default: the one in the data folder]
    #[arg(long, env = "PARLOR_OPERATOR_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Where to look for the operator token
    #[arg(long, env = "PARLOR_DATA_DIR", default_value = DEFAULT_DATA_DIR, value_name = "FOLDER")]
    data_dir: PathBuf,
    /// Send the token unencrypted to another machine, on a network that you trust
    #[arg(long, env = "PARLOR_ALLOW_PLAIN_HTTP")]
    allow_plain_http: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Load")]
pub struct Test {
    /// What the bots do
    #[arg(long, value_enum, default_value_t = Scenario::Free)]
    scenario: Scenario,
    /// Bots that play; a ramp begins with this many [default: 100]
    #[arg(long, value_parser = value_parser!(u32).range(1..=MAX_BOTS.into()))]
    players: Option<u32>,
    /// Bots that each watch one of the players [default: 0, or 1000 in a crowd]
    #[arg(long, value_parser = value_parser!(u32).range(0..=MAX_BOTS.into()))]
    spectators: Option<u32>,
    /// Moves a second per player; 0 sends each move as soon as the last is answered [default: 1]
    #[arg(long, value_parser = rate)]
    rate: Option<f64>,
    /// How long to play once all have joined, or each step of a ramp [default: 30s, or 30m in a soak]
    #[arg(long, value_parser = duration)]
    duration: Option<Duration>,
    /// Leave the moves of this first stretch out of the times
    #[arg(long, value_parser = duration, value_name = "DURATION")]
    warm_up: Option<Duration>,
    /// Have each bot drop its socket this often [default: 10s in churn, 1m in a soak]
    #[arg(long, value_parser = duration, value_name = "DURATION")]
    reconnect_every: Option<Duration>,
    /// Where a ramp stops; also when the limit on open files is reached
    #[arg(long, default_value_t = MAX_BOTS, value_name = "PLAYERS")]
    pub max_players: u32,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Thresholds (a mismatch or a lost move always fails)")]
struct Limits {
    /// 99% of moves must be answered sooner [default: 250ms]
    #[arg(long, value_parser = duration, value_name = "DURATION")]
    max_p99: Option<Duration>,
    /// 99% of runs must open sooner [default: 10s in daily and rush]
    #[arg(long, value_parser = duration, value_name = "DURATION")]
    max_join: Option<Duration>,
    /// 99% of races' boards must arrive sooner after their start
    #[arg(long, value_parser = duration, value_name = "DURATION")]
    max_board_delay: Option<Duration>,
    /// 99% of moves must reach their spectators sooner
    #[arg(long, value_parser = duration, value_name = "DURATION")]
    max_watch_delay: Option<Duration>,
    /// 99% of results must show on the live leaderboard sooner
    #[arg(long, value_parser = duration, value_name = "DURATION")]
    max_standings_delay: Option<Duration>,
    /// Refused requests, silent sockets and bots that gave up; "try again" counts as a reconnect
    #[arg(long, default_value_t = 0, value_name = "COUNT")]
    max_errors: u64,
    /// New sockets after each bot's first
    #[arg(long, value_name = "COUNT")]
    max_reconnects: Option<u64>,
    /// Of the server's memory, from the second quarter of the test to the last [default: 10 in a soak]
    #[arg(long, value_parser = percent, value_name = "PERCENT")]
    max_memory_growth: Option<f64>,
}

impl Server {
    pub fn endpoints(&self) -> anyhow::Result<Vec<Endpoint>> {
        if !self.urls.is_empty() {
            return Ok(self.urls.clone());
        }
        let noted = std::fs::read_to_string(self.data_dir.join(URL_FILE));
        Ok(vec![noted.as_deref().unwrap_or("127.0.0.1:8080").parse()?])
    }

    pub fn token(&self) -> anyhow::Result<String> {
        if let Some(exposed) = self.endpoints()?.iter().find(|url| !url.is_private()) {
            ensure!(
                self.allow_plain_http,
                "{exposed} is not this machine, and the operator token would reach it unencrypted; \
                 use https, or add --allow-plain-http on a network that you trust"
            );
        }
        let file = self.data_dir.join(TOKEN_FILE);
        let given = self.token.clone().filter(|token| !token.is_empty());
        let token = given.map_or_else(|| std::fs::read_to_string(&file), Ok);
        let token = token.with_context(|| {
            format!("no --token was given, and {} cannot be read", file.display())
        })?;
        Ok(token.trim().to_owned())
    }
}

impl Test {
    pub fn into_plan(self, server: Server) -> anyhow::Result<Plan> {
        let token = server.token()?;
        let limits = self.limits;
        let usual = Plan::new(self.scenario, server.endpoints()?, token);
        let plan = Plan {
            players: self.players.unwrap_or(usual.players),
            spectators: self.spectators.unwrap_or(usual.spectators),
            rate: self.rate.unwrap_or(usual.rate),
            duration: self.duration.unwrap_or(usual.duration),
            warm_up: self.warm_up.unwrap_or(usual.warm_up),
            reconnect_every: self.reconnect_every.or(usual.reconnect_every),
            thresholds: Thresholds {
                latency: limits.max_p99.unwrap_or(usual.thresholds.latency),
                join: limits.max_join.or(usual.thresholds.join),
                board: limits.max_board_delay,
                watch: limits.max_watch_delay,
                standings: limits.max_standings_delay,
                errors: limits.max_errors,
                reconnects: limits.max_reconnects,
                memory_growth_percent: (limits.max_memory_growth)
                    .or(usual.thresholds.memory_growth_percent),
            },
            ..usual
        };
        ensure!(plan.warm_up < plan.duration, "--warm-up must be shorter than --duration");
        Ok(plan)
    }
}

fn rate(text: &str) -> anyhow::Result<f64> {
    let rate = text.parse()?;
    ensure!(rate == 0.0 || (0.001..=1000.0).contains(&rate), "it must be 0, or from 0.001 to 1000");
    Ok(rate)
}

pub fn percent(text: &str) -> anyhow::Result<f64> {
    let percent: f64 = text.trim_end_matches('%').parse()?;
    ensure!(percent >= 0.0 && percent.is_finite(), "it must be 0 or more");
    Ok(percent)
}

fn duration(text: &str) -> anyhow::Result<Duration> {
    let duration = humantime::parse_duration(text)?;
    ensure!(
        !duration.is_zero() && duration <= MAX_DURATION,
        "it must be above zero and at most 7 days"
    );
    Ok(duration)
}
