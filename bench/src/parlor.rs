//! The cases that measure Parlor.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use parlor_faults::{Link, load_on};
use parlor_loadtest::{Control, Plan, Report, Scenario, Status, Verdict};

use crate::{
    figures::{CPU_PER_MOVE, Figures, MEMORY, MOVE_P99},
    servers::{BackEnd, Cpu, Server, Services},
    usage::peak_memory_mib,
};

const POLL_INTERVAL: Duration = Duration::from_millis(250);

pub struct Load {
    pub scenario: Scenario,
    pub players: u32,
    pub spectators: u32,
    pub rate: f64,
    pub duration: Duration,
    pub max_p99: Duration,
}

impl Load {
    pub fn new(scenario: Scenario, players: u32, rate: f64, seconds: u64) -> Self {
        let duration = Duration::from_secs(seconds);
        Self {
            scenario,
            players,
            spectators: 0,
            rate,
            duration,
            max_p99: Duration::from_millis(250),
        }
    }

    pub fn plan(&self, server: &Server) -> anyhow::Result<Plan> {
        let Self { players, spectators, rate, duration, .. } = *self;
        let usual = load_on(server.address, self.scenario)?;
        let mut plan = Plan { players, spectators, rate, duration, audits: false, ..usual };
        plan.thresholds.latency = self.max_p99;
        Ok(plan)
    }
}

async fn fresh_server(services: &Services, back_end: BackEnd) -> anyhow::Result<Server> {
    services.empty_database().await?;
    Server::parlor(services, back_end, &[]).await
}

/// The CPU counts from when all bots have joined, or in a rush from the press, until they have left.
/// `used` is read at both moments.
pub async fn measure<T>(
    plan: Plan,
    used: impl Fn() -> anyhow::Result<T>,
) -> anyhow::Result<(Report, T, T)> {
    let control = Control::default();
    let at_the_beginning = async {
        control.status().wait_for(|status| !matches!(status, Status::Joining { .. })).await?;
        used()
    };
    let test = Box::pin(parlor_loadtest::run(plan, &control));
    let (before, report) = tokio::try_join!(at_the_beginning, test)?;
    if report.verdict == Verdict::Fail {
        eprintln!("{report}");
    }
    Ok((report, before, used()?))
}

async fn measure_server(
    services: &Services,
    server: &Server,
    plan: Plan,
) -> anyhow::Result<(Report, Cpu)> {
    let (report, before, after) = measure(plan, || server.cpu(services)).await?;
    Ok((report, after.since(before)))
}

fn figures_of(server: &Server, report: &Report, cpu: Cpu) -> anyhow::Result<Figures> {
    let mut figures = Figures::default();
    figures.add("passed", f64::from(report.verdict == Verdict::Pass));
    figures.add(CPU_PER_MOVE, cpu.total_us() / report.moves as f64);
    for (name, times) in [
        (MOVE_P99, &report.latency_ms),
        ("join p99, ms", &report.join_ms),
        ("board delay p99, ms", &report.board_ms),
        ("standings delay p99, ms", &report.standings_ms),
        ("HTTP p99, ms", &report.http_ms),
    ] {
        if times.count > 0 {
            figures.add(name, times.p99);
        }
    }
    figures.add("runs finished", report.runs_finished as f64);
    figures.add(MEMORY, peak_memory_mib(server.process)?);
    Ok(figures)
}

/// Everyone races the Pour daily once. Also returns how many moves that took.
pub async fn race(services: &Services, players: u32) -> anyhow::Result<(Figures, usize)> {
    let server = fresh_server(services, BackEnd::Postgres).await?;
    let rush = Load::new(Scenario::Rush, players, 1.0, 300).plan(&server)?;
    let plan = Plan { single_race: Some("pour"), ..rush };
    let (report, cpu) = measure_server(services, &server, plan).await?;
    ensure!(report.standings_ms.count == u64::from(players), "not all saw their row: {report}");
    let moves = report.moves / u64::from(players);
    let mut figures = figures_of(&server, &report, cpu)?;
    cpu.add_per_race(players.into(), &mut figures);
    figures.add("moves in a race", moves as f64);
    Ok((figures, moves as usize))
}

pub async fn play(services: &Services, back_end: BackEnd, load: Load) -> anyhow::Result<Figures> {
    let server = fresh_server(services, back_end).await?;
    let (report, cpu) = measure_server(services, &server, load.plan(&server)?).await?;
    figures_of(&server, &report, cpu)
}

/// Afterwards it ages the finished runs, and has a new node pack their logs.
pub async fn play_and_pack(services: &Services, load: Load) -> anyhow::Result<Figures> {
    const UNPACKED: &str = "SELECT count(*) FROM runs
        WHERE ended_at IS NOT NULL AND id NOT IN (SELECT run_id FROM packed_logs)";
    let mut figures = play(services, BackEnd::Postgres, load).await?;
    let mut database = services.database().await?;
    database.execute("UPDATE runs SET ended_at = ended_at - 3600000; DELETE FROM due_jobs").await?;
    let server = Server::parlor(services, BackEnd::Postgres, &[]).await?;
    while number(&mut database, UNPACKED).await? > 0 {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    drop(server);
    let bytes = number(&mut database, "SELECT pg_total_relation_size('packed_logs')").await?;
    let moves = number(&mut database, "SELECT sum(last_seq)::int8 FROM packed_logs").await?;
    figures.add("bytes a packed move", bytes as f64 / moves as f64);
    Ok(figures)
}

/// 201 players who are all friends play run after run, each with their friend list open.
pub async fn friends(services: &Services) -> anyhow::Result<Figures> {
    const BEFRIEND_ALL: &str = "CREATE FUNCTION befriend() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            INSERT INTO ties (player_id, other_id, kind) SELECT one.id, other.id, 'friend'
            FROM players one, players other WHERE one.id <> other.id;
            RETURN NULL;
        END$$;
        CREATE TRIGGER befriend AFTER INSERT ON players EXECUTE FUNCTION befriend()";
    let server = fresh_server(services, BackEnd::Postgres).await?;
    services.database().await?.execute(BEFRIEND_ALL).await?;
    let load = Load::new(Scenario::Crowd, 201, 3.0, 16);
    let (report, cpu) = measure_server(services, &server, load.plan(&server)?).await?;
    let mut figures = figures_of(&server, &report, cpu)?;
    figures.add("KB for each", report.bytes_received as f64 / f64::from(load.players) / 1000.0);
    Ok(figures)
}

/// 100,000 results of one daily wait in the outbox, with Postgres 10 ms away.
pub async fn backlog(services: &Services) -> anyhow::Result<Figures> {
    let back_end = BackEnd::DistantPostgres(Duration::from_millis(10));
    let _server = fresh_server(services, back_end).await?;
    let mut database = services.database().await?;
    database.execute(include_str!("../backlog.sql")).await?;
    let began = Instant::now();
    while number(&mut database, "SELECT count(*) FROM (SELECT 1 FROM outbox LIMIT 1) AS it").await?
        > 0
    {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    let mut figures = Figures::default();
    figures.add("seconds until all are ranked, the week too", began.elapsed().as_secs_f64());
    let weeks =
        number(&mut database, "SELECT count(*) FROM bests WHERE board LIKE 'week-%'").await?;
    ensure!(weeks == 100_000, "only {weeks} reached the week's table");
    Ok(figures)
}

async fn number(database: &mut Link, query: &str) -> anyhow::Result<i64> {
    Ok(database.rows::<(i64,)>(query).await?.pop().context("there is no row")?.0)
}
