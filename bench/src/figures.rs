//! The figures of one run, and the table of medians and ranges over all rounds.

use std::fmt;

pub const CPU_PER_RACE: &str = "all CPU, ms a race";
pub const CPU_PER_MOVE: &str = "all CPU, µs a move";
pub const MOVE_P99: &str = "move p99, ms";
pub const MEMORY: &str = "server's peak memory, MiB";
pub const MEMORY_PER_PLAYER: &str = "memory, KiB a player";

const PEERS: &[&str] = &["race: Colyseus", "race: Socket.IO"];
/// A figure of one case, to the least of the same figure in other cases of the same round.
const RATIOS: [(&str, &str, &[&str]); 6] = [
    (CPU_PER_RACE, "race: Parlor", PEERS),
    (MOVE_P99, "race: Parlor", PEERS),
    (MEMORY, "race: Parlor", PEERS),
    (CPU_PER_MOVE, "moves: racing", &["moves: pour"]),
    (CPU_PER_MOVE, "TLS: built in", &["TLS: Caddy"]),
    (MEMORY_PER_PLAYER, "TLS: built in", &["TLS: Caddy"]),
];

#[derive(Default)]
pub struct Figures(Vec<(&'static str, f64)>);

type Round = Vec<(&'static str, Figures)>;

impl Figures {
    pub fn add(&mut self, name: &'static str, value: f64) {
        self.0.push((name, value));
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, value)| write!(f, "{name} {}; ", rounded(*value)))
    }
}

fn find(round: &Round, case: &str, figure: &str) -> Option<f64> {
    let (_, figures) = round.iter().find(|(name, _)| *name == case)?;
    figures.0.iter().find(|(name, _)| *name == figure).map(|&(_, value)| value)
}

pub fn table(rounds: &[Round]) -> String {
    let mut rows = vec!["| Case | Figure | Median (range) |".to_owned(), "|---|---|---|".into()];
    for (case, figures) in rounds.first().into_iter().flatten() {
        for (figure, _) in &figures.0 {
            let values = summary(rounds.iter().filter_map(|round| find(round, case, figure)));
            rows.extend(values.map(|values| format!("| {case} | {figure} | {values} |")));
        }
    }
    for (figure, case, others) in RATIOS {
        let ratio = |round| {
            let least = others.iter().filter_map(|it| find(round, it, figure)).reduce(f64::min)?;
            Some(find(round, case, figure)? / least)
        };
        let title = format!("{case}, to {}", others.join(" or "));
        let ratios = summary(rounds.iter().filter_map(ratio));
        rows.extend(ratios.map(|ratios| format!("| {title} | {figure} | {ratios} |")));
    }
    rows.join("\n")
}

fn summary(values: impl Iterator<Item = f64>) -> Option<String> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let least = rounded(*values.first()?);
    let most = rounded(*values.last()?);
    Some(format!("{} ({least}–{most})", rounded(values[values.len() / 2])))
}

fn rounded(value: f64) -> String {
    let decimals = if value < 10.0 { 2 } else { usize::from(value < 100.0) };
    format!("{value:.decimals$}")
}
