//! How much of a long job to do in one use of the database.

use std::time::Duration;

use tokio::time::Instant;

use crate::platform::error::Result;

/// A step that takes longer comes near the database's time limit, and keeps others waiting.
const SLOW_STEP: Duration = Duration::from_secs(2);
const QUICK_STEP: Duration = Duration::from_millis(500);

/// Shrinks after a step that fails or is slow, so that no work is tried again whole.
pub struct StepSize {
    current: u32,
    largest: u32,
}

impl StepSize {
    pub fn up_to(largest: u32) -> Self {
        Self { current: largest, largest }
    }

    pub fn is_smallest(&self) -> bool {
        self.current == 1
    }

    /// Gives `step` the size that it may have, and learns from how it goes.
    pub async fn take<T, Step>(&mut self, step: impl FnOnce(u32) -> Step) -> Result<T>
    where
        Step: Future<Output = Result<T>>,
    {
        let began = Instant::now();
        let outcome = step(self.current).await;
        if outcome.is_err() || began.elapsed() > SLOW_STEP {
            self.current = self.current.div_ceil(4);
        } else if began.elapsed() < QUICK_STEP {
            self.current = self.largest.min(self.current * 2);
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::error::Error;

    #[tokio::test(start_paused = true)]
    async fn a_job_finishes_however_slow_each_of_its_rows_is() {
        const TIME_LIMIT: Duration = Duration::from_secs(5);
        for (ms_per_row, most_timeouts) in [(1, 0), (11, 1), (77, 2), (4000, 5)] {
            let mut size = StepSize::up_to(1000);
            let mut rows_left = 3000_u32;
            let mut timeouts = 0;
            while rows_left > 0 {
                let step = size.take(|rows| async move {
                    let work = tokio::time::sleep(Duration::from_millis(ms_per_row) * rows);
                    let finished = tokio::time::timeout(TIME_LIMIT, work).await;
                    finished.map(|()| rows).map_err(|_| Error::Timeout("the database"))
                });
                match step.await {
                    Ok(rows) => rows_left = rows_left.saturating_sub(rows),
                    Err(_) => timeouts += 1,
                }
                assert!(timeouts <= most_timeouts, "at {ms_per_row} ms a row");
            }
        }
    }
}
