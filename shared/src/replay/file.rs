//! A replay as a file of JSON lines: a heading, a line per action, and the result.
//!
//! Each line's `check` covers that line and all before it, so a change or a cut is found where
//! it happened. It is a checksum and no signature: it does not show who made the file.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Replay, Step};
use crate::{
    flat::Flat,
    game::{Catalog, Document, Terms},
    hash,
    protocol::{Player, RunInfo, RunResult},
    run::{Action, Run},
};

pub const VERSION: u32 = 1;
/// Several times the longest run.
pub const MAX_BYTES: usize = 16 << 20;
/// The heading's first field, which tells a replay from other files even when it is cut short.
const MARK: &str = "parlor_replay";
const CHECK: &str = "check";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadReplay {
    #[error("this is not a Parlor replay")]
    NotAReplay,
    #[error("a replay has at most {} MB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("this replay has format {0}, and this program reads only {VERSION}; update it")]
    LaterFormat(u64),
    #[error("this replay is of the game {0:?}, which this program does not have")]
    UnknownGame(String),
    #[error("the file is cut short at {0}")]
    Cut(Place),
    #[error("{0} has been altered")]
    Altered(Place),
    #[error("{0} breaks the rules: {1}")]
    Illegal(Place, String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Place {
    #[error("the heading (before action 1)")]
    Heading,
    #[error("action {0}")]
    Action(u32),
    #[error("the result (after action {0})")]
    Result(u32),
}

impl BadReplay {
    /// Where a replay failed its check; `None` for a file that cannot be checked at all.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Cut(place) | Self::Altered(place) | Self::Illegal(place, _) => Some(*place),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Checked {
    pub replay: Replay,
    /// False if it was played under other rules, so that its diffs could only be patched.
    pub rules_checked: bool,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    parlor_replay: u32,
    run: RunInfo,
    player: Player,
    terms: Terms,
    board: Document,
}

#[derive(Serialize, Deserialize)]
struct Line {
    seq: u32,
    #[serde(flatten)]
    step: Step,
}

#[derive(Serialize, Deserialize)]
struct Last {
    result: RunResult,
}

pub fn write(replay: &Replay) -> String {
    let Replay { run, player, terms, board, steps, result } = replay.clone();
    let mut writer = Writer::default();
    writer.line(&Heading { parlor_replay: VERSION, run, player, terms, board });
    (1..).zip(steps).for_each(|(seq, step)| writer.line(&Line { seq, step }));
    writer.line(&Last { result });
    writer.text
}

#[derive(Default)]
struct Writer {
    text: String,
    sum: u64,
}

impl Writer {
    fn line(&mut self, line: &impl Serialize) {
        #[derive(Serialize)]
        struct Checksummed<'a, T> {
            #[serde(flatten)]
            line: &'a T,
            check: String,
        }
        const PLAIN: &str = "a replay is plain data";
        self.sum = add_to_sum(self.sum, &serde_json::to_value(line).expect(PLAIN));
        let sealed = Checksummed { line, check: format!("{:016x}", self.sum) };
        self.text += &serde_json::to_string(&sealed).expect(PLAIN);
        self.text.push('\n');
    }
}

/// Sums values and not their spelling, so a file that was only reformatted still passes.
fn add_to_sum(sum: u64, line: &Document) -> u64 {
    let mut line = line.clone();
    line.sort_all_objects();
    hash::digest([sum].into_iter().chain(line.to_string().bytes().map(u64::from)))
}

/// Reads a file, and plays its actions through the rules again.
pub fn check(bytes: &[u8], catalog: Catalog) -> Result<Checked, BadReplay> {
    if bytes.len() > MAX_BYTES {
        return Err(BadReplay::TooLarge);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    refuse_other_formats(&text)?;
    let mut reader =
        Reader { lines: serde_json::Deserializer::from_str(&text).into_iter(), sum: 0 };

    let Heading { run: info, player, terms, board, .. } = reader.next(Place::Heading)?;
    let game = catalog.find(&info.game).ok_or_else(|| BadReplay::UnknownGame(info.game.clone()))?;
    let rules_checked = info.rules_version == game.rules_version();
    let mut run = super::begin(game, terms, board.clone())
        .map_err(|_| illegal(Place::Heading, "its board is not one of this game"))?;

    let mut steps = Vec::new();
    while !run.is_over() {
        let place = Place::Action(run.seq() + 1);
        let Line { seq, step } = reader.next(place)?;
        if seq != run.seq() + 1 {
            return Err(BadReplay::Altered(place));
        }
        if rules_checked {
            judge(&run, &step).map_err(|why| illegal(place, why))?;
        }
        step.apply_to(&mut run).map_err(|_| illegal(place, "its diff does not fit the board"))?;
        steps.push(step);
    }

    let place = Place::Result(run.seq());
    let Last { result } = reader.next(place)?;
    if rules_checked && run.outcome() != Some(result.outcome) {
        return Err(illegal(place, "the actions lead to another outcome"));
    }
    if reader.lines.next().is_some() {
        return Err(BadReplay::Altered(place));
    }
    Ok(Checked { replay: Replay { run: info, player, terms, board, steps, result }, rules_checked })
}

fn refuse_other_formats(text: &str) -> Result<(), BadReplay> {
    let after_mark =
        text.split_once(&format!("\"{MARK}\"")).filter(|_| text.trim_start().starts_with('{'));
    let (_, rest) = after_mark.ok_or(BadReplay::NotAReplay)?;
    let digits = rest.trim_start_matches([':', ' ']).split(|c: char| !c.is_ascii_digit()).next();
    match digits.and_then(|digits| digits.parse().ok()) {
        Some(version) if version > VERSION.into() => Err(BadReplay::LaterFormat(version)),
        _ => Ok(()),
    }
}

fn illegal(place: Place, why: impl ToString) -> BadReplay {
    BadReplay::Illegal(place, why.to_string())
}

fn judge(run: &Run, step: &Step) -> Result<(), String> {
    if step.time_ms < run.tally().time_ms {
        return Err("it comes before the action ahead of it".into());
    }
    let action = Action::from_ints(&step.action).map_err(|cause| cause.to_string())?;
    let diff = run.decide(&action, step.time_ms).map_err(|refusal| refusal.code().to_owned())?;
    // What the diff adds to this came from the deal's secret, which a replay does not hold.
    let is_same = step.diff.starts_with(&diff.to_ints());
    if is_same { Ok(()) } else { Err("its diff is not what the action does".into()) }
}

struct Reader<'a> {
    lines: serde_json::StreamDeserializer<'a, serde_json::de::StrRead<'a>, Document>,
    sum: u64,
}

impl Reader<'_> {
    fn next<T: DeserializeOwned>(&mut self, place: Place) -> Result<T, BadReplay> {
        let mut line = match self.lines.next() {
            Some(Ok(line)) => line,
            Some(Err(error)) if !error.is_eof() => return Err(BadReplay::Altered(place)),
            Some(Err(_)) | None => return Err(BadReplay::Cut(place)),
        };
        let check = line.as_object_mut().and_then(|fields| fields.remove(CHECK));
        self.sum = add_to_sum(self.sum, &line);
        if check != Some(format!("{:016x}", self.sum).into()) {
            return Err(BadReplay::Altered(place));
        }
        T::deserialize(line).map_err(|_| BadReplay::Altered(place))
    }
}
