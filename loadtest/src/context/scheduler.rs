//! Wakes each player when their next move is due.

use std::{io, time::Duration};

use tokio::{sync::Notify, time::Instant};

/// Every player has one tick in each period, at a random place in it.
pub struct Scheduler {
    period: Duration,
    ticks: Vec<(Duration, Notify)>,
}

impl Scheduler {
    pub fn new(players: usize, period: Duration) -> Self {
        let ticks = (0..players).map(|_| (period.mul_f64(rand::random()), Notify::new())).collect();
        Self { period, ticks }
    }

    /// From the start to the player's first tick.
    pub fn phase(&self, player: usize) -> Duration {
        self.ticks[player].0
    }

    /// Of the ticks that nobody waited for, one is kept.
    pub async fn wait_for_tick(&self, player: usize) {
        self.ticks[player].1.notified().await;
    }

    /// Goes on until it is dropped.
    pub async fn tick_from(&self, mut start: Instant) -> io::Result<()> {
        let mut timer = Timer::new()?;
        let mut in_order = Vec::from_iter(&self.ticks);
        in_order.sort_by_key(|(phase, _)| *phase);
        loop {
            for (phase, player) in &in_order {
                timer.sleep_until(start + *phase).await?;
                player.notify_one();
                tokio::task::coop::consume_budget().await;
            }
            start += self.period;
        }
    }
}

/// tokio's own timers round up to a millisecond, which is longer than most answers take.
#[cfg(target_os = "linux")]
struct Timer(tokio::net::unix::pipe::Receiver);

#[cfg(target_os = "linux")]
impl Timer {
    fn new() -> io::Result<Self> {
        use rustix::time::{TimerfdClockId, TimerfdFlags, timerfd_create};
        let flags = TimerfdFlags::NONBLOCK | TimerfdFlags::CLOEXEC;
        let timer = timerfd_create(TimerfdClockId::Monotonic, flags)?;
        // It reads like a pipe, which is the one kind of file that tokio polls without `unsafe`.
        tokio::net::unix::pipe::Receiver::from_owned_fd_unchecked(timer).map(Self)
    }

    async fn sleep_until(&mut self, time: Instant) -> io::Result<()> {
        use rustix::time::{Itimerspec, TimerfdTimerFlags, Timespec, timerfd_settime};
        use tokio::io::AsyncReadExt;
        let wait = time.saturating_duration_since(Instant::now());
        if wait.is_zero() {
            return Ok(());
        }
        let it_value = wait.try_into().map_err(io::Error::other)?;
        let once = Itimerspec { it_interval: Timespec::default(), it_value };
        timerfd_settime(&self.0, TimerfdTimerFlags::empty(), &once)?;
        // A read that does not fill its buffer tells tokio that no second one is needed.
        self.0.read(&mut [0; 16]).await.map(drop)
    }
}

#[cfg(not(target_os = "linux"))]
struct Timer;

#[cfg(not(target_os = "linux"))]
impl Timer {
    fn new() -> io::Result<Self> {
        Ok(Self)
    }

    async fn sleep_until(&mut self, time: Instant) -> io::Result<()> {
        Ok(tokio::time::sleep_until(time).await)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn no_tick_comes_before_it_is_due() {
        let period = Duration::from_millis(20);
        let start = Instant::now();
        let scheduler = Scheduler::new(5, period);
        let listen = async |player| {
            for round in 0..3 {
                scheduler.wait_for_tick(player).await;
                assert!(Instant::now() >= start + scheduler.phase(player) + period * round);
            }
        };
        tokio::select! {
            failure = scheduler.tick_from(start) => panic!("{failure:?}"),
            _ = futures_util::future::join_all((0..5).map(&listen)) => {}
        }
    }
}
