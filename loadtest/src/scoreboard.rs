//! What the bots have counted.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use hdrhistogram::Histogram;

use crate::{Latency, Plan, Report, Verdict};

const MAX_DISTINCT_PROBLEMS: usize = 20;

pub struct Scoreboard(Mutex<Counts>);

pub struct Counts {
    pub errors: u64,
    pub reconnects: u64,
    pub mismatches: u64,
    pub lost_moves: u64,
    pub runs_finished: u64,
    pub moves_watched: u64,
    latency_us: Histogram<u64>,
    problems: BTreeMap<String, u64>,
}

impl Counts {
    fn note(&mut self, problem: String) {
        if self.problems.len() < MAX_DISTINCT_PROBLEMS || self.problems.contains_key(&problem) {
            *self.problems.entry(problem).or_default() += 1;
        }
    }
}

impl Scoreboard {
    pub fn new() -> Self {
        Self(Mutex::new(Counts {
            errors: 0,
            reconnects: 0,
            mismatches: 0,
            lost_moves: 0,
            runs_finished: 0,
            moves_watched: 0,
            latency_us: Histogram::new(3).expect("three digits are within the library's range"),
            problems: BTreeMap::new(),
        }))
    }

    pub fn count<T>(&self, change: impl FnOnce(&mut Counts) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn confirmed(&self, latency: Duration) {
        self.count(|counts| counts.latency_us += latency.as_micros() as u64);
    }

    pub fn error(&self, problem: String) {
        self.count(|counts| {
            counts.errors += 1;
            counts.note(problem);
        });
    }

    pub fn mismatch(&self, problem: &str) {
        self.count(|counts| {
            counts.mismatches += 1;
            counts.note(problem.to_owned());
        });
    }

    pub fn lost(&self, moves: u64, problem: &str) {
        if moves > 0 {
            self.count(|counts| {
                counts.lost_moves += moves;
                counts.note(problem.to_owned());
            });
        }
    }

    pub fn report(&self, plan: &Plan) -> Report {
        self.count(|counts| {
            let moves = counts.latency_us.len();
            let [p50, p99, max] =
                [0.5, 0.99, 1.0].map(|quantile| counts.latency_us.value_at_quantile(quantile));
            let mut problems = counts.problems.clone();
            if moves == 0 {
                problems.insert("no move was confirmed".into(), 1);
            } else if Duration::from_micros(p99) >= plan.max_p99 {
                problems.insert(format!("the p99 latency is not under {:?}", plan.max_p99), 1);
            }
            let [p50, p99, max] = [p50, p99, max].map(|micros| micros as f64 / 1000.0);
            Report {
                verdict: if problems.is_empty() { Verdict::Pass } else { Verdict::Fail },
                players: plan.players,
                spectators: plan.spectators,
                seconds: plan.duration.as_secs_f64(),
                moves,
                moves_watched: counts.moves_watched,
                runs_finished: counts.runs_finished,
                errors: counts.errors,
                reconnects: counts.reconnects,
                mismatches: counts.mismatches,
                lost_moves: counts.lost_moves,
                latency_ms: Latency { p50, p99, max },
                problems,
            }
        })
    }
}
