//! What a player can do in a run, and what it changed.

use serde::{Deserialize, Serialize};

use crate::flat::{Flat, Ints, Malformed, Reader};

// An action and its diff begin with the same tag.
const MOVE: u32 = 0;
const UNDO: u32 = 1;
const RESIGN: u32 = 2;
const EXPIRE: u32 = 3;
const HINT: u32 = 4;
const RESTART: u32 = 5;
const EXTRA: u32 = 6;
const PAUSE: u32 = 7;
const RESUME: u32 = 8;
const BUY: u32 = 9;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// One of the game's own moves.
    Move(Ints),
    Undo,
    Resign,
    /// The time limit has passed. The server takes this action by itself.
    Expire,
    Hint,
    Restart,
    /// The game's extra help, such as Pour's spare cup.
    Extra,
    Pause,
    Resume,
    /// Spend coins on one more use of a tool.
    Buy(Tool),
}

/// What an action changed: the only way a run changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Diff {
    Move(Ints),
    Undo,
    Resign,
    Expire,
    /// `None` is a prediction: only the server looks for hints.
    Hint(Option<Hint>),
    Restart,
    Extra(Ints),
    Pause,
    Resume,
    Buy(Tool),
}

/// A tool that coins can buy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Hint,
    Restart,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hint {
    /// The first move of a solution; `shortest` if none is shorter.
    Play { mv: Ints, shortest: bool },
    /// The position is lost, and this many undos lead back to one that is not.
    Undo { times: u32 },
}

impl Action {
    pub fn play(mv: &impl Flat) -> Self {
        Self::Move(mv.to_ints())
    }
}

impl Diff {
    /// Whether it cannot be taken back, and so is stored before it is answered.
    pub fn is_irrevocable(&self) -> bool {
        !matches!(self, Self::Move(_) | Self::Undo | Self::Restart | Self::Extra(_))
    }

    /// Whether this answer is the prediction plus what only the server knows.
    pub fn fulfils(&self, prediction: &Self) -> bool {
        self.to_ints().starts_with(&prediction.to_ints())
    }
}

fn write_tagged(out: &mut Ints, tag: u32, rest: &[u32]) {
    out.push(tag);
    out.extend_from_slice(rest);
}

impl Flat for Action {
    fn write(&self, out: &mut Ints) {
        match self {
            Self::Move(mv) => write_tagged(out, MOVE, mv),
            Self::Undo => out.push(UNDO),
            Self::Resign => out.push(RESIGN),
            Self::Expire => out.push(EXPIRE),
            Self::Hint => out.push(HINT),
            Self::Restart => out.push(RESTART),
            Self::Extra => out.push(EXTRA),
            Self::Pause => out.push(PAUSE),
            Self::Resume => out.push(RESUME),
            Self::Buy(tool) => write_tagged(out, BUY, &tool.to_ints()),
        }
    }

    fn read(ints: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(match ints.int()? {
            MOVE => Self::Move(ints.rest()),
            UNDO => Self::Undo,
            RESIGN => Self::Resign,
            EXPIRE => Self::Expire,
            HINT => Self::Hint,
            RESTART => Self::Restart,
            EXTRA => Self::Extra,
            PAUSE => Self::Pause,
            RESUME => Self::Resume,
            BUY => Self::Buy(Tool::read(ints)?),
            _ => return Err(Malformed),
        })
    }
}

impl Flat for Diff {
    fn write(&self, out: &mut Ints) {
        match self {
            Self::Move(diff) => write_tagged(out, MOVE, diff),
            Self::Undo => out.push(UNDO),
            Self::Resign => out.push(RESIGN),
            Self::Expire => out.push(EXPIRE),
            Self::Hint(None) => out.push(HINT),
            Self::Hint(Some(hint)) => write_tagged(out, HINT, &hint.to_ints()),
            Self::Restart => out.push(RESTART),
            Self::Extra(diff) => write_tagged(out, EXTRA, diff),
            Self::Pause => out.push(PAUSE),
            Self::Resume => out.push(RESUME),
            Self::Buy(tool) => write_tagged(out, BUY, &tool.to_ints()),
        }
    }

    fn read(ints: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(match ints.int()? {
            MOVE => Self::Move(ints.rest()),
            UNDO => Self::Undo,
            RESIGN => Self::Resign,
            EXPIRE => Self::Expire,
            HINT if ints.is_empty() => Self::Hint(None),
            HINT => Self::Hint(Some(Hint::read(ints)?)),
            RESTART => Self::Restart,
            EXTRA => Self::Extra(ints.rest()),
            PAUSE => Self::Pause,
            RESUME => Self::Resume,
            BUY => Self::Buy(Tool::read(ints)?),
            _ => return Err(Malformed),
        })
    }
}

impl Flat for Tool {
    fn write(&self, out: &mut Ints) {
        out.push(match self {
            Self::Hint => HINT,
            Self::Restart => RESTART,
        });
    }

    fn read(ints: &mut Reader<'_>) -> Result<Self, Malformed> {
        match ints.int()? {
            HINT => Ok(Self::Hint),
            RESTART => Ok(Self::Restart),
            _ => Err(Malformed),
        }
    }
}

impl Flat for Hint {
    fn write(&self, out: &mut Ints) {
        match self {
            Self::Play { mv, shortest } => {
                out.extend([MOVE, u32::from(*shortest)]);
                out.extend_from_slice(mv);
            }
            Self::Undo { times } => out.extend([UNDO, *times]),
        }
    }

    fn read(ints: &mut Reader<'_>) -> Result<Self, Malformed> {
        match ints.int()? {
            MOVE => Ok(Self::Play { shortest: ints.int::<u32>()? != 0, mv: ints.rest() }),
            UNDO => Ok(Self::Undo { times: ints.int()? }),
            _ => Err(Malformed),
        }
    }
}
