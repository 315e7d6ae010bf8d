//! What a change brings besides its picture. After a touch, the picture has the next frame to
//! itself, and these follow one to a frame.

use super::cue::Cue;

/// In the order in which they are done.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Deferred {
    Sounds,
    /// The buttons over the board, and the words for a screen reader.
    Controls,
    /// Whatever else shows the run, such as its gauges and tools.
    Figures,
}

impl Deferred {
    const ALL: [Self; 3] = [Self::Sounds, Self::Controls, Self::Figures];

    fn of(cue: &Cue) -> Self {
        match cue {
            Cue::Sound(..) => Self::Sounds,
            Cue::Words(_) | Cue::Focus(_) => Self::Controls,
            Cue::Prize(_) => Self::Figures,
        }
    }
}

#[derive(Default)]
pub struct DeferredQueue {
    is_due: [bool; Deferred::ALL.len()],
    cues: Vec<Cue>,
}

impl DeferredQueue {
    /// One that is due already is still done only once.
    pub fn add(&mut self, deferred: &[Deferred], cues: Vec<Cue>) {
        for task in deferred.iter().copied().chain(cues.iter().map(Deferred::of)) {
            self.is_due[task as usize] = true;
        }
        self.cues.extend(cues);
    }

    pub fn is_empty(&self) -> bool {
        !self.is_due.contains(&true)
    }

    /// The first that is due, with its cues.
    pub fn take_one(&mut self) -> Option<(Deferred, Vec<Cue>)> {
        let task = Deferred::ALL.into_iter().find(|&task| self.is_due[task as usize])?;
        self.is_due[task as usize] = false;
        Some((task, self.cues.extract_if(.., |cue| Deferred::of(cue) == task).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::Sound;

    #[test]
    fn two_quick_moves_share_their_deferred_tasks_and_lose_no_cue() {
        let sound = |time| Cue::Sound(Sound::Drop, time);
        let words = |text: &str| Cue::Words(text.into());
        let mut deferred = DeferredQueue::default();
        deferred.add(&[Deferred::Figures], vec![words("first"), sound(1.0)]);
        assert_eq!(deferred.take_one(), Some((Deferred::Sounds, vec![sound(1.0)])));

        deferred.add(&[Deferred::Figures], vec![words("second"), sound(2.0)]);
        assert_eq!(
            std::iter::from_fn(|| deferred.take_one()).collect::<Vec<_>>(),
            [
                (Deferred::Sounds, vec![sound(2.0)]),
                (Deferred::Controls, vec![words("first"), words("second")]),
                (Deferred::Figures, vec![]),
            ]
        );
        assert!(deferred.is_empty());
    }
}
