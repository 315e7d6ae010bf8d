//! Players for the peers, on the load tester's scheduler and with its way of timing.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    net::SocketAddr,
    time::Duration,
};

use anyhow::Context;
use futures_util::{SinkExt, StreamExt, TryStreamExt, stream};
use parlor_loadtest::{Scheduler, Spread, Timings};
use tokio::time::Instant;

use crate::{
    cases::Load,
    dialect::{Dialect, Heard, Socket},
};

const JOINING_AT_ONCE: usize = 50;

pub struct Crowd {
    dialect: Dialect,
    /// With its period; `None` is flat out.
    scheduler: Option<(Scheduler, Duration)>,
    pub began: Instant,
    /// Moves that are due in this stretch are timed, and none is made after it.
    timed: std::ops::Range<Instant>,
    pub moves: Cell<u64>,
    latency: RefCell<Timings>,
}

/// Socket.IO's first heartbeat comes after 25 seconds, which is longer than this takes.
pub async fn join(dialect: Dialect, server: SocketAddr, load: Load) -> anyhow::Result<Vec<Socket>> {
    let http = reqwest::Client::builder().no_proxy().build()?;
    let joins = stream::iter(0..load.sockets()).map(|_| dialect.join(server, &http));
    joins.buffer_unordered(JOINING_AT_ONCE).try_collect().await
}

impl Crowd {
    pub fn new(dialect: Dialect, load: Load, warm_up: Duration, window: Duration) -> Self {
        let period = (load.rate() > 0.0).then(|| Duration::from_secs_f64(1.0 / load.rate()));
        let scheduler = period.map(|it| (Scheduler::new(load.sockets() as usize, it), it));
        let began = Instant::now();
        let moves = Cell::default();
        let latency = RefCell::default();
        let timed = began + warm_up..began + warm_up + window;
        Self { dialect, scheduler, began, timed, moves, latency }
    }

    pub async fn keep_time(&self) -> std::io::Result<()> {
        match &self.scheduler {
            Some((scheduler, _)) => scheduler.tick_from(self.began).await,
            None => Ok(()),
        }
    }

    pub fn latency_ms(&self) -> Spread {
        self.latency.borrow().spread()
    }

    /// Returns the socket once every move is answered, since closing it would cost the server.
    pub async fn play(&self, player: usize, mut socket: Socket) -> anyhow::Result<Socket> {
        let phase = self.scheduler.as_ref().map(|(scheduler, _)| scheduler.phase(player));
        let mut seq = 0;
        let mut unanswered = VecDeque::new();
        let mut due = self.began + phase.unwrap_or_default();
        while due < self.timed.end || !unanswered.is_empty() {
            let may_move = self.scheduler.is_some() || unanswered.is_empty();
            if may_move && due < self.timed.end && due <= Instant::now() {
                seq += 1;
                unanswered.push_back(due);
                socket.send(self.dialect.move_number(seq)?).await?;
                due += self.scheduler.as_ref().map_or(Duration::ZERO, |(_, period)| *period);
                continue;
            }
            let frame = tokio::select! {
                biased;
                frame = socket.next() => frame.context("the socket closed")??,
                Some(()) = self.wait_for_tick(player) => continue,
            };
            match self.dialect.hear(frame)? {
                Heard::Answer => self.count(unanswered.pop_front().context("an answer too many")?),
                Heard::Question(reply) => socket.send(reply).await?,
                Heard::Board | Heard::Nothing => {}
            }
            if self.scheduler.is_none() {
                due = Instant::now();
            }
        }
        Ok(socket)
    }

    async fn wait_for_tick(&self, player: usize) -> Option<()> {
        self.scheduler.as_ref()?.0.wait_for_tick(player).await;
        Some(())
    }

    fn count(&self, due: Instant) {
        self.moves.update(|moves| moves + 1);
        if self.timed.contains(&due) {
            self.latency.borrow_mut().add(due.elapsed());
        }
    }
}
