//! Where a replay stands, and when its next action is due. It has no clock of its own.

/// A longer think, or a night's break, is cut to this.
const LONGEST_WAIT_MS: u64 = 1_500;
/// A replay that opened on a still board would look stuck.
const FIRST_WAIT_MS: u64 = 600;

pub struct Cursor {
    /// When each action was taken.
    times_ms: Vec<u64>,
    /// How many actions have been shown.
    shown: usize,
    waited_ms: u64,
}

impl Cursor {
    pub fn new(times_ms: Vec<u64>) -> Self {
        Self { times_ms, shown: 0, waited_ms: 0 }
    }

    pub fn shown(&self) -> usize {
        self.shown
    }

    pub fn is_over(&self) -> bool {
        self.shown == self.times_ms.len()
    }

    /// The time in the run.
    pub fn time_ms(&self) -> u64 {
        self.last_ms() + self.waited_ms
    }

    /// How long it plays for.
    pub fn length_ms(&self) -> u64 {
        self.times_ms
            .windows(2)
            .map(|pair| pair[1].saturating_sub(pair[0]).min(LONGEST_WAIT_MS))
            .sum()
    }

    pub fn seek(&mut self, shown: usize) {
        self.shown = shown.min(self.times_ms.len());
        self.waited_ms = 0;
    }

    /// Lets time pass, and returns the places of the actions that fell due.
    pub fn advance(&mut self, ms: u64) -> std::ops::Range<usize> {
        let from = self.shown;
        self.waited_ms += ms;
        while let Some(next_ms) = self.times_ms.get(self.shown) {
            let longest_ms = if self.shown == 0 { FIRST_WAIT_MS } else { LONGEST_WAIT_MS };
            let wait_ms = next_ms.saturating_sub(self.last_ms()).min(longest_ms);
            let Some(left_ms) = self.waited_ms.checked_sub(wait_ms) else { break };
            self.shown += 1;
            self.waited_ms = left_ms;
        }
        if self.is_over() {
            self.waited_ms = 0;
        }
        from..self.shown
    }

    fn last_ms(&self) -> u64 {
        self.shown.checked_sub(1).map_or(0, |last| self.times_ms[last])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn actions_fall_due_at_their_own_pace_and_a_long_wait_is_cut_short() {
        let mut cursor = Cursor::new(vec![500, 600, 86_400_000]);
        assert_eq!((cursor.advance(499), cursor.time_ms()), (0..0, 499));
        assert_eq!((cursor.advance(151), cursor.time_ms()), (0..2, 650));
        assert_eq!(cursor.advance(1_449), 2..2);
        assert_eq!((cursor.advance(900), cursor.time_ms()), (2..3, 86_400_000));
        assert!(cursor.is_over());

        cursor.seek(1);
        assert_eq!((cursor.time_ms(), cursor.advance(100)), (500, 1..2));
        assert_eq!(Cursor::new(vec![9_000]).advance(FIRST_WAIT_MS), 0..1);
    }
}
