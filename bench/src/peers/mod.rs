//! The race on a peer, played on the load tester's scheduler and with its way of timing.

mod dialect;

use std::{collections::VecDeque, sync::Arc, time::Duration};

use anyhow::Context;
use futures_util::{SinkExt, StreamExt, TryStreamExt, stream};
use parlor_loadtest::{Scheduler, Timings};
use parlor_shared::{
    day::Day,
    game::{Advice, DAILY, DealRequest},
    games::CATALOG,
    rng::Seed,
};
use tokio::{task::JoinSet, time::Instant};

pub use self::dialect::Peer;
use self::dialect::{Heard, Move, Socket};
use crate::{
    figures::{Figures, MEMORY, MOVE_P99},
    servers::{Server, Services},
    usage::peak_memory_mib,
};

const JOINING_AT_ONCE: usize = 50;
const MOVE_INTERVAL: Duration = Duration::from_secs(1);

struct Race {
    peer: Peer,
    line: Vec<Move>,
    scheduler: Scheduler,
    began: Instant,
}

pub async fn race(
    peer: Peer,
    services: &Services,
    players: u32,
    moves: usize,
) -> anyhow::Result<Figures> {
    let (deal, line) = deal_solved_in(moves)?;
    services.empty_database().await?;
    let server = Server::peer(services, peer.script(), &deal).await?;
    let http = parlor_faults::http_client().build()?;
    let joins = stream::iter(0..players).map(|_| peer.connect(server.address, &http));
    let sockets: Vec<_> = joins.buffer_unordered(JOINING_AT_ONCE).try_collect().await?;

    let before = server.cpu(services)?;
    let scheduler = Scheduler::new(players as usize, MOVE_INTERVAL);
    let race = Arc::new(Race { peer, line, scheduler, began: Instant::now() });
    let mut clock = JoinSet::new();
    let timed = race.clone();
    clock.spawn(async move { timed.scheduler.tick_from(timed.began).await });
    let racers = sockets.into_iter().enumerate().map(|(at, socket)| race.clone().play(at, socket));
    let mut latency = Timings::default();
    for latencies in JoinSet::from_iter(racers).join_all().await {
        latencies?.into_iter().for_each(|it| latency.add(it));
    }

    let mut figures = Figures::default();
    server.cpu(services)?.since(before).add_per_race(players.into(), &mut figures);
    figures.add(MOVE_P99, latency.spread().p99);
    figures.add(MEMORY, peak_memory_mib(server.process)?);
    Ok(figures)
}

/// A Pour daily as JSON, and its solution.
fn deal_solved_in(moves: usize) -> anyhow::Result<(String, Vec<Move>)> {
    let game = CATALOG.find("pour").context("there is no Pour")?;
    for number in 0..=u16::MAX {
        let mut seed = Seed([0; 32]);
        seed.0[..2].copy_from_slice(&number.to_le_bytes());
        let day = Day::containing(0);
        let deal = game.deal(&DealRequest { day, ..DealRequest::plain(DAILY, seed) })?;
        if let Advice::Line { moves: line, .. } = game.read_board(&deal.board)?.advise()
            && line.len() == moves
        {
            let line = (1..).zip(line).map(|(seq, cups)| Move { seq, from: cups[0], to: cups[1] });
            return Ok((deal.board.to_string(), line.collect()));
        }
    }
    anyhow::bail!("no deal takes {moves} moves")
}

impl Race {
    /// From the press until the racer's own row has come. Returns the latency of each move.
    async fn play(
        self: Arc<Self>,
        racer: usize,
        mut socket: Socket,
    ) -> anyhow::Result<Vec<Duration>> {
        socket.send(self.peer.message("race", &())?).await?;
        let mut moves = self.line.iter();
        let mut has_board = false;
        let mut unanswered = VecDeque::new();
        let mut latencies = Vec::new();
        let mut due = self.began + self.scheduler.phase(racer);
        loop {
            while due <= Instant::now() {
                if let Some(next) = has_board.then(|| moves.next()).flatten() {
                    unanswered.push_back(due);
                    socket.send(self.peer.message("move", next)?).await?;
                }
                due += MOVE_INTERVAL;
            }
            let frame = tokio::select! {
                biased;
                frame = socket.next() => frame.context("the socket closed")??,
                () = self.scheduler.wait_for_tick(racer) => continue,
            };
            match self.peer.hear(frame)? {
                Heard::Board => has_board = true,
                Heard::Answer => {
                    latencies.push(unanswered.pop_front().context("an answer too many")?.elapsed());
                }
                Heard::OwnRow => return Ok(latencies),
                Heard::Question(reply) => socket.send(reply).await?,
                Heard::Welcome | Heard::Nothing => {}
            }
        }
    }
}
