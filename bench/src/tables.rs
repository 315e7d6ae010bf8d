//! The results as Markdown. A ratio is always of two runs of the same round.

use parlor_loadtest::Scenario::{Crowd, Daily, Free, Pour};

use crate::{
    cases::{
        CASES, Case,
        Load::{FlatOut, TenThousand, Thousand},
        Target::{Colyseus, Floor, Postgres, SocketIo},
    },
    measure::Figures,
};

type Round = Vec<(Case, Figures)>;
type Measure = (&'static str, fn(&Figures) -> f64);

const CPU: Measure = ("CPU per move", |run| run.cpu_us[0]);
const MEMORY: Measure = ("memory", |run| run.kib_per_socket);
const P99: Measure = ("p99", |run| run.p99_ms);

fn find(round: &Round, case: Case) -> Option<&Figures> {
    round.iter().find(|(ran, _)| *ran == case).map(|(_, figures)| figures)
}

/// The median and the range; `None` of no values.
fn summary(values: impl Iterator<Item = f64>) -> Option<(f64, String)> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let low = values.first()?;
    let median = *values.get(values.len() / 2)?;
    let high = values.last()?;
    let decimals = [10.0, 2.0].iter().filter(|&&limit| median < limit).count();
    Some((median, format!("{median:.decimals$} ({low:.decimals$}–{high:.decimals$})")))
}

pub fn figures(rounds: &[Round]) -> String {
    let columns: [fn(&Figures) -> f64; 7] = [
        |run| run.moves_per_second,
        CPU.1,
        |run| run.cpu_us[1],
        |run| run.cpu_us[2],
        MEMORY.1,
        |run| run.p50_ms,
        P99.1,
    ];
    let row = |case: Case| {
        let runs = || rounds.iter().filter_map(move |round| find(round, case));
        let cells = columns.iter().map(|column| Some(summary(runs().map(column))?.1));
        let cells = cells.collect::<Option<Vec<_>>>()?.join(" | ");
        let faults: u64 = runs().map(|run| run.faults).sum();
        let lagging: Option<u32> =
            runs().map(|run| run.is_generator_the_bottleneck.map(u32::from)).sum();
        let lagging = lagging.map_or("–".to_owned(), |count| count.to_string());
        Some(format!("| {case} | {cells} | {faults} | {lagging} |\n"))
    };
    let head = "| Case | Moves/s | Server µs | Postgres µs | Redis µs | KiB | p50 ms | p99 ms | Faults \
                | Runs that the generator limited |\n|---|---|---|---|---|---|---|---|---|---|\n";
    CASES.into_iter().filter_map(row).fold(head.to_owned(), |table, row| table + &row)
}

/// Each with the most that its ratio should be.
fn aims() -> Vec<(Measure, Case, Case, f64)> {
    let mut aims = Vec::new();
    for ours in [Pour, Free].map(Postgres) {
        let beside =
            |measure, load, peer, most| (measure, Case(load, ours), Case(load, peer), most);
        for (peer, most) in [(Colyseus, 0.5), (SocketIo, 0.5), (Floor, 1.25)] {
            aims.push(beside(CPU, TenThousand, peer, most));
        }
        aims.push(beside(CPU, FlatOut, Colyseus, 1.0 / 3.0));
        aims.push(beside(MEMORY, TenThousand, Colyseus, 0.25));
        for load in [Thousand, TenThousand] {
            let peers = [(Colyseus, 1.0), (SocketIo, 1.0), (Floor, 2.0)];
            aims.extend(peers.map(|(peer, most)| beside(P99, load, peer, most)));
        }
    }
    for ours in [Free, Daily].map(Postgres) {
        aims.extend(
            [CPU, MEMORY].map(|it| (it, Case(TenThousand, ours), Case(Thousand, ours), 1.2)),
        );
    }
    aims.push((P99, Case(TenThousand, Postgres(Crowd)), Case(TenThousand, Colyseus), 1.0));
    aims
}

pub fn ratios(rounds: &[Round]) -> String {
    let row = |((name, measure), ours, theirs, most): (Measure, Case, Case, f64)| {
        let ratio = |round| Some(measure(find(round, ours)?) / measure(find(round, theirs)?));
        let (median, ratios) = summary(rounds.iter().filter_map(ratio))?;
        let is_sound =
            rounds.iter().filter_map(|round| find(round, ours)).all(|run| run.faults == 0);
        let verdict = if is_sound && median <= most { "met" } else { "missed" };
        Some(format!("| {name} | {ours} | {theirs} | {ratios} | {most:.2} | {verdict} |\n"))
    };
    let head = "| Measure | Of | To | Ratio | Aim | |\n|---|---|---|---|---|---|\n";
    aims().into_iter().filter_map(row).fold(head.to_owned(), |table, row| table + &row)
}
