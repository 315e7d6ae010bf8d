//! Each node's part in a test.

use serde::{Deserialize, Serialize};

use super::timings::Spread;
use crate::api::NodeStatus;

/// Behind a proxy, it is of whichever nodes answered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NodeReport {
    pub url: String,
    pub version: Option<String>,
    /// `SQLite` or `Postgres`.
    pub database: Option<String>,
    /// `Redis` or `in this process`.
    pub live: Option<String>,
    /// Of the moves that were due while their bot was on this node.
    pub latency_ms: Spread,
    pub timeline: Vec<NodeMoment>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct NodeMoment {
    pub second: f64,
    pub state: NodeState,
    pub p99_ms: Option<f64>,
    pub mib: Option<f64>,
    /// Of its cores, from 0 to 1.
    pub busy_share: Option<f64>,
    pub back_ends: Option<BackEnds>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeState {
    #[default]
    Answering,
    /// It has left a request that needs no back end unanswered for over a second.
    Silent,
    Unreachable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct BackEnds {
    /// How long the oldest move that is not saved has waited.
    pub journal_lag_ms: u64,
    /// How long the database took over the simplest query.
    pub database_ms: u64,
    pub is_database_up: bool,
    /// Always true of a node without Redis.
    pub is_redis_up: bool,
}

impl BackEnds {
    pub(crate) fn worse(self, other: Self) -> Self {
        Self {
            journal_lag_ms: self.journal_lag_ms.max(other.journal_lag_ms),
            database_ms: self.database_ms.max(other.database_ms),
            is_database_up: self.is_database_up && other.is_database_up,
            is_redis_up: self.is_redis_up && other.is_redis_up,
        }
    }
}

/// How long something held, in all, and the second at which it was first seen.
#[derive(Clone, Copy)]
pub(super) struct Spell {
    pub from: f64,
    pub seconds: f64,
}

impl Spell {
    /// Each of `moments` is its second, and whether the thing held then.
    pub fn of(moments: impl Iterator<Item = (f64, bool)>) -> Option<Self> {
        let mut spell = None;
        let mut before = 0.0;
        for (second, holds) in moments {
            if holds {
                spell.get_or_insert(Self { from: before, seconds: 0.0 }).seconds += second - before;
            }
            before = second;
        }
        spell
    }
}

impl NodeReport {
    pub(crate) fn new(url: String, status: Option<NodeStatus>) -> Self {
        Self {
            url,
            version: status.as_ref().map(|status| status.version.clone()),
            database: status.as_ref().map(|status| status.database.name.clone()),
            live: status.map(|status| status.live.name),
            latency_ms: Spread::default(),
            timeline: Vec::new(),
        }
    }

    pub(super) fn spell(&self, holds: impl Fn(&NodeMoment) -> bool) -> Option<Spell> {
        Spell::of(self.timeline.iter().map(|moment| (moment.second, holds(moment))))
    }

    pub(super) fn software(&self) -> Option<String> {
        let Self { version, database, live, .. } = self;
        let redis = if live.as_deref() == Some("Redis") { " and Redis" } else { "" };
        Some(format!("Parlor {} on {}{redis}", version.as_ref()?, database.as_ref()?))
    }

    pub(super) const COLUMNS: [&str; 7] =
        ["moves", "p50 ms", "p99 ms", "CPU %", "MiB", "unsaved ms", "away s"];

    /// CPU, memory and the journal's lag are the most that it reached.
    pub(super) fn figures(&self) -> [String; 7] {
        let most = |value: fn(&NodeMoment) -> Option<f64>| {
            let most = self.timeline.iter().filter_map(value).reduce(f64::max);
            most.map_or_else(|| "-".to_owned(), |most| format!("{most:.0}"))
        };
        let away = self.spell(|moment| moment.state != NodeState::Answering);
        [
            self.latency_ms.count.to_string(),
            format!("{:.2}", self.latency_ms.p50),
            format!("{:.2}", self.latency_ms.p99),
            most(|moment| Some(moment.busy_share? * 100.0)),
            most(|moment| moment.mib),
            most(|moment| Some(moment.back_ends?.journal_lag_ms as f64)),
            format!("{:.0}", away.map_or(0.0, |away| away.seconds)),
        ]
    }
}
