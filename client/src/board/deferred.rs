//! What a change brings besides its picture. After a touch, the picture has the next frame to
//! itself, and these follow one to a frame.

use super::cue::Cue;

/// In the order in which they are done.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Chore {
    Sounds,
    /// The buttons over the board, and the words for a screen reader.
    Controls,
    /// Whatever else shows the run, such as its gauges and tools.
    Figures,
}

impl Chore {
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
pub struct Chores {
    is_due: [bool; Chore::ALL.len()],
    cues: Vec<Cue>,
}

impl Chores {
    /// One that is due already is still done only once.
    pub fn add(&mut self, chores: &[Chore], cues: Vec<Cue>) {
        for chore in chores.iter().copied().chain(cues.iter().map(Chore::of)) {
            self.is_due[chore as usize] = true;
        }
        self.cues.extend(cues);
    }

    pub fn is_empty(&self) -> bool {
        !self.is_due.contains(&true)
    }

    /// The first that is due, with its cues.
    pub fn take_one(&mut self) -> Option<(Chore, Vec<Cue>)> {
        let chore = Chore::ALL.into_iter().find(|&chore| self.is_due[chore as usize])?;
        self.is_due[chore as usize] = false;
        Some((chore, self.cues.extract_if(.., |cue| Chore::of(cue) == chore).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::Sound;

    #[test]
    fn two_quick_moves_share_their_chores_and_lose_no_cue() {
        let (sound, words) =
            (|time| Cue::Sound(Sound::Drop, time), |text: &str| Cue::Words(text.into()));
        let mut chores = Chores::default();
        chores.add(&[Chore::Figures], vec![words("first"), sound(1.0)]);
        assert_eq!(chores.take_one(), Some((Chore::Sounds, vec![sound(1.0)])));

        chores.add(&[Chore::Figures], vec![words("second"), sound(2.0)]);
        assert_eq!(
            std::iter::from_fn(|| chores.take_one()).collect::<Vec<_>>(),
            [
                (Chore::Sounds, vec![sound(2.0)]),
                (Chore::Controls, vec![words("first"), words("second")]),
                (Chore::Figures, vec![]),
            ]
        );
        assert!(chores.is_empty());
    }
}
